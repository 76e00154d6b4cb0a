"""This module holds what designs of items and of products share: request, result and limits."""

from numbers import Integral
from typing import Any, NamedTuple

import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import RankwrightError

MOST_ROWS = 200_000


class DesignRequest(NamedTuple):
    """This holds the arguments of `rankwright.design` that both kinds of design take."""

    shown: int | None
    tasks: int | None
    versions: int
    prohibit: Any
    encoding: str | None


class MadeDesign(NamedTuple):
    """This holds a design.

    Attributes:
        shape: The numbers of versions, tasks and positions.
        options: A row for each thing shown, in that order.
        notes: Sentences on its balance and efficiency.
        figures: Its efficiency or D-error, by name.
    """

    shape: tuple[int, ...]
    options: pd.DataFrame
    notes: list[str]
    figures: dict[str, float]


def require_whole(name: str, value: Any, least: int, most: int) -> None:
    if not (isinstance(value, Integral) and least <= int(value) <= most):
        raise RankwrightError(
            f"{name} must be a whole number from {least} to {most:,}, not {value}."
        )


def refuse_too_large(versions: int, tasks: int, shown: int) -> None:
    if versions > (most := MOST_ROWS // (tasks * shown)):
        raise RankwrightError(
            f"The design would have {versions * tasks * shown:,} rows, and the limit is "
            f"{MOST_ROWS:,}. The nearest possible has {counted(most, 'version')}."
        )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def how_often(counts: Array) -> str:
    """Return the range of some counts in words, such as "3 or 4 times"."""
    least, most = int(counts.min()), int(counts.max())
    if least == most:
        return "once" if most == 1 else f"{most:,} times"
    return f"{least:,} {'or' if most == least + 1 else 'to'} {most:,} times"
