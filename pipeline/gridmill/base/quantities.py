"""Counts, sizes, times and rates as text, rounded for reading."""

import math

Z_95 = 1.959964  # standard deviations that hold 95% of a normal distribution
YEAR = 31_557_600
SPANS = [("years", YEAR), ("days", 86_400), ("hours", 3_600), ("min", 60)]


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def amount(number: float, *, exact: bool = False) -> str:
    """The number, rounded to three digits. An `exact` one is not rounded if a float holds all its digits."""
    return f"{number if exact else float(f'{number:.3g}'):,.0f}" if number < 1e15 else f"{number:.3g}"


def size_of(size: float) -> str:
    """In the units that `--memory` takes, which are powers of 1024."""
    for unit in ("bytes", "KB", "MB", "GB", "TB"):
        if size < 1024 or unit == "TB":
            break
        size /= 1024
    return (f"{size:,.1f}".removesuffix(".0") if size < 1000 else amount(size)) + f" {unit}"


def duration(seconds: float) -> str:
    if seconds > 1000 * YEAR:
        return "over 1,000 years"
    for name, span in SPANS:
        if seconds >= 2 * span:
            return f"{seconds / span:.0f} {name}"
    return f"{seconds:.{0 if seconds >= 20 else 1 if seconds >= 1 else 2}f} s"


def rate(per_second: float) -> str:
    return f"{amount(per_second, exact=True)}/s" if per_second >= 10 else f"{per_second:.2f}/s"


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    """The 95% interval of a win rate. Unlike the normal approximation, it is also right near 0 and 1."""
    middle = wins + Z_95**2 / 2
    reach = Z_95 * math.sqrt(wins * (games - wins) / games + Z_95**2 / 4)
    return max((middle - reach) / (games + Z_95**2), 0), min((middle + reach) / (games + Z_95**2), 1)
