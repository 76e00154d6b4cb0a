"""This module applies a stored model to tables of new items or new respondents."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import pandas as pd

from rankwright.errors import RankwrightError, listing
from rankwright.readers.cells import folded
from rankwright.readers.side_tables import read_side_table
from rankwright.survey.model import Model, SideTableModel
from rankwright.survey.newcomers import Rivals, order_for_respondents, place_items


class Prediction(NamedTuple):
    table: pd.DataFrame
    warnings: list[str]


def predict(model: Model, items: Any, respondents: Any, encoding: str | None = None) -> Prediction:
    """Place new items, or order the items for new respondents.

    Each table is a path, a DataFrame or None. If both are given, the new items join each order.
    """
    placed = None
    if items is not None:
        with _new_rows(items, model.attributes, encoding) as table:
            if model.attributes is None:
                raise RankwrightError(
                    "this model has no attribute effects. Run analyze with --items first."
                )
            rivals = Rivals(model.scores, model.se, model.groups)
            placed = place_items(model.attributes, rivals, table)
    if respondents is not None:
        with _new_rows(respondents, model.segments or model.covariates, encoding) as table:
            incomplete = table.index[table.isna().any(axis=1)]
            warnings = (
                [f"{listing(incomplete)}: a missing value counts as average."]
                if len(incomplete)
                else []
            )
            warnings += _rare_value_warnings(model.segments or model.covariates, table)
            return Prediction(order_for_respondents(model, table, placed), warnings)
    if placed is None:
        raise RankwrightError("Give new items with --items, or new respondents with --respondents.")
    return Prediction(placed, [])


def _rare_value_warnings(model: SideTableModel | None, table: pd.DataFrame) -> list[str]:
    """Return a warning for each column with values that were rare or absent in the survey."""
    if model is None:
        return []
    warnings = []
    for name, levels in model.categories.items():
        if name in model.pooled and name in table:
            known = set(map(folded, levels))
            values = table[name].dropna().unique()
            if rare := [value for value in values if folded(value) not in known]:
                warnings.append(f"Few or none in the survey had {listing(rare)} as their '{name}'.")
    return warnings


@contextmanager
def _new_rows(
    source: Any, model: SideTableModel | None, encoding: str | None
) -> Iterator[pd.DataFrame]:
    """Yield the new rows, with the same columns read as categories as in the model.

    An error inside the block is reported as a fault of that table, or of a damaged model.
    """
    table = read_side_table(source, list(model.categories) if model else (), encoding).frame
    name = "The new rows" if isinstance(source, pd.DataFrame) else source
    try:
        yield table
    except RankwrightError as error:
        raise RankwrightError(f"{name}: {error}") from None
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise RankwrightError(f"The model is damaged: its parts do not fit ({error}).") from None
