"""How a method is cross-validated. Nothing here imports NumPy, so the Snakefile stays quick."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

NO_NOISE = "none"
# Splits by items vary far more than folds do, so there are more of them.
REPEATS_FOR_UNSEEN_ITEMS = 20


class Condition(NamedTuple):
    """How the training data are damaged. The held-out data never are.

    Attributes:
        missing: The chance that a label or item is deleted from a ranking.
        noise: The kind of noise.
        level: How much of it there is.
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
    """`repeats` times `folds` folds at each rate of `missing` labels. A grid gets `inner_folds`.

    Ordering methods may have another `split`, and for each kind of `noise` its levels.
    """

    repeats: int = 5
    folds: int = 10
    missing: Sequence[float] = (0.0,)
    inner_folds: int = 3
    split: str = "folds"
    noise: Mapping[str, Sequence[float]] = field(default_factory=dict)

    @property
    def conditions(self) -> list[Condition]:
        """A level of 0 is one condition, whatever its kind."""
        levels = [(kind, level) for kind, own in self.noise.items() for level in own]
        noises = dict.fromkeys((kind if level else NO_NOISE, level) for kind, level in levels)
        return [Condition(rate, *noise) for rate in self.missing for noise in noises or [()]]

    @property
    def fewest_people(self) -> int:
        return self.folds if self.split == "folds" else 2


LEAVE_ONE_OUT = Protocol(repeats=1, split="leave-one-out")
