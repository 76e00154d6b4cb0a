"""An `Outcome` records one method's scores on one data set, or why the method failed."""

import json
from pathlib import Path
from typing import Any, NamedTuple


class Outcome(NamedTuple):
    """Holds the result of one method on one data set.

    Attributes:
        dataset: The data set's name.
        method: The method's name.
        scores: A `FoldScores` as a dict for each fold. It is empty if the method failed.
        error: Why the method failed, or None.
        overlap: The ratio of held-out to training rankings, which the corrected t-test needs.
    """

    dataset: str
    method: str
    scores: list[dict[str, Any]]
    error: str | None = None
    overlap: float = 0.0

    def text(self) -> str:
        return json.dumps(self._asdict())

    @classmethod
    def load(cls, path: str | Path) -> "Outcome":
        return cls(**json.loads(Path(path).read_bytes()))

    @property
    def failure_message(self) -> str:
        return f"The method '{self.method}' failed on '{self.dataset}': {self.error}"
