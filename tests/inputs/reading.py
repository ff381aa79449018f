"""Reads an input as a job would, without running one."""

from gridmill.inputs.spool import spooled
from gridmill.jobs.request import Request


def read(family, source, **options):
    """The puzzles in standard form; None for an invalid one."""
    request = Request.of("count", family, {"input": source, **options})
    with spooled(source, request.family_options, request.options, request.family.encoding) as spool:
        puzzles = spool.slice(0, spool.rows)
    texts = puzzles.texts()
    return [texts[index] if valid else None for index, valid in enumerate(puzzles.valid)]


def read_text(family, text, folder, **options):
    (folder / "in").write_bytes(text.encode() if isinstance(text, str) else text)
    return read(family, folder / "in", **options)
