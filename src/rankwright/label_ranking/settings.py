"""These functions check an estimator's settings. As in scikit-learn, `fit` calls them."""

from rankwright.errors import RankwrightError


def require_positive(name: str, value: int | None) -> None:
    if value is not None and value < 1:
        raise RankwrightError(f"{name} is at least 1, not {value}.")


def require_one_of(name: str, value: object, *allowed: object) -> None:
    if value not in allowed:
        raise RankwrightError(f"{name} is {' or '.join(map(repr, allowed))}, not {value!r}.")
