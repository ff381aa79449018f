"""Builds words.txt, the default word list, from the SCOWL files of Debian's `scowl` package.

    python data/crossword/derive_words.py > data/crossword/words.txt

It reads only SCOWL's lower-case American words. SCOWL keeps abbreviations, Roman numerals, contractions and
proper names in other files, so those are left out. So is every word that matches a pattern in excluded.txt.
"""

import argparse
import fnmatch
import re
import unicodedata
from pathlib import Path

# The score for each SCOWL level. A word's level is the size of the smallest dictionary that should have it.
SCORE_BY_LEVEL = {10: 90, 20: 80, 35: 70, 40: 60, 50: 50, 55: 40, 60: 30, 70: 20}
DEFAULT_LEVEL = 60
PLAIN_WORD = re.compile("[a-z]{3,15}")


def excluded_pattern() -> re.Pattern[str]:
    lines = Path(__file__).with_name("excluded.txt").read_text().splitlines()
    patterns = [pattern for line in lines if not line.startswith("#") for pattern in line.split()]
    return re.compile("|".join(map(fnmatch.translate, patterns)))


def scored_words(scowl: Path, last_level: int) -> dict[str, int]:
    scores: dict[str, int] = {}
    unwanted = excluded_pattern()
    for level in (level for level in SCORE_BY_LEVEL if level <= last_level):
        for spelling in ("english", "american"):
            text = (scowl / f"{spelling}-words.{level}").read_text(encoding="utf-8")
            for word in re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)).split():
                if PLAIN_WORD.fullmatch(word) and not unwanted.match(word):
                    scores.setdefault(word, SCORE_BY_LEVEL[level])
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--scowl", type=Path, default=Path("/usr/share/dict/scowl"))
    parser.add_argument("--level", type=int, choices=SCORE_BY_LEVEL, default=DEFAULT_LEVEL)
    options = parser.parse_args()
    for word, score in sorted(scored_words(options.scowl, options.level).items()):
        print(f"{word};{score}")


if __name__ == "__main__":
    main()
