"""Each group of respondents by itself, and whether the groups differ."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.experiments.significance import holm
from rankwright.rankings.data import Rankings
from rankwright.rankings.people import Respondents, Units, heads_of, on_effective_scale
from rankwright.survey.consensus.places import places_of, standing_of
from rankwright.survey.consensus.positions import positions_of
from rankwright.survey.consensus.scale import share_columns
from rankwright.survey.consensus.scores import fit_held_equal
from rankwright.survey.data import Survey
from rankwright.survey.drivers.covariates import column_tests
from rankwright.survey.drivers.differences import (
    GroupFit,
    both_ways,
    differences_among,
    no_differences,
)
from rankwright.survey.drivers.effects import no_tests
from rankwright.survey.gate import passes
from rankwright.survey.inputs.small_groups import Crowd
from rankwright.survey.labels import CROSS

COLUMNS = ["column", "group", "respondents", "item", "place", "score", "se", "mean_rank"]
COLUMNS += ["share", "share_low", "share_high", "letter", "above"]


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
    """`items` is groups.csv. Each column is tested by itself, with the varying ones held fixed.

    Holm's correction of the `differences` covers every item, pair of groups and column.
    """

    groups: list[Group] = field(default_factory=list)
    items: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=COLUMNS))
    tests: pd.DataFrame = field(default_factory=no_tests)
    differences: pd.DataFrame = field(default_factory=no_differences)
    untested: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def compare_groups(survey: Survey, seed: int) -> Groups:
    """For each column of `survey.groupings`."""
    parts = [_by_column(survey, str(name), own, seed) for name, own in survey.groupings.items()]
    if not parts:
        return Groups()
    differences = pd.concat([part.differences for part in parts], ignore_index=True)
    differences = both_ways(differences.assign(p_holm=holm(differences["p"])))
    items = pd.concat([part.items for part in parts], ignore_index=True)
    return Groups(
        groups=[group for part in parts for group in part.groups],
        items=items.assign(above=_letters_below(items, differences)),
        differences=differences,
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
    has_share = survey.is_well_seen & (common if common.sum() > 1 else True)
    units = Units.of(rankings)
    groups: list[Group] = []
    tables = []
    fits: dict[str, GroupFit] = {}
    for code, part in zip(shown.tolist(), parts, strict=True):
        own_units = replace(units, of_ranking=units.of_ranking[codes == code])
        items, leaders, fit = _own_results(part, own_units, common, has_share, len(shown))
        group = Group(
            column,
            values.cat.categories[code],
            float(sizes[code]),
            leaders,
            len(items) > common.sum(),
        )
        named = {"column": column, "group": group.name, "letter": _letter(len(groups))}
        groups.append(group)
        tables.append(items.assign(**named, respondents=group.respondents))
        fits |= {group.name: fit} if fit else {}
    if tables and 0 < crowd.sizes(np.where(is_shown, -1, 0))[0] < crowd.least:
        # Everybody's mean ranks less those of all the groups shown would be the ranks of the rest.
        tables[int(sizes[shown].argmin())]["mean_rank"] = np.nan
    if CROSS in column and len(shown) < len(sizes):
        # So would either column's own groups, less the crossed ones that are shown.
        tables = [table.assign(mean_rank=np.nan) for table in tables]
    tests = no_tests()
    if len(shown) > 1:
        occasions = values[is_shown].cat.remove_unused_categories().to_frame()
        tests = column_tests(
            replace(bare.take(np.flatnonzero(is_shown)), occasions=occasions), seed
        )
        tests = tests[tests["column"] == column]
    items = pd.concat(tables or [pd.DataFrame()], ignore_index=True).reindex(columns=COLUMNS)
    differences = differences_among(fits, survey.item_names, units.copies).assign(column=column)
    return Groups(groups, items, tests, differences, [column] if tests.empty else [], notes)


def _letter(number: int) -> str:
    """A to Z, and then AA to ZZ."""
    return ascii_uppercase[number % 26] * (1 + number // 26)


def _letters_below(items: pd.DataFrame, differences: pd.DataFrame) -> list[str]:
    """For each line, the letters of the groups in which the item stands clearly lower."""
    letters = items.groupby(["column", "group"])["letter"].first().to_dict()
    higher = differences[passes(differences["p_holm"]) & (differences["difference"] > 0)]
    below = defaultdict(list)
    for column, group, other, item in higher[["column", "group", "other", "item"]].to_numpy():
        below[column, group, item].append(letters[column, other])
    keys = items[["column", "group", "item"]].itertuples(index=False, name=None)
    return [" ".join(sorted(below.get(key, []))) for key in keys]


class _Own(NamedTuple):
    items: pd.DataFrame
    leaders: list[str]
    fit: GroupFit | None


def _own_results(
    part: Survey, units: Units, common: Array, has_share: Array, n_groups: int
) -> _Own:
    """The items that the group compared, best first. Scores are centred on the `common` ones."""
    is_compared = _compared_items(part.rankings)
    if not is_compared.any():
        return _Own(pd.DataFrame(columns=["item"]), [], None)
    survey = replace(part, rankings=on_effective_scale(part.rankings).restrict(is_compared))
    fit, covariance = fitted = fit_held_equal(survey)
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
        **share_columns(scores, covariance, fit.groups, has_share[is_compared]),
    }
    items = pd.DataFrame(columns).iloc[np.lexsort((-scores, fit.groups))]
    return _Own(items, leaders, GroupFit.of(survey, fitted, is_compared, units))


def _compared_items(rankings: Rankings) -> Array:
    says_something = rankings.informative | rankings.drawn
    if rankings.unranked == "below":
        return np.full(rankings.n_items, says_something.any())
    listed = rankings.listed[says_something[rankings.owners]]
    return np.bincount(listed, minlength=rankings.n_items) > 0
