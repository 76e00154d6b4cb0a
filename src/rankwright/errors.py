"""This module defines the error that is shown to users."""

from collections.abc import Iterable


class RankwrightError(ValueError):
    """The input or the settings cannot be used. The message explains why without a traceback."""


def listing(names: Iterable[object], most: int = 8) -> str:
    """Quote the first few names for a message, and say how many more there are."""
    quoted = [f"'{str(name)[:80]}'" for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest
