"""This module builds the tables of effects and tests, and drops collinear terms.

A *term* is one column of the design matrix: a quantity, or one level of a category.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import listing
from rankwright.experiments.significance import holm
from rankwright.fitting.design import Term, independent_columns
from rankwright.fitting.estimates import Estimates
from rankwright.fitting.score_tests import TestResult

EFFECT_COLUMNS = ["term", "item", "estimate", "se", "se_model"]
EFFECT_COLUMNS += ["p", "p_holm", "column", "level", "reference", "scale"]
TEST_COLUMNS = ["column", "statistic", "degrees", "p"]


class Independent(NamedTuple):
    """This holds the terms that are not collinear, and a note on any that were dropped."""

    terms: list[Term]
    notes: list[str]


def independent_terms(terms: list[Term], gram: Array) -> Independent:
    """Keep the terms that are not linear combinations of earlier ones.

    `gram` is the terms' Gram or information matrix. It may start with further columns.
    """
    kept = independent_columns(gram)[len(gram) - len(terms) :]
    notes = []
    if not kept.all():
        names = listing(term.name for term in compress(terms, ~kept))
        notes.append(
            f"Left out {names}: collinear, so the rankings cannot tell its effect from the others'."
        )
    return Independent(list(compress(terms, kept)), notes)


def terms_by_column(terms: Sequence[Term]) -> dict[Any, Array]:
    """Return the numbers of the terms that code each column."""
    return {
        name: np.flatnonzero([term.column == name for term in terms])
        for name in dict.fromkeys(term.column for term in terms)
    }


def effects_frame(
    effects: Estimates, terms: Sequence[Term], categories: dict[Any, list[Any]]
) -> pd.DataFrame:
    """Return a row for each effect, in the units of the user's columns.

    Holm's correction covers the effects of one column.

    Args:
        effects: The coefficients of standardised terms. Their `item` is what each one acts on.
        terms: The term of each effect.
        categories: The levels of each categorical column. Effects are measured from the first.
    """
    references = {name: levels[0] for name, levels in categories.items()}
    table = effects.summary().assign(
        term=[term.name for term in terms],
        column=[term.column for term in terms],
        level=[term.level for term in terms],
        reference=pd.Series([references.get(term.column) for term in terms], dtype=object),
        scale=[term.scale for term in terms],
    )
    in_units = ["estimate", "se", "se_model"]
    table[in_units] = table[in_units].div(table["scale"], axis=0)
    table = table.dropna(subset="estimate", ignore_index=True)
    table["p_holm"] = table.groupby("column")["p"].transform(holm)
    return table[EFFECT_COLUMNS]


def on_any_item(estimates: Estimates) -> Estimates:
    """Mark effects as acting on whichever item has the column, and on no item in particular."""
    return replace(estimates, terms=pd.DataFrame({"item": [None] * len(estimates.values)}))


def tests_frame(results: dict[Any, TestResult]) -> pd.DataFrame:
    rows = [(column, *result) for column, result in results.items()]
    return pd.DataFrame(rows, columns=TEST_COLUMNS)


def no_effects() -> pd.DataFrame:
    return pd.DataFrame(columns=EFFECT_COLUMNS)


def no_tests() -> pd.DataFrame:
    return tests_frame({})
