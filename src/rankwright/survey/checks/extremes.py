"""This module finds the levels that always or never win, whose worth the answers cannot bound."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from rankwright.arrays import Array
from rankwright.rankings.people import Units
from rankwright.survey.data import Survey
from rankwright.survey.gate import passes

# In fewer comparisons, a level that is merely unpopular may well lose them all.
FEWEST_COMPARISONS = 30


@dataclass(frozen=True)
class Extreme:
    """This is a level that never, or always, beat a product without it.

    Attributes:
        name: Its attribute.
        level: The level. For a quantity it is None, and stands for the greater of two values.
        wins: Whether it always won. Otherwise it always lost.
        comparisons: In how many pairs of products.
        p: The sign test's p-value, with one sign for each person who saw such a pair.
    """

    name: str
    level: str | None
    wins: bool
    comparisons: int
    p: float

    def is_beaten(self, products: pd.DataFrame) -> Array:
        """Return a mask of the products that would always lose to another of them by this rule."""
        merits = _amounts(products, self.name, self.level) * (1 if self.wins else -1)
        return np.asarray(merits < np.nanmax(merits, initial=-np.inf))


def find_extremes(survey: Survey) -> list[Extreme]:
    features = [
        (attribute.name, level)
        for attribute in survey.coding_without_position.attributes
        for level in list[str | None](attribute.levels) or [None]
    ]
    amounts = np.column_stack([_amounts(survey.varying, *feature) for feature in features])
    wins, losses = _wins_and_losses(survey, amounts)
    copies = Units.of(survey.rankings).copies
    n_people = copies @ (wins + losses > 0)
    extremes = []
    for term, (name, level) in enumerate(features):
        n_wins, n_losses = int(copies @ wins[:, term]), int(copies @ losses[:, term])
        is_mirrored = len(survey.coding.attribute(name).levels) == 2 and not n_losses
        if (
            min(n_wins, n_losses) == 0
            and n_wins + n_losses >= FEWEST_COMPARISONS
            and not is_mirrored
        ):
            p = 0.5 ** (n_people[term] - 1)
            extremes.append(Extreme(name, level, n_wins > 0, n_wins + n_losses, float(p)))
    return [extreme for extreme in extremes if passes(extreme.p, among=len(features))]


def _amounts(products: pd.DataFrame, name: str, level: str | None) -> Array:
    """Return each product's quantity, or 1 if it has the level and 0 if it has another."""
    column = products[name]
    if level is None:
        return column.to_numpy(float, na_value=np.nan)
    return np.where(column.isna(), np.nan, column == level)


def _wins_and_losses(survey: Survey, values: Array) -> tuple[Array, Array]:
    """Count each person's pairs in which the option with the greater value was above, and below."""
    rankings = survey.tasks.rankings
    owners, places = rankings.owners, rankings.places
    units = Units.of(survey.rankings)
    wins, losses = np.zeros((2, len(units.copies), values.shape[1]))
    for gap in range(1, rankings.lengths.max()):
        is_ordered = (owners[:-gap] == owners[gap:]) & (places[:-gap] < places[gap:])
        above = np.flatnonzero(is_ordered)
        leads = values[above] - values[above + gap]
        cells = (units.of_ranking[owners[above]], np.arange(len(above)))
        by_person = sparse.csr_array((np.ones(len(above)), cells), (len(wins), len(above)))
        wins += by_person @ (leads > 0)
        losses += by_person @ (leads < 0)
    return wins, losses
