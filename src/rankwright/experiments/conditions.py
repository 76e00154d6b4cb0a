"""How the training data of an experiment are damaged. The held-out data never are."""

from typing import NamedTuple

NO_NOISE = "none"


class Condition(NamedTuple):
    """The chance that a label or item is `missing`, and the kind and `level` of any noise."""

    missing: float = 0.0
    noise: str = NO_NOISE
    level: float = 0.0

    @property
    def title(self) -> str:
        parts = [f"{100 * self.missing:g}% missing"] if self.missing else []
        parts += [f"{100 * self.level:g}% {self.noise} noise"] if self.level else []
        return ", ".join(parts) or "undamaged data"
