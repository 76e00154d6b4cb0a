"""These functions measure how closely two tables of ranks agree, as an experiment's tables do."""

from typing import Any

import numpy as np

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.experiments.metrics import Tally
from rankwright.label_ranking.base import ranks_table
from rankwright.label_ranking.matching import label_columns, labels_of, rankings_by_row
from rankwright.lazy import is_frame, is_series
from rankwright.rankings.data import Rankings


def kendall_tau(a: Any, b: Any) -> float:
    """Return the mean over rows of Kendall's τ between two tables of ranks.

    With ties this is Emond and Mason's τₓ: a pair scores 1 if both rows order it the same way or
    both tie it, −1 if they order it in opposite ways, and 0 if only one ties it.

    Args:
        a: Ranks with one row per ranking and one column per label, a single such row, or a
            `Rankings`. Lower is better, and NaN is unknown.
        b: The ranks to compare with, in any of those forms. If both tables name their rows or
            labels, they are matched by name.
    """
    return _tally(a, b).mean("tau")


def spearman_rho(a: Any, b: Any) -> float:
    """Return the mean over rows of Spearman's ρ between two tables of ranks.

    Each row is ranked again among the labels that both tables rank, and ties get their mean rank. A
    row in which `a` ties all labels is left out, and one in which only `b` does scores 0. The
    arguments are those of `kendall_tau`.
    """
    return _tally(a, b).mean("rho")


def _tally(a: Any, b: Any) -> Tally:
    a, b = _as_rows(a), _as_rows(b)
    left = rankings_by_row(None, a, len(a))
    if len(b) != len(a) or b.shape[1] != a.shape[1]:
        raise RankwrightError(f"The two tables differ in shape: {a.shape} and {b.shape}.")
    right = rankings_by_row(a, b, len(a))
    columns = label_columns(labels_of(a), left.n_items, labels_of(b))
    other: Array = ranks_table(right)[:, columns]
    return Tally.of(np.where(np.isnan(other), np.nan, ranks_table(left)), other, left.weights)


def _as_rows(ranks: Any) -> Any:
    if is_series(ranks):
        return ranks.to_frame().T.reset_index(drop=True)
    if isinstance(ranks, Rankings) or is_frame(ranks):
        return ranks
    return np.atleast_2d(np.array(ranks, dtype=float))
