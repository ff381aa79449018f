"""Lengths and page sizes as people write them. The results are in points."""

import re

INCH = 72.0
MM = INCH / 25.4
UNITS = {"in": INCH, "inch": INCH, "inches": INCH, '"': INCH, "mm": MM, "cm": 10 * MM, "pt": 1.0}
PAPERS = {
    "a3": "297x420mm",
    "a4": "210x297mm",
    "a5": "148x210mm",
    "a6": "105x148mm",
    "b5": "176x250mm",
    "letter": "8.5x11in",
    "legal": "8.5x14in",
    "tabloid": "11x17in",
    "half-letter": "5.5x8.5in",
    "digest": "5.5x8.5in",
    "pocket": "4.25x6.875in",
    "trade": "6x9in",
    "royal": "156x234mm",
}
LENGTH = re.compile(rf"(\d{{1,5}}(?:\.\d*)?|\.\d+) *({'|'.join(UNITS)})?")
SHORTEST_SIDE, LONGEST_SIDE = 3 * INCH, 50 * INCH


def length_of(text: str) -> float:
    found = LENGTH.fullmatch(text.strip().lower())
    if not found or (float(found[1]) and not found[2]):
        raise ValueError("write a length with its unit, such as 0.25in, 6mm or 1.5cm")
    return float(found[1]) * UNITS[found[2] or "pt"]


def page_size(text: str) -> tuple[float, float]:
    """The width and the height."""
    name = text.strip().lower()
    sides = [LENGTH.fullmatch(side.strip()) for side in re.split("[x\u00d7]", PAPERS.get(name, name))]
    if len(sides) != 2 or not (sides[0] and sides[1] and sides[1][2]):
        raise ValueError(
            f"write width x height and a unit, such as 6x9in or 148x210mm, or one of {', '.join(PAPERS)}"
        )
    width, height = (float(side[1]) * UNITS[side[2] or sides[1][2]] for side in (sides[0], sides[1]))
    if min(width, height) < SHORTEST_SIDE or max(width, height) > LONGEST_SIDE:
        raise ValueError("each side must be between 3in (77mm) and 50in (1270mm)")
    return width, height
