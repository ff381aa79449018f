"""Reads PDF books back with PDFium."""

import re

import numpy as np
import pypdfium2


def pages_of(path):
    return [page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(path)]


def panels_in(path, kind):
    """The text after each heading of this kind, by its number."""
    found = (re.findall(rf"{kind} (\d+)(.*?)(?={kind} \d|\Z)", page, re.S) for page in pages_of(path))
    return {int(number): " ".join(text.split()) for panels in found for number, text in panels}


def ink_on(page, scale=2):
    """True for each dark pixel."""
    return np.asarray(page.render(scale=scale, grayscale=True).to_pil()) < 200


def margins_of(page):
    """The white space at the left, top, right and bottom, in points. None for a blank page."""
    rows, columns = np.nonzero(ink_on(page))
    if not len(rows):
        return None
    width, height = page.get_size()
    return columns.min() / 2, rows.min() / 2, width - (columns.max() + 1) / 2, height - (rows.max() + 1) / 2
