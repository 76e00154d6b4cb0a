"""Covariate values that only a few people have. A result that named one would show those people.

`heads` is how many people each respondent stands for, which is 1 without frequency weights.
"""

from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.fitting.design import is_quantity, levels_of
from rankwright.readers.words import Words
from rankwright.survey.labels import OTHER
from rankwright.survey.privacy.crowd import Crowd

WORDS_IN_A_SENTENCE = 5
_COMMENT = Words(
    "comment comments remark remarks note notes feedback kommentar bemerkung commentaire comentario"
)


def without_rare_values(
    covariates: pd.DataFrame, crowd: Crowd, notes: list[str]
) -> tuple[pd.DataFrame, list[str]]:
    """Pool rare categories and pull in outliers. Also return the columns that lost a category."""
    kept = {}
    pooled_columns = []
    for name, column in covariates.items():
        safe, rare_values = _pooled(column, crowd)
        reason = f"fewer than {crowd.least} people have"
        if _is_free_text(str(name), rare_values):
            notes.append(f"Left out covariate '{name}': it holds free text.")
        elif safe.nunique() < 2:
            notes.append(f"Left out covariate '{name}': {reason} any but its commonest value.")
        elif rare_values:
            kept[name] = safe
            pooled_columns.append(str(name))
            fate = "count as missing" if safe.count() < column.count() else "are pooled"
            notes.append(f"In '{name}', values that {reason} {fate}: {len(rare_values)}.")
        else:
            kept[name] = _without_outliers(safe, crowd, notes) if is_quantity(safe) else safe
    return pd.DataFrame(kept), pooled_columns


def _pooled(column: "pd.Series[Any]", crowd: Crowd) -> tuple["pd.Series[Any]", list[Any]]:
    """Return the column without its rare values, and those values.

    Rare categories become one, or count as missing if even together they are too few. A quantity
    is kept whole, unless only a few people differ from all the rest.
    """
    codes, _ = column.factorize()
    sizes = crowd.sizes(codes)
    is_rare = (codes >= 0) & (
        codes != sizes.argmax() if is_quantity(column) else sizes[codes] < crowd.least
    )
    are_enough_together = crowd.size_of(is_rare) >= crowd.least
    if not is_rare.any() or (is_quantity(column) and are_enough_together):
        return column, []
    rare_values = column[is_rare].unique().tolist()
    if is_quantity(column):
        return column.mask(is_rare), rare_values
    levels = list(dict.fromkeys([*levels_of(column), OTHER]))
    texts = column.astype(object).mask(is_rare, OTHER if are_enough_together else None)
    return texts.astype(pd.CategoricalDtype(levels)).cat.remove_unused_categories(), rare_values


def _is_free_text(header: str, rare_values: list[Any]) -> bool:
    """In a column of comments, even an answer that many happened to type is no category."""
    sentences = [text for text in rare_values if len(str(text).split()) >= WORDS_IN_A_SENTENCE]
    return len(sentences) > 1 or (bool(rare_values) and _COMMENT.occur_in(header))


def _without_outliers(column: "pd.Series[Any]", crowd: Crowd, notes: list[str]) -> "pd.Series[Any]":
    """Move the most extreme value to the next one, while too few people decide the column's effect.

    A person's *leverage* is their share of the column's sum of squares. Nobody's may be higher than
    in the smallest group that is shown. Once enough people share the extreme value, that holds.
    """
    values = column.to_numpy(float, na_value=np.nan, copy=True)
    is_known = ~np.isnan(values)
    known = crowd._replace(person=crowd.person[is_known])
    while (extreme := _outlier(values[is_known], known)) is not None:
        others = values[is_known & (values != extreme)]
        values[values == extreme] = others[np.abs(others - extreme).argmin()]
    n_moved = np.sum(is_known & (values != column.to_numpy(float, na_value=np.nan)))
    if not n_moved:
        return column
    notes.append(
        f"In '{column.name}', values far from all the others count as the nearest of those, so "
        f"that no one person decides its effect: {n_moved:,}."
    )
    return pd.Series(values, column.index, name=column.name)


def _outlier(values: Array, crowd: Crowd) -> float | None:
    """Return the value furthest from the mean, if few have it and their leverage is too high."""
    heads = crowd.heads[crowd.person]
    squares = (values - np.average(values, weights=heads)) ** 2
    extreme = float(values[squares.argmax()])
    is_extreme = values == extreme
    if is_extreme.all() or crowd.size_of(is_extreme) >= crowd.least:
        return None
    leverage = np.bincount(crowd.person, squares * is_extreme).max() / (heads @ squares)
    return extreme if leverage > 1 / crowd.least else None
