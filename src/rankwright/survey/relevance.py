"""This module decides how many segments to look for, given the kind of survey."""

from rankwright.readers.account import Account


def segment_count(account: Account, asked: int | None, basis: str | None) -> int | None:
    """Return the number of segments to fit, or None if the answers should choose it.

    Duels are held to rank the contestants, so their judges are divided only on request.
    """
    is_unwanted = account.kind == "pairs" and asked is None and basis is None
    return 1 if is_unwanted else asked
