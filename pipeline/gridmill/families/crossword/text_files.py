"""Reads the small files that options name, word lists and patterns, however they were saved."""

from importlib import resources
from pathlib import Path

from gridmill.base.decoding import opened, text_blocks
from gridmill.base.errors import UsageError
from gridmill.base.quantities import size_of

MOST_BYTES = 128 << 20  # several times what a million of the longest entries take


def shipped(name: str) -> str:
    """The text of one of gridmill's own crossword files."""
    return (resources.files("gridmill_data") / "crossword" / name).read_text("ascii")


def read_text(name: str, kind: str) -> str:
    """The text of a file, gzipped or not. `kind` is what messages call it."""
    text = bytearray()
    try:
        with Path(name).expanduser().open("rb") as file:
            for block in text_blocks(opened(file, f"the {kind} {name}")):
                text += block
                if len(text) > MOST_BYTES:
                    raise UsageError(
                        f"the {kind} {name} is too large; it may have up to {size_of(MOST_BYTES)}"
                    )
    except OSError as error:
        raise UsageError(f"cannot read the {kind} {name}: {error.strerror or error}") from None
    return text.decode()
