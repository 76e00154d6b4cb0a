"""This module defines the error for an ambiguous file, which lists options to resolve it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rankwright.errors import RankwrightError
from rankwright.options import as_flags

# These stand in a command for what the user has to fill in.
BLANK = "COLUMN"
BLANK_WORD = "WORD"


class Advice(NamedTuple):
    """This suggests `options` to add if a `condition`, such as "If 2 is best", is true."""

    condition: str
    options: Mapping[str, Any]

    def __str__(self) -> str:
        return f"{self.condition}, pass {as_flags(self.options)}."


class Doubt(RankwrightError):
    """A file cannot be read as it is. The command line prints each `advice` as a whole command."""

    def __init__(self, cause: str, advice: Sequence[Advice] = ()) -> None:
        separator = "\n" if "\n" in cause else " "
        super().__init__(separator.join([cause, *map(str, advice)]))
        self.cause = cause
        self.advice = advice


class NeedsRoles(Doubt):
    """The data bear out no reading. `draft` is the text of a reading for the user to fill in."""

    def __init__(self, cause: str, advice: Sequence[Advice] = (), draft: str = "") -> None:
        super().__init__(cause, advice)
        self.draft = draft
