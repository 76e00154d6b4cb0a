"""This module turns data that were passed in Python into an experiment's problems."""

from typing import Any

import numpy as np
import pandas as pd

from rankwright.errors import RankwrightError, listing
from rankwright.experiments.labels import LabelProblem, has_a_pair
from rankwright.experiments.orders import OrderingProblem
from rankwright.fitting.design import require_complete
from rankwright.label_ranking.base import ranks_table
from rankwright.label_ranking.matching import rankings_by_row
from rankwright.rankings.data import Rankings
from rankwright.rankings.names import positions_of


def label_problem(X: Any, ranks: Any) -> LabelProblem:
    """Return a problem from features and ranks, whose rows are matched as in a ranker's `fit`.

    A column of text becomes an indicator column for each of its values.
    """
    if np.ndim(X) != 2:
        raise RankwrightError("X needs a row for each respondent and a column for each feature.")
    features = pd.get_dummies(pd.DataFrame(X).infer_objects()).to_numpy(float, na_value=np.nan)
    if np.isinf(features).any():
        raise RankwrightError("X holds infinity. Use NaN for a value that is missing.")
    rankings = rankings_by_row(X, ranks, len(features))
    table = ranks_table(rankings)
    labels = np.array([str(label) for label in rankings.items])
    numbers = np.arange(len(table)) + 1
    units = rankings.respondents if rankings.respondent_names else numbers
    return LabelProblem(features, table, labels, numbers, units).take(has_a_pair(table))


def ordering_problem(rankings: Rankings, items: pd.DataFrame) -> OrderingProblem:
    """Give each item of the rankings its row of attributes."""
    if items.index.has_duplicates:
        raise RankwrightError(f"The items repeat {listing(items.index[items.index.duplicated()])}.")
    names: pd.Index = pd.Index(list(rankings.items))
    rows = positions_of(names, items.index)
    if (rows < 0).any():
        raise RankwrightError(
            f"The table of items, indexed by name, lacks {listing(names[rows < 0])}."
        )
    table = items.take(rows).set_axis(names)
    require_complete(table, list(table.columns))
    return OrderingProblem(rankings, table, np.arange(len(rankings)) + 1)
