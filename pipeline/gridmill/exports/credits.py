"""The author, the copyright and the date that a published file states."""

import datetime
from typing import NamedTuple, Self

from gridmill.exports.characters import one_line
from gridmill.exports.options import CreditOptions


class Credits(NamedTuple):
    author: str
    copyright: str
    date: datetime.date | None

    @classmethod
    def of(cls, options: CreditOptions, date: object = None) -> Self:
        """A row's own `date` comes before the option."""
        day, author = day_in(date) or day_in(options.date), one_line(options.author or "")
        usual = f"\N{COPYRIGHT SIGN} {day.year if day else ''} {author}" if author else ""
        return cls(author, one_line(usual if options.copyright is None else options.copyright), day)


def day_in(value: object) -> datetime.date | None:
    """None for anything else, since a column that was kept from a user's table may hold any text."""
    try:
        return datetime.date.fromisoformat(str(value)[:10])
    except ValueError:
        return None


def in_words(day: datetime.date) -> str:
    return f"{day:%A}, {day.day} {day:%B} {day.year}"
