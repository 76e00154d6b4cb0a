"""These functions align X, y and a fitted model, by name wherever both sides have names."""

from __future__ import annotations

from typing import Any

import numpy as np

from rankwright.arrays import Array
from rankwright.errors import RankwrightError, listing
from rankwright.lazy import is_frame, pd
from rankwright.rankings.data import Rankings
from rankwright.rankings.names import as_text, positions_of


def labels_of(y: Any) -> pd.Index | None:
    """Return the names of y's labels, or None if y is a plain array."""
    if isinstance(y, Rankings):
        labels = pd.Index(list(y.items))
    elif is_frame(y):
        labels = y.columns
    else:
        return None
    if labels.has_duplicates:
        raise RankwrightError(f"y repeats the label {listing(labels[labels.duplicated()])}.")
    return labels


def rankings_by_row(X: Any, y: Any, n_rows: int) -> Rankings:
    """Return y as one ranking for each of the `n_rows` rows of X, in the order of those rows."""
    rankings = y if isinstance(y, Rankings) else Rankings.from_ranks(y)
    if len(rankings) != n_rows:
        raise RankwrightError(f"There are {n_rows} rows of features for {len(rankings)} rankings.")
    if not is_frame(X):
        return rankings
    if is_frame(y):
        return rankings.take(_matching_rows(X.index, y.index))
    # An index of row numbers could be mistaken for numeric respondent ids.
    has_row_numbers = X.index.name is None and pd.api.types.is_integer_dtype(X.index)
    if rankings.respondent_names and not has_row_numbers:
        respondents = pd.Index(rankings.respondent_names)[rankings.respondents]
        return rankings.take(_matching_rows(X.index, respondents))
    return rankings


def _matching_rows(x_index: pd.Index, y_index: pd.Index) -> Array:
    """Return the row of y for each row of X. Unrelated indexes are matched by position."""
    by_position = np.arange(len(x_index))
    if x_index.equals(y_index):
        return by_position
    x_names = as_text(x_index)
    y_names = as_text(y_index)
    is_in_y = x_names.isin(y_names)
    if x_names.equals(y_names) or not is_in_y.any():
        return by_position
    if is_in_y.all() and x_names.is_unique:
        return positions_of(x_names, y_names)
    if _is_numbering(x_index) or _is_numbering(y_index):
        return by_position
    cause = "an index repeats a name" if is_in_y.all() else f"y lacks {listing(x_names[~is_in_y])}"
    raise RankwrightError(
        f"The rows of X and y cannot be matched by name: {cause}. "
        "Give both the same index, or pass X.to_numpy() to match them by position."
    )


def label_columns(labels: pd.Index | None, n_labels: int, fitted: pd.Index | None) -> Array:
    """Return the column of each of y's labels in predictions whose columns are `fitted`."""
    if labels is None or fitted is None:
        return np.arange(n_labels)
    columns = positions_of(labels, fitted)
    unknown = labels[columns < 0]
    if unknown.empty:
        return columns
    if len(labels) == len(fitted) and (_is_numbering(labels) or _is_numbering(fitted)):
        return np.arange(n_labels)
    raise RankwrightError(f"The model was not fitted to the label {listing(unknown)}.")


def with_columns_as(X: Any, fitted: pd.Index | None) -> Any:
    """Return X with its columns in the order of `fitted`.

    If the names differ, X is returned unchanged, and scikit-learn reports the difference later.
    """
    if fitted is None or not is_frame(X) or X.columns.has_duplicates:
        return X
    columns = positions_of(fitted, X.columns)
    if len(columns) != X.shape[1] or (columns < 0).any():
        return X
    return X.iloc[:, columns].set_axis(fitted, axis=1)


def _is_numbering(names: pd.Index) -> bool:
    """Return whether the names are 0, 1, 2 and so on, which is pandas' default index."""
    return names.equals(pd.RangeIndex(len(names)))
