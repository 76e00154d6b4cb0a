"""This module describes how a method is cross-validated.

It must not import NumPy, since the Snakefile imports it and should load quickly.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

NO_NOISE = "none"
# Splits by items vary far more than folds do, so there are more of them.
REPEATS_FOR_UNSEEN_ITEMS = 20


class Condition(NamedTuple):
    """Says how the training rankings are damaged. The held-out rankings never are.

    Attributes:
        missing: The chance that a label or item is deleted from a ranking.
        noise: The kind of noise.
        level: The probability with which the noise strikes.
    """

    missing: float = 0.0
    noise: str = NO_NOISE
    level: float = 0.0

    @property
    def title(self) -> str:
        parts = [f"{100 * self.missing:g}% missing"] if self.missing else []
        parts += [f"{100 * self.level:g}% {self.noise} noise"] if self.level else []
        return ", ".join(parts) or "undamaged data"


@dataclass(frozen=True)
class Protocol:
    """Describes a repeated cross-validation.

    Attributes:
        repeats: How many times new folds are drawn.
        folds: The number of folds in each repeat.
        missing: The rates at which training labels are deleted. Each rate gets a run.
        inner_folds: The number of folds on which a grid is tuned, inside each training fold.
        split: "folds", or for ordering methods also "leave-one-out" or "unseen-items".
        noise: For ordering methods, the levels of each kind of noise.
    """

    repeats: int = 5
    folds: int = 10
    missing: Sequence[float] = (0.0,)
    inner_folds: int = 3
    split: str = "folds"
    noise: Mapping[str, Sequence[float]] = field(default_factory=dict)

    @property
    def conditions(self) -> list[Condition]:
        """Every missing rate with every noise. A level of 0 counts once, whatever its kind."""
        noises = dict.fromkeys(
            (kind if level else NO_NOISE, level)
            for kind, levels in self.noise.items()
            for level in levels
        )
        return [Condition(rate, *noise) for rate in self.missing for noise in noises or [()]]

    @property
    def fewest_people(self) -> int:
        return self.folds if self.split == "folds" else 2


LEAVE_ONE_OUT = Protocol(repeats=1, split="leave-one-out")
