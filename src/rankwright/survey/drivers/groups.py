"""Each group of respondents by itself, and whether the groups differ."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.rankings.data import Rankings
from rankwright.rankings.people import Respondents, heads_of, on_effective_scale
from rankwright.survey.consensus.places import places_of, standing_of
from rankwright.survey.consensus.positions import positions_of
from rankwright.survey.consensus.scores import fit_held_equal
from rankwright.survey.data import Survey
from rankwright.survey.drivers.covariates import column_tests
from rankwright.survey.drivers.effects import no_tests
from rankwright.survey.inputs.small_groups import Crowd

COLUMNS = ["column", "group", "respondents", "item", "place", "score", "se", "mean_rank"]


@dataclass(frozen=True)
class Group:
    """`leaders` has the item with the highest score, then all that are not clearly behind it.

    They are among the items that all the column's groups saw. `saw_more` says that it saw others.
    """

    column: str
    name: str
    respondents: float
    leaders: list[str]
    saw_more: bool


@dataclass(frozen=True)
class Groups:
    """`items` is groups.csv. Each column is tested by itself, with the varying ones held fixed."""

    groups: list[Group] = field(default_factory=list)
    items: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=COLUMNS))
    tests: pd.DataFrame = field(default_factory=no_tests)
    untested: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def compare_groups(survey: Survey, seed: int) -> Groups:
    """For each column of `survey.groupings`."""
    parts = [_by_column(survey, str(name), own, seed) for name, own in survey.groupings.items()]
    if not parts:
        return Groups()
    return Groups(
        groups=[group for part in parts for group in part.groups],
        items=pd.concat([part.items for part in parts], ignore_index=True),
        tests=pd.concat([part.tests for part in parts], ignore_index=True),
        untested=[column for part in parts for column in part.untested],
        notes=[note for part in parts for note in part.notes],
    )


def _by_column(survey: Survey, column: str, values: "pd.Series[Any]", seed: int) -> Groups:
    rankings = survey.rankings
    heads = heads_of(rankings)
    codes = values.cat.codes.to_numpy()
    crowd = Crowd(Respondents.of(rankings).of_ranking, heads, survey.min_group)
    sizes = crowd.sizes(codes)
    # A group of everybody, as when a few judges each judged every category, singles nobody out.
    shown = np.flatnonzero(sizes >= min(survey.min_group, heads.sum()))
    is_shown = np.isin(codes, shown)
    notes = []
    if (codes < 0).any():
        notes.append(f"Rankings with no '{column}' are in no group: {np.sum(codes < 0):,}.")
    if len(shown) < len(sizes):
        notes.append(
            f"Groups by '{column}' that are not shown, having fewer than {survey.min_group} "
            f"people: {len(sizes) - len(shown)}."
        )
    bare = Survey(rankings, varying=survey.varying, coding=survey.coding)
    parts = [bare.take(np.flatnonzero(codes == code)) for code in shown]
    seen = [_compared_items(part.rankings) for part in parts]
    common = np.all([np.ones(rankings.n_items, dtype=bool), *filter(np.any, seen)], axis=0)
    if any(own.any() and (own != common).any() for own in seen):
        how = (
            f"the {common.sum()} items that all of them saw"
            if common.sum() > 1
            else "its own items"
        )
        notes.append(f"The groups by '{column}' saw different items, so each is centred on {how}.")
    groups = []
    tables = []
    for code, part in zip(shown.tolist(), parts, strict=True):
        items, leaders = _own_results(part, common, len(shown))
        group = Group(
            column,
            values.cat.categories[code],
            float(sizes[code]),
            leaders,
            len(items) > common.sum(),
        )
        groups.append(group)
        tables.append(items.assign(column=column, group=group.name, respondents=group.respondents))
    if tables and 0 < crowd.sizes(np.where(is_shown, -1, 0))[0] < crowd.least:
        # Everybody's mean ranks less those of all the groups shown would be the ranks of the rest.
        tables[int(sizes[shown].argmin())]["mean_rank"] = np.nan
    tests = no_tests()
    if len(shown) > 1:
        occasions = values[is_shown].cat.remove_unused_categories().to_frame()
        tests = column_tests(
            replace(bare.take(np.flatnonzero(is_shown)), occasions=occasions), seed
        )
        tests = tests[tests["column"] == column]
    items = pd.concat(tables or [pd.DataFrame()], ignore_index=True).reindex(columns=COLUMNS)
    return Groups(groups, items, tests, [column] if tests.empty else [], notes)


def _own_results(part: Survey, common: Array, n_groups: int) -> tuple[pd.DataFrame, list[str]]:
    """The items that the group compared, best first and centred on the `common`; its leaders."""
    is_compared = _compared_items(part.rankings)
    if not is_compared.any():
        return pd.DataFrame(columns=["item"]), []
    survey = replace(part, rankings=on_effective_scale(part.rankings).restrict(is_compared))
    fit, covariance = fit_held_equal(survey)
    is_linked = not np.ptp(fit.groups)
    scores = fit.scores
    anchors = common[is_compared]
    leaders = []
    if is_linked and anchors.sum() > 1:
        leaders = standing_of(survey, scores, covariance, n_groups, only=anchors).leaders
    if is_linked and 1 < anchors.sum() < len(anchors):
        centring = np.eye(len(anchors)) - anchors / anchors.sum()
        scores = centring @ scores
        covariance = covariance.transformed(centring)
    columns = {
        "item": survey.item_names,
        "place": places_of(scores, fit.groups),
        "score": scores,
        "se": covariance.errors,
        "mean_rank": positions_of(survey.rankings).mean_rank,
    }
    return pd.DataFrame(columns).iloc[np.lexsort((-scores, fit.groups))], leaders


def _compared_items(rankings: Rankings) -> Array:
    says_something = rankings.informative | rankings.drawn
    if rankings.unranked == "below":
        return np.full(rankings.n_items, says_something.any())
    listed = rankings.listed[says_something[rankings.owners]]
    return np.bincount(listed, minlength=rankings.n_items) > 0
