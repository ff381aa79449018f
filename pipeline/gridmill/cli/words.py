"""`gridmill words`: looks words up in a crossword list, and adds to one."""

import json
import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from gridmill.base.quantities import plural
from gridmill.base.wording import inert
from gridmill.cli.flags import add_command, parameters_for
from gridmill.families.crossword.adding import add_words
from gridmill.families.crossword.word_list import WordOptions


def match(
    pattern: Annotated[
        str, typer.Argument(metavar="PATTERN", help="Letters, with _ . or ? for any.", show_default=False)
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object, with the scores.")] = False,
    **flags: object,
) -> None:
    """List the words that fit a pattern, the best first."""
    word_list = WordOptions.pick(flags).supply()
    found = word_list.match(pattern)
    if as_json:
        print(json.dumps({"rows": len(found), "words": found, "scores": [word_list[word] for word in found]}))
    elif found:
        print("\n".join(found))


def add(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Your list; it need not exist yet.")],
    entries: Annotated[
        list[str] | None,
        typer.Argument(metavar="WORD", help="WORD or WORD;score. Without any, it asks for them."),
    ] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="FILE's encoding.")] = None,
    fold: Annotated[
        str | None, typer.Option(metavar="LETTER=LETTERS,...", help="The --fold that FILE is used with.")
    ] = None,
) -> None:
    """Add words to your list, and rewrite it sorted and without duplicates."""
    options = WordOptions.pick({"encoding": encoding, "fold": fold})
    added, total = add_words(file, entries or _asked_for(), options.encoding, options.folding)
    print(f"added {plural(added, 'word')}; {inert(file)} has {total:,}")


def _asked_for() -> Iterator[str]:
    if sys.stdin.isatty():
        print("Type a word on each line, and an empty line to finish.", file=sys.stderr)
    while True:
        try:
            line = input("word: " if sys.stdin.isatty() else "")
        except EOFError:
            return
        if not line.strip():
            return
        yield line


def add_to(app: typer.Typer) -> None:
    group = typer.Typer(help="Look words up in a crossword list, or add to your own.")
    app.add_typer(group, name="words")
    flags = parameters_for({"Word list": WordOptions})
    add_command(group, "match", match, ["words match COL_ --min-score 50"], flags)
    add_command(group, "add", add, ["words add mine.txt emoji 'selfie;70'"])
