"""This module reads a survey and matches its side tables. The notes name whatever is left out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.errors import RankwrightError, listing
from rankwright.options import DEFAULT_MIN_GROUP, InputOptions
from rankwright.rankings.data import Rankings
from rankwright.rankings.people import head_counts, heads_of, on_effective_scale
from rankwright.readers.account import Account, Responses
from rankwright.readers.cells import folded
from rankwright.readers.read import read_survey
from rankwright.readers.side_tables import match_keys, read_side_table
from rankwright.survey.data import Survey
from rankwright.survey.inputs.columns import on_missing_values, usable, without_incomplete
from rankwright.survey.inputs.groupings import (
    grouping_columns,
    groupings_of,
    on_missing_groups,
    with_groupings_read,
)
from rankwright.survey.inputs.interactions import with_interactions
from rankwright.survey.inputs.labelling import given_labels, label_column, labels_for
from rankwright.survey.inputs.not_offered import as_offered
from rankwright.survey.inputs.on_sale import with_products_on_sale
from rankwright.survey.inputs.options_shown import with_attributes, with_varying_columns
from rankwright.survey.privacy.protection import protect
from rankwright.survey.privacy.typed_answers import hide_typed_answers


class Inputs(NamedTuple):
    survey: Survey
    account: Account


class _ItemTables(NamedTuple):
    ranked: pd.DataFrame
    new: pd.DataFrame
    labels: "pd.Series[Any]"


class _Covariates(NamedTuple):
    by_respondent: pd.DataFrame
    by_ranking: pd.DataFrame


def load_inputs(source: Any, options: InputOptions) -> Inputs:
    """Read a path, a DataFrame or `Rankings`. Return the survey, and how it was read."""
    return attach_tables(read_survey(source, with_groupings_read(options)), options)


def attach_tables(responses: Responses, options: InputOptions) -> Inputs:
    """Add the side tables to the responses, and notes on them to their account."""
    min_group = options.min_group or DEFAULT_MIN_GROUP
    user_labels = given_labels(options)
    if min_group > 1 and options.items is None:  # with that table, every item is listed
        responses = hide_typed_answers(responses, user_labels)
    rankings = responses.rankings
    notes = list(responses.account.notes)
    private_notes = list(responses.account.private_notes)
    has_products = responses.account.layout == "products"
    if has_products and options.items is not None:
        raise RankwrightError("Products have their attributes in the survey. Leave out --items.")
    items = _read_items(rankings, options, notes)
    in_file = responses.covariates
    only_to_group = _columns_named(in_file, grouping_columns(options)).difference(
        _columns_named(in_file, options.covariates)
    )
    respondents, occasions = _split_covariates(in_file.drop(columns=only_to_group), rankings)
    if options.respondents is not None:
        side_table = _read_respondents(rankings, options, notes, private_notes)
        not_covariates = [responses.account.weight_column or "", *options.unused, *in_file.columns]
        respondents = pd.concat(
            [respondents, side_table.drop(columns=_columns_named(side_table, not_covariates))],
            axis=1,
        )
    _refuse_unknown_categoricals(options, [items.ranked, respondents, in_file, responses.varying])

    by_ranking = in_file
    if not respondents.empty and (
        options.by or rankings.unranked == "below" or options.not_offered
    ):
        others = respondents.drop(columns=in_file.columns, errors="ignore")
        by_ranking = pd.concat(
            [in_file, others.iloc[rankings.respondents].reset_index(drop=True)], axis=1
        )
    rankings, offered, offer_notes = as_offered(rankings, by_ranking, options.not_offered)
    varying = responses.varying
    if offered is not None and not varying.empty:
        varying = varying[offered].reset_index(drop=True)
    notes += offer_notes

    given_columns = [*items.ranked, *respondents, *occasions, *varying]
    heads = heads_of(rankings)
    _refuse_small_base(responses.account, heads.sum(), min_group)
    respondents = usable(respondents, "covariate", notes, heads)
    occasions = usable(occasions, "covariate", notes, head_counts(rankings))
    attributes = usable(without_incomplete(items.ranked, notes), "attribute", notes)
    survey = Survey(
        rankings=on_effective_scale(rankings),
        items=attributes,
        new_items=items.new[attributes.columns],
        respondents=respondents,
        occasions=occasions,
        groupings=groupings_of(by_ranking, options),
        min_group=min_group,
        has_products=has_products,
        price=responses.price,
        opt_out=responses.opt_out,
        anchors=responses.anchors,
    )
    notes += on_missing_groups(survey.groupings)
    survey, privacy_notes = protect(survey)
    notes += privacy_notes
    notes += on_missing_values(survey.respondents, "respondents")
    notes += on_missing_values(survey.occasions, "rankings")
    with_options = with_attributes if has_products else with_varying_columns
    survey = with_options(survey, replace(responses, varying=varying), notes)
    survey = with_interactions(survey, options.interactions)
    survey = with_products_on_sale(survey, options, notes)
    item_labels = responses.labels | items.labels.dropna().to_dict()
    labels = labels_for(
        survey, responses.account, item_labels, user_labels, options.wording, private_notes
    )
    survey = replace(survey, labels=labels)
    used = {*survey.items, *survey.respondents, *survey.occasions, *survey.varying}
    unusable = [
        str(name) for name in given_columns if name not in used and name not in survey.groupings
    ]
    account = replace(
        responses.account, notes=notes, private_notes=private_notes, unusable_columns=unusable
    )
    return Inputs(survey, account)


def _columns_named(table: pd.DataFrame, names: Sequence[str]) -> pd.Index:
    """Return the table's columns that have one of these names, in any letter case."""
    wanted = set(map(folded, names))
    return table.columns[[folded(str(column)) in wanted for column in table.columns]]


def _refuse_small_base(account: Account, n_people: float, min_group: int) -> None:
    """Refuse a `--where` filter that leaves fewer people than the smallest group allowed.

    Paired comparisons are exempt, since a few judges are often the whole panel.
    """
    if account.where and n_people < min_group and account.kind != "pairs":
        raise RankwrightError(
            f"--where leaves {n_people:g} people, and no group of fewer than {min_group} is shown. "
            "Widen the filter, or lower --min-group."
        )


def _source_name(source: Any, what: str) -> str:
    return f"The table of {what}" if isinstance(source, pd.DataFrame) else str(source)


def _read_items(rankings: Rankings, options: InputOptions, notes: list[str]) -> _ItemTables:
    if options.items is None:
        return _ItemTables(pd.DataFrame(), pd.DataFrame(), pd.Series())
    table, left_out = read_side_table(
        options.items, options.categorical, options.encoding, options.decimal
    )
    source = _source_name(options.items, "items")
    names = list(map(str, rankings.items))
    rows = match_keys(table.index, names, source, "items")
    unranked = table.iloc[np.setdiff1d(np.arange(len(table)), rows)]
    if (rows < 0).any():
        message = f"{source} has no row for the items {listing(np.array(names)[rows < 0])}."
        if len(unranked):
            message += f" It does have {listing(unranked.index)}, which nobody ranked."
        raise RankwrightError(message)
    notes += left_out
    if len(unranked):
        notes.append(
            "In the table of items but in no ranking, so treated as new: "
            f"{listing(unranked.index)}."
        )
    ranked = table.iloc[rows].set_axis(pd.Index(names, dtype=object))
    if (column := label_column(table)) is None:
        return _ItemTables(ranked, unranked, pd.Series())
    labels = pd.concat([ranked[column], unranked[column]])
    return _ItemTables(ranked.drop(columns=column), unranked.drop(columns=column), labels)


def _read_respondents(
    rankings: Rankings, options: InputOptions, notes: list[str], private_notes: list[str]
) -> pd.DataFrame:
    table, left_out = read_side_table(
        options.respondents, options.categorical, options.encoding, options.decimal
    )
    source = _source_name(options.respondents, "respondents")
    rows = match_keys(table.index, rankings.respondent_names, source, "respondents")
    notes += left_out
    if (rows < 0).any():
        absent = (rankings.respondent_names[person] for person in np.flatnonzero(rows < 0))
        notes.append(f"Respondents without a row in their table: {np.sum(rows < 0):,}.")
        private_notes.append(f"Not in the table of respondents: {listing(absent)}.")
    if len(unused := np.setdiff1d(np.arange(len(table)), rows)):
        names = listing(table.index[unused])
        notes.append(f"Rows in the table of respondents without a usable ranking: {len(unused):,}.")
        private_notes.append(f"In the table of respondents but with no usable ranking: {names}.")
    return table.reset_index(drop=True).reindex(rows).reset_index(drop=True)


def _split_covariates(by_ranking: pd.DataFrame, rankings: Rankings) -> _Covariates:
    """Separate the covariates of respondents from those that change between their rankings."""
    if by_ranking.empty:
        return _Covariates(pd.DataFrame(), pd.DataFrame())
    by_person = by_ranking.groupby(rankings.respondents)
    changes = by_person.nunique().max() > 1
    constant = by_person.first().loc[:, ~changes]
    return _Covariates(constant.reset_index(drop=True), by_ranking.loc[:, changes])


def _refuse_unknown_categoricals(options: InputOptions, tables: list[pd.DataFrame]) -> None:
    columns = {folded(str(name)) for table in tables for name in table}
    asked = [name for name in options.categorical if name not in options.covariates]
    if unknown := [name for name in asked if folded(name) not in columns]:
        raise RankwrightError(f"--categorical names {listing(unknown)}, which no side table has.")
