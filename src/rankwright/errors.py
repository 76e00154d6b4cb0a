"""The one error that users are meant to read."""

from collections.abc import Iterable


class RankwrightError(ValueError):
    """Input or settings that cannot be used. The message names the cause and needs no traceback."""


def listing(names: Iterable[object], most: int = 8) -> str:
    """Quote a few names for a message, and count the rest."""
    quoted = [f"'{str(name)[:80]}'" for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest
