"""The step that makes a survey safe to report on, before anything is fitted to it."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.fitting.design import is_quantity
from rankwright.rankings.people import Respondents
from rankwright.survey.data import Survey
from rankwright.survey.privacy.crowd import Crowd
from rankwright.survey.privacy.rare_values import without_rare_values
from rankwright.survey.privacy.setting_aside import PublishedColumns

# A covariate is dropped if keeping it would take more than this share of the people out of it.
MOST_SHARE_LEFT_OUT = 0.1
# Past this, covariate effects come from a random sample, which nobody can subtract from a total.
MOST_CHECKED_VALUES = 20_000_000
_SEGMENTS = "(segments)"


def protect(survey: Survey) -> tuple[Survey, list[str]]:
    """Return the survey without anything that could single a person out, and notes on what went.

    Rare values of covariates are pooled, outliers are pulled in, and small groups are hidden. Then
    a few people are left out of a column wherever its figures could be subtracted from others.
    """
    notes: list[str] = []
    crowd = Crowd.of(survey)
    by_person = crowd.one_row_each()._replace(least=survey.min_group)
    respondents, pooled = without_rare_values(survey.respondents, by_person, notes)
    occasions, pooled_occasions = without_rare_values(survey.occasions, crowd, notes)
    survey = replace(
        survey,
        respondents=respondents,
        occasions=occasions,
        groupings=_without_small_groups(survey, crowd, notes),
        pooled=list(dict.fromkeys([*survey.pooled, *pooled, *pooled_occasions])),
    )
    return _safe_from_subtraction(survey, crowd, notes), notes


def safe_segments(survey: Survey, segments: Array) -> Array:
    """Return a mask of the rankings that segments with known borders may be scored on.

    Such a segment is one more group, and may differ from a `--by` group by a single person.

    Args:
        survey: A survey that `protect` has made safe.
        segments: The number of each ranking's segment, or −1 for none.
    """
    if _is_past_checking(survey):
        survey = _without_covariates(survey, [*survey.respondents, *survey.occasions])
    column = pd.Categorical.from_codes(segments, pd.RangeIndex(segments.max() + 1))
    with_segments = survey.groupings.assign(**{_SEGMENTS: column})
    columns = _published(replace(survey, groupings=with_segments), Crowd.of(survey))
    columns.make_safe(changeable={_SEGMENTS})
    return ~columns.left_out_of(_SEGMENTS)


def _without_small_groups(survey: Survey, crowd: Crowd, notes: list[str]) -> pd.DataFrame:
    kept = {}
    for name, column in survey.groupings.items():
        codes = column.cat.codes.to_numpy()
        sizes = crowd.sizes(codes)
        small = column.cat.categories[np.flatnonzero((sizes > 0) & (sizes < crowd.least))]
        dominated = column.cat.categories[_dominated(survey, codes, crowd)].difference(small)
        kept[name] = column.cat.remove_categories(
            [*small, *dominated]
        ).cat.remove_unused_categories()
        if len(dominated):
            notes.append(
                f"Groups by '{name}' that are not shown, because one person has more than half of "
                f"their weight: {len(dominated)}."
            )
        if len(small):
            notes.append(
                f"Groups by '{name}' that are not shown, having fewer than {crowd.least} people: "
                f"{len(small)}."
            )
    return pd.DataFrame(kept)


def _dominated(survey: Survey, codes: Array, crowd: Crowd) -> Array:
    """Return the numbers of the groups in which one person's sampling weight outweighs the rest."""
    rankings = survey.rankings
    if rankings.weight_kind != "sampling" or crowd.least < 3:
        return np.zeros(0, dtype=int)
    weights = (
        pd.Series(rankings.weights).groupby([codes, crowd.person]).mean().drop(-1, errors="ignore")
    )
    by_group = weights.groupby(level=0)
    return np.asarray(by_group.max().index[by_group.max() > by_group.sum() / 2])


def _safe_from_subtraction(survey: Survey, crowd: Crowd, notes: list[str]) -> Survey:
    """Groups were asked for, so they come first. The other covariates must fit in around them."""
    tables = (survey.respondents, survey.occasions)
    covariates = {name: column for table in tables for name, column in table.items()}
    others = [name for name in covariates if name not in survey.groupings]
    if crowd.least < 2:
        return survey
    left_out: dict[Any, Array] = {}
    n_groups = survey.groupings.nunique()
    if not survey.groupings.empty:
        columns = _published(_without_covariates(survey, others), crowd)
        columns.make_safe()
        survey = _with_rows_left_out(survey, columns, list(survey.groupings), left_out)
    most_people = max(2 * crowd.least, MOST_SHARE_LEFT_OUT * crowd.heads.sum())
    others.sort(key=lambda name: _n_terms(covariates[name]))
    while others and not _is_past_checking(survey):
        columns = _published(survey, crowd)
        if columns.make_safe(most_people=min(most_people, crowd.heads.sum() / 2)):
            survey = _with_rows_left_out(survey, columns, [*survey.groupings, *others], left_out)
            break
        widest = others.pop()
        survey = _without_covariates(survey, [widest])
        notes.append(
            f"Left out covariate '{widest}': with so many columns for so few people, its effects "
            "would show single people's answers."
        )
    notes += [
        f"People left out of the results by '{name}', so that subtracting figures cannot single "
        f"out fewer than {crowd.least}: {crowd.size_of(rows):,.0f}."
        for name, rows in left_out.items()
    ]
    notes += [
        f"Further groups by '{name}' that are not shown, for the same reason: {count}."
        for name, count in (n_groups - survey.groupings.nunique()).items()
        if count
    ]
    return survey


def _published(survey: Survey, crowd: Crowd) -> PublishedColumns:
    by_ranking = [survey.occasions.reset_index(drop=True)]
    if not survey.respondents.empty:
        by_ranking += [survey.respondents.iloc[survey.rankings.respondents].reset_index(drop=True)]
    covariates = pd.concat(by_ranking, axis=1)
    # By their keys, so that the order of the file's rows does not decide who is left out.
    names = survey.rankings.respondent_names
    keys = pd.util.hash_array(
        np.array(names, dtype=object)[survey.people] if names else survey.people
    )
    return PublishedColumns(survey.groupings, covariates, set(survey.respondents), crowd, keys)


def _with_rows_left_out(
    survey: Survey, columns: PublishedColumns, names: list[Any], left_out: dict[Any, Array]
) -> Survey:
    """Blank the rows that are left out of the named columns, and add them to `left_out`."""
    person = Respondents.of(survey.rankings).of_ranking
    groupings, respondents, occasions = (
        table.copy() for table in (survey.groupings, survey.respondents, survey.occasions)
    )
    for name in names:
        rows = columns.left_out_of(name)
        if not rows.any():
            continue
        people = np.bincount(person, rows) > 0
        left_out[name] = left_out.get(name, False) | rows
        for table, is_left_out in ((groupings, rows), (occasions, rows), (respondents, people)):
            if name in table:
                column = table[name].mask(is_left_out)
                table[name] = (
                    column if is_quantity(column) else column.cat.remove_unused_categories()
                )
    return replace(survey, groupings=groupings, respondents=respondents, occasions=occasions)


def _without_covariates(survey: Survey, names: list[Any]) -> Survey:
    respondents, occasions = (
        table.drop(columns=names, errors="ignore")
        for table in (survey.respondents, survey.occasions)
    )
    return replace(survey, respondents=respondents, occasions=occasions)


def _is_past_checking(survey: Survey) -> bool:
    tables = (survey.respondents, survey.occasions)
    n_terms = sum(_n_terms(column) for table in tables for _, column in table.items())
    return len(survey.rankings) * n_terms > MOST_CHECKED_VALUES


def _n_terms(column: "pd.Series[Any]") -> int:
    return 1 if is_quantity(column) else column.nunique() - 1
