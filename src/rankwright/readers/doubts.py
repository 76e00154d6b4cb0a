"""This module defines the error for an ambiguous file, which lists options to resolve it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rankwright.errors import RankwrightError
from rankwright.options import as_flags


class Advice(NamedTuple):
    """This suggests `options` to add if a `condition`, such as "If 2 is best", is true."""

    condition: str
    options: Mapping[str, Any]

    def __str__(self) -> str:
        return f"{self.condition}, pass {as_flags(self.options)}."


class Doubt(RankwrightError):
    """A file cannot be read as it is. The command line prints each `advice` as a whole command."""

    def __init__(self, cause: str, advice: Sequence[Advice] = ()) -> None:
        super().__init__(" ".join([cause, *map(str, advice)]))
        self.cause = cause
        self.advice = advice
