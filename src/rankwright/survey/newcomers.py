"""This module predicts where a new item would place, and how a new respondent would rank."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.errors import RankwrightError, listing
from rankwright.fitting.design import design_of, is_quantity
from rankwright.label_ranking.distances import nearest
from rankwright.rankings.data import order_by
from rankwright.readers.cells import folded
from rankwright.survey.consensus.places import DRAWS, middle_95
from rankwright.survey.labels import OTHER
from rankwright.survey.model import AttributeModel, Model, SideTableModel


class Rivals(NamedTuple):
    """This holds the scores, standard errors and linked groups of the items that were ranked."""

    scores: Array
    errors: Array
    groups: Array


def design_for(model: SideTableModel, table: pd.DataFrame, *, complete: bool) -> Array:
    """Return the design matrix of new rows. Headers and categories may differ in letter case.

    If `complete` is true, a missing value is refused.
    """
    headers = {folded(name): name for name in table.columns}
    columns = {}
    for name in dict.fromkeys(term.column for term in model.terms):
        if folded(name) not in headers:
            message = f"the model needs a column '{name}'; there are {listing(table.columns)}."
            raise RankwrightError(message)
        column = table[name if name in table else headers[folded(name)]]
        if complete and column.isna().any():
            absent = listing(table.index[column.isna()])
            raise RankwrightError(f"'{name}' has no value for {absent}.")
        if name in model.categories:
            column = _as_levels(column, model.categories[name], name in model.pooled)
        elif not is_quantity(column):
            raise RankwrightError(f"column '{name}' must hold numbers, as it did in the survey.")
        columns[name] = column
    return design_of(model.terms, pd.DataFrame(columns, table.index))


def _as_levels(column: "pd.Series[Any]", levels: list[str], is_pooled: bool) -> "pd.Series[Any]":
    spellings = {folded(name): name for name in levels}
    matched = column.astype(object).map(folded, na_action="ignore").map(spellings)
    unknown = matched.isna() & column.notna()
    if is_pooled:
        return matched.astype(object).mask(unknown, OTHER if OTHER in levels else None)
    if unknown.any():
        raise RankwrightError(
            f"'{column.name}' is {listing(column[unknown].unique())} for "
            f"{listing(column.index[unknown])}, but the survey only had {listing(levels)}."
        )
    return matched


def place_items(model: AttributeModel, rivals: Rivals, table: pd.DataFrame) -> pd.DataFrame:
    """Return where each new item would place if it alone joined the survey's items.

    The columns are `item`, `place`, `score`, `se`, `place_low` and `place_high`. `se` covers only
    the uncertainty of the attributes' effects. The interval also allows for how far an item may lie
    from what its attributes predict.
    """
    design = design_for(model, table, complete=True)
    scores = design @ model.coefficients
    variances = np.einsum("it,tu,iu->i", design, model.covariance, design)
    leverages = np.einsum("it,tu,iu->i", design, model.leverage, design)
    spreads = np.sqrt(variances + model.unexplained_variance * (1 + leverages))
    # Only the attributes can compare items of groups that never met.
    rival_scores = model.scores if np.ptp(rivals.groups) else rivals.scores
    places = 1 + (rival_scores > scores[:, None]).sum(axis=1)

    rng = stream(0, "new items")
    drawn_rivals = rng.normal(rival_scores, rivals.errors, (DRAWS, len(rival_scores)))
    noise = rng.normal(size=(DRAWS, 1))
    intervals = [
        middle_95(1 + (drawn_rivals > score + spread * noise).sum(axis=1))
        for score, spread in zip(scores, spreads, strict=True)
    ]
    columns = {
        "item": table.index,
        "place": places,
        "score": scores,
        "se": np.sqrt(variances),
        "place_low": np.minimum([interval.low for interval in intervals], places),
        "place_high": np.maximum([interval.high for interval in intervals], places),
    }
    return pd.DataFrame(columns)


def order_for_respondents(
    model: Model, table: pd.DataFrame, new_items: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Return each new respondent's `segment` and `order`. `new_items` come from `place_items`."""
    if model.segments is None and model.covariates is None:
        raise RankwrightError("this model has no covariates. Run analyze with --respondents first.")
    names = list(model.items)
    groups = model.groups
    scores = np.tile(model.scores, (len(table), 1))
    if model.covariates is not None:
        design = design_for(model.covariates, table, complete=False)
        scores = np.column_stack([np.ones(len(table)), design]) @ model.covariates.coefficients
    if new_items is not None:
        if np.ptp(groups):
            raise RankwrightError(
                "the survey's items fall into groups that were never compared, so new items "
                "cannot join a respondent's order. Pass --items alone."
            )
        unranked = new_items[~new_items["item"].isin(names)]
        names += unranked["item"].tolist()
        groups = np.ones(len(names), dtype=int)
        scores = np.column_stack([scores, np.tile(unranked["score"], (len(table), 1))])
    columns = {
        "respondent": table.index,
        "segment": _segments_of(model, table),
        "order": [_in_words(order, names, groups) for order in order_by(scores)],
    }
    return pd.DataFrame(columns)


def _segments_of(model: Model, table: pd.DataFrame) -> Array:
    """Return each new respondent's segment, or NaN if the segments are by taste.

    Such segments show only in a person's rankings, and a new respondent has given none.
    """
    if (segments := model.segments) is None:
        return np.full(len(table), np.nan)
    features = design_for(segments, table, complete=False)
    prototype = nearest(features * segments.stretch, segments.prototypes * segments.stretch)
    return np.asarray(segments.segments[prototype])


def _in_words(order: Array, names: list[str], groups: Array) -> str:
    within_groups = [order[groups[order] == group] for group in np.unique(groups)]
    return " | ".join(" > ".join(names[item] for item in members) for members in within_groups)
