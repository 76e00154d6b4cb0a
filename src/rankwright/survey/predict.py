"""`rankwright predict`: a stored model applied to tables of new items or respondents."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd

from rankwright.errors import RankwrightError, listing
from rankwright.readers.side_tables import read_side_table
from rankwright.survey.model import load_model, order_for_respondents, place_items


def predict(
    model_path: str, items: str | None, respondents: str | None, encoding: str | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """The answer, and warnings. Given both tables, the new items join each respondent's order."""
    model, placed = load_model(model_path), None
    if items:
        with _new_rows(items, model["attributes"], model_path, encoding) as table:
            placed = place_items(model, table)
    if respondents:
        with _new_rows(respondents, model["segments"], model_path, encoding) as table:
            gaps = table.index[table.isna().any(axis=1)]
            warnings = [f"{listing(gaps)}: a missing value counts as average."] if len(gaps) else []
            return order_for_respondents(model, table, placed), warnings
    if placed is None:
        raise RankwrightError("Give new items with --items, or new respondents with --respondents.")
    return placed, []


@contextmanager
def _new_rows(
    path: str, part: Any, model_path: str, encoding: str | None
) -> Iterator[pd.DataFrame]:
    """A table typed as the model's was; errors in its use are put down to the right file."""
    table, _ = read_side_table(
        path, list(part.get("categories", ())) if isinstance(part, dict) else (), encoding
    )
    try:
        yield table
    except RankwrightError as error:
        raise RankwrightError(f"{path}: {error}") from None
    except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
        raise RankwrightError(f"{model_path} is damaged ({error!r}).") from None
