"""What a trial leaves behind: its scores, or else why it failed."""

import json
from pathlib import Path
from typing import Any, NamedTuple


class Outcome(NamedTuple):
    """`scores` has a `FoldScores` as a dict for each fold, and is empty if there is an `error`.

    `overlap` is the size of a held-out part over that of a training part.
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
    def complaint(self) -> str:
        return f"The method '{self.method}' failed on '{self.dataset}': {self.error}"
