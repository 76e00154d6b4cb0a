"""This module makes the tables of a survey whose options can be put on a market."""

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.fitting.coding import OPT_OUT
from rankwright.fitting.estimates import Estimates
from rankwright.survey.answers import Answers
from rankwright.survey.consensus.places import standing_of
from rankwright.survey.products import importance, willingness
from rankwright.survey.products.market import Market
from rankwright.survey.tables.shared import segment_estimates

_GROUP_COLUMNS = ["column", "group", "respondents", "attribute", "level", "mean", "se"]
_GROUP_COLUMNS += ["letter", "above", "item"]
_SEGMENT_COLUMNS = ["segment", "share", "attribute", "level", "value", "se", "respondents", "item"]


def partworths_table(answers: Answers) -> pd.DataFrame:
    market = answers.partworths.market
    estimates = answers.partworths.estimates
    terms = estimates.terms
    # An attribute's part-worths sum to zero, so one without a bound moves the others and "none".
    unbounded = [name for extreme in market.extremes for name in (extreme.name, OPT_OUT)]
    spreads = np.std(market.buyers() @ market.coding.partworths().T, axis=0)
    return terms[["attribute", "level"]].assign(
        mean=estimates.values,
        se=np.where(terms["attribute"].isin(unbounded), np.nan, estimates.errors),
        sd=spreads if market.buyers_differ else np.nan,
        could_be_first=_could_be_first(estimates, market),
        item=terms["item"],
    )


def _could_be_first(estimates: Estimates, market: Market) -> Array:
    """Return a mask of the levels that are not clearly behind their attribute's best."""
    terms = estimates.terms
    is_in_the_running = terms["level"].notna()
    for extreme in market.extremes:
        is_beaten = (terms["level"] == extreme.level) != extreme.wins
        is_in_the_running &= ~((terms["attribute"] == extreme.name) & is_beaten)
    leaders = []
    for name in terms["attribute"][is_in_the_running].unique():
        is_rival = is_in_the_running & (terms["attribute"] == name)
        leaders += standing_of(estimates, is_rival.to_numpy()).leaders
    return terms["item"].isin(leaders).to_numpy()


def individuals_table(answers: Answers) -> pd.DataFrame:
    """Return individual_partworths.csv."""
    people = answers.partworths.people
    terms = answers.partworths.market.coding.terms()[["attribute", "level"]]
    table = terms.take(np.tile(np.arange(len(terms)), len(people.values))).reset_index(drop=True)
    names = np.array(answers.survey.respondent_names[: len(people.values)], dtype=object)
    table.insert(0, "respondent", np.repeat(names, len(terms)))
    return table.assign(value=people.values.ravel(), se=people.errors.ravel())


def importance_table(answers: Answers) -> pd.DataFrame:
    return importance.importance_table(answers.partworths)


def willingness_table(answers: Answers) -> pd.DataFrame:
    return willingness.willingness_table(answers.partworths)


def market_products_table(answers: Answers) -> pd.DataFrame:
    """Return a row for each attribute of each product, with its level or its number as text."""
    rows = [
        (product, attribute, value if isinstance(value, str) else f"{value:.10g}")
        for product, values in answers.scenario.products.iterrows()
        for attribute, value in values.dropna().items()
    ]
    return pd.DataFrame(rows, columns=["product", "attribute", "level"])


def market_shares_table(answers: Answers) -> pd.DataFrame:
    return answers.scenario.shares


def market_curves_table(answers: Answers) -> pd.DataFrame:
    return answers.scenario.curves


def groups_table(answers: Answers) -> pd.DataFrame:
    """Return group_partworths.csv."""
    return answers.groups.estimates.reindex(columns=_GROUP_COLUMNS)


def segments_table(answers: Answers) -> pd.DataFrame:
    """Return segment_partworths.csv."""
    return segment_estimates(answers).rename(columns={"score": "value"})[_SEGMENT_COLUMNS]
