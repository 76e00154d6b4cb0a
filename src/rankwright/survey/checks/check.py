"""This module defines the record of one check, which becomes a row of checks.csv."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

CheckKind: TypeAlias = Literal["curve", "interaction", "absence", "sign", "skew"]


@dataclass(frozen=True)
class Check:
    """This says what was tested, and what the model did about it.

    Attributes:
        names: The attribute that it is about, or the two of an interaction.
        statistic: The squared score, as a multiple of what chance gives on average.
        p_adjusted: The p-value, corrected for all the curves and interactions that were tried.
        is_acted_on: Whether the model was changed.
        shape: For the skew, the shape that the price's effect was given.
        unseen_bend: For a quantity that stays straight, the error that an undetected bend may cause
            in the worth of each value.
    """

    kind: CheckKind
    names: list[str]
    statistic: float
    p: float
    p_adjusted: float
    is_acted_on: bool
    shape: str | None = None
    unseen_bend: list[float] = field(default_factory=list)
