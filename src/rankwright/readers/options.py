"""What a user can say about a survey file."""

from collections.abc import Sequence
from dataclasses import dataclass

from rankwright.errors import RankwrightError, listing

CHOICES = {
    "layout": ("long", "item-columns", "place-columns", "list", "best-worst", "preflib"),
    "unranked": ("below", "not-shown"),
    "best": ("lowest", "highest", "zero"),
}


@dataclass(frozen=True)
class ReadOptions:
    """Each field is a command-line flag of the same name; see docs/survey-files.md."""

    layout: str | None = None
    unranked: str | None = None
    best: str | None = None
    question: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    id: str | None = None
    weight: str | None = None
    columns: Sequence[str] = ()
    varying: Sequence[str] = ()
    covariates: Sequence[str] = ()
    categorical: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            if getattr(self, name) not in (None, *allowed):
                raise RankwrightError(
                    f"{name} is one of {listing(allowed)}, not {getattr(self, name)!r}."
                )
