"""An attribute's importance: its range of part-worths as a share of all ranges, by person."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.fitting.coding import Coding
from rankwright.survey.gate import least_z
from rankwright.survey.products.market import Market, averaged


@dataclass(frozen=True)
class Importance:
    """`table` is importance.csv. `leaders` has its first attribute, and any not clearly behind."""

    table: pd.DataFrame
    leaders: list[str]


def importance_in(market: Market) -> Importance:
    """Over draws of each person's taste, since their means would understate the minor ranges."""
    averages = averaged(market, partial(_shares_of_range, market.coding))
    table = averages.frame("importance")
    table.insert(0, "attribute", market.coding.names)
    values = averages.values
    first = values.argmax()
    changes = averages.changes * values * (1 - values)
    errors = np.sqrt(np.mean((changes - changes[:, [first]]) ** 2, axis=0))
    table["is_level"] = values[first] - values <= least_z() * errors
    table = table.sort_values("importance", ascending=False, kind="stable", ignore_index=True)
    return Importance(
        table.drop(columns="is_level"), table["attribute"][table["is_level"]].tolist()
    )


def _shares_of_range(coding: Coding, buyers: Array) -> Array:
    """Buyer × attribute."""
    ranges = []
    for attribute in coding.attributes:
        worths = buyers[:, coding.terms_of(attribute.name)] @ attribute.rows.T
        ends = worths if attribute.levels else worths * np.array(attribute.values)[[0, -1]]
        ranges.append(np.ptp(ends, axis=1))
    totals = np.maximum(np.sum(ranges, axis=0), 1e-300)
    return np.asarray(np.column_stack(ranges) / totals[:, None])
