"""This module reads the scores or part-worths that a study expects, from a table or a pilot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import RankwrightError, listing
from rankwright.files import Location
from rankwright.fitting.coding import OPT_OUT
from rankwright.fitting.hierarchical.sampling import root_of
from rankwright.planning.lists import ATTRIBUTE_HEADER, LEVEL_HEADER, find_name, is_table, texts_in
from rankwright.planning.sizes import FEWEST_PEOPLE
from rankwright.readers.cells import folded
from rankwright.readers.side_tables import table_in
from rankwright.readers.tables.design import ITEM_COLUMN
from rankwright.readers.tables.table import Column, Table
from rankwright.readers.tables.values import holds_amounts, numbers_in
from rankwright.readers.words import Words
from rankwright.survey.products.market import load_market

# An item is treated as a level of this attribute.
ITEM = "item"
_MEAN = Words("score mean partworth prior value effect")
_SPREAD = Words("sd")
# Larger differences of utility decide every choice, and are mostly a mistake of units.
LARGEST_UTILITY = 30


class Loadings(NamedTuple):
    """This says what some options are made of. The last axis runs over their attributes.

    An option's utility is the sum of its `amounts` times the effects with the numbers in `terms`.
    """

    terms: Array
    amounts: Array


@dataclass(frozen=True)
class ExpectedEffects:
    """This describes a normal population of scores or part-worths.

    Attributes:
        source: Where it came from, for messages.
        terms: The `attribute` and `level` of each effect. The level is empty for the worth of one
            unit of a quantity, and for "none of these".
        mean: The mean of each effect.
        root: A square root of their covariance among people.
    """

    source: str
    terms: pd.DataFrame
    mean: Array
    root: Array

    @property
    def opt_out(self) -> int:
        """The number of the effect of "none of these", or −1."""
        return max(self.rows_of(OPT_OUT), default=-1)

    def rows_of(self, attribute: str) -> list[int]:
        is_own = self.terms["attribute"].map(folded) == folded(attribute)
        return list(np.flatnonzero(is_own))

    def loadings(self, table: Table, column: Column, attribute: str) -> Loadings:
        """Return the effect behind each cell of a column. A cell without one has the amount 0."""
        rows = self.rows_of(attribute)
        levels = self.terms["level"].iloc[rows].tolist()
        if levels == [""]:
            if not holds_amounts(column):
                raise RankwrightError(
                    f"{self.source}: the levels of '{attribute}' are not numbers, so each needs a "
                    "row of its own."
                )
            amounts = np.nan_to_num(numbers_in(table, column))
            return Loadings(np.full(len(table), rows[0]), amounts)
        found = column.mapped(lambda text: find_name(text, levels) if text else -1, int)
        return Loadings(np.append(rows, 0).astype(int)[found], 1.0 * (found >= 0))

    def refuse_unknown(self, shown: Mapping[str, Sequence[Any]]) -> None:
        """Raise an error if an effect is of something that is not shown, as after a typing slip."""
        names = list(shown)
        for attribute, level in self.terms.to_numpy():
            number = find_name(attribute, names)
            if number < 0 and folded(attribute) != OPT_OUT:
                raise RankwrightError(
                    f"{self.source}: the design has no column '{attribute}', only {listing(names)}."
                )
            if number >= 0 and level and find_name(level, levels := shown[names[number]]) < 0:
                raise RankwrightError(
                    f"{self.source}: the design has no {attribute} '{level}', "
                    f"only {listing(levels)}."
                )

    def refuse_extreme(self, ranges: Array) -> None:
        if np.max(ranges) > LARGEST_UTILITY:
            raise RankwrightError(
                f"{self.source}: these effects put two options {np.max(ranges):,.0f} apart. They "
                "are log-odds, of which 1 is already large, and a quantity's is for one unit."
            )


def read_effects(given: Any, encoding: str | None, *, needs_sd: bool) -> ExpectedEffects:
    """Read a table with `item`, `score` and `sd`, or with the columns of partworths.csv.

    A mapping has each quantity's part-worth, and for a category a mapping of its levels'.
    """
    if not (is_table(given) or isinstance(given, Mapping)):
        raise RankwrightError("Effects and priors are a file, a DataFrame or a mapping.")
    table = table_in(_as_frame(given) if isinstance(given, Mapping) else given, encoding)
    attribute, mean, spread = map(table.find, (ATTRIBUTE_HEADER, _MEAN, _SPREAD))
    level = table.find(LEVEL_HEADER if attribute else ITEM_COLUMN)
    if level is None or mean is None or (needs_sd and spread is None):
        raise table.error(
            "it needs the columns item, score and sd, or attribute, level, mean and sd. The sd "
            "says how much people differ: about 1 is usual for a score."
            if needs_sd
            else "it needs the columns attribute, level and mean."
        )
    attributes = texts_in(attribute) if attribute else ITEM
    terms = pd.DataFrame({"attribute": attributes, "level": texts_in(level)})
    means = numbers_in(table, mean)
    spreads = np.zeros(len(table))
    if spread and needs_sd and not spread.is_empty:
        spreads = numbers_in(table, spread)
    faults = {
        f"'{mean.name}' is empty.": np.isnan(means),
        "the sd must be a number, 0 or more.": ~(spreads >= 0),
        "this stands in an earlier row too.": terms.map(folded).duplicated().to_numpy(),
    }
    for message, is_wrong in faults.items():
        if is_wrong.any():
            raise table.error(message, is_wrong.argmax())
    if attribute:
        spreads = _before_centring(terms, spreads)
    return ExpectedEffects(table.source, terms, means, np.diag(spreads))


def _as_frame(priors: Mapping[str, Any]) -> pd.DataFrame:
    rows = [
        (attribute, level, mean)
        for attribute, given in priors.items()
        for level, mean in (given if isinstance(given, Mapping) else {"": given}).items()
    ]
    return pd.DataFrame(rows, columns=["attribute", "level", "mean"])


def _before_centring(terms: pd.DataFrame, spreads: Array) -> Array:
    """Return the spreads of independent part-worths that have these spreads once centred.

    In partworths.csv each person's part-worths sum to zero within an attribute, which takes a k-th
    off the variance of k levels. Beside a level with an sd of 0, they are differences from it.
    """
    by_attribute = pd.Series(spreads).groupby(terms["attribute"].map(folded))
    n_levels = by_attribute.transform("size").to_numpy()
    is_centred = (by_attribute.transform("min").to_numpy() > 0) & (n_levels > 1)
    return np.asarray(spreads * np.sqrt(n_levels / (n_levels - is_centred)))


def pilot_effects(folder: Location, is_of_items: bool) -> ExpectedEffects:
    """Return the population that `analyze` found, with the correlations between its tastes."""
    folder = Path(folder)
    if not (folder / ("items.csv" if is_of_items else "market.npz")).is_file():
        raise RankwrightError(
            f"{folder} is not a folder that `rankwright analyze` wrote for a survey of "
            f"{'items' if is_of_items else 'products'}."
        )
    if is_of_items:
        return _of_items(folder)
    market = load_market(folder)
    terms = market.coding.terms()[["attribute", "level"]]
    terms = terms.where(terms.notna(), "")
    buyers = market.buyers() @ market.coding.partworths().T
    covariance = np.atleast_2d(np.cov(buyers, rowvar=False, ddof=0))
    return ExpectedEffects(str(folder), terms, buyers.mean(axis=0), root_of(covariance))


def _of_items(folder: Path) -> ExpectedEffects:
    """Return the population of people's own scores, since the overall scores are flatter."""
    overall = read_effects(folder / "items.csv", None, needs_sd=False)
    if not (folder / "individuals.csv").is_file():
        return overall
    table = table_in(folder / "individuals.csv", None)
    person, item = (table.named(name) for name in ("respondent", "item"))
    if len(person.values) < FEWEST_PEOPLE:  # the report would also give their scores away
        raise RankwrightError(f"{folder}: a pilot needs at least {FEWEST_PEOPLE} people.")
    scores, errors = np.zeros((2, len(person.values), len(item.values)))
    scores[person.codes, item.codes] = numbers_in(table, table.named("score"))
    errors[person.codes, item.codes] = numbers_in(table, table.named("se"))
    # What is not known of each person varies among people too.
    covariance = np.cov(scores, rowvar=False, ddof=0) + np.diag(np.mean(errors**2, axis=0))
    terms = pd.DataFrame({"attribute": ITEM, "level": item.values})
    return ExpectedEffects(str(folder), terms, scores.mean(axis=0), root_of(covariance))
