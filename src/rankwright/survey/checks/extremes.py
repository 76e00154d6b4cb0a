"""This module finds the levels that always or never win, whose worth the answers cannot bound."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.survey.data import Survey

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
    """

    name: str
    level: str | None
    wins: bool
    comparisons: int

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
    extremes = []
    for (name, level), wins, losses in zip(
        features, *_wins_and_losses(survey, amounts), strict=True
    ):
        is_mirrored = len(survey.coding.attribute(name).levels) == 2 and not losses
        if min(wins, losses) == 0 and wins + losses >= FEWEST_COMPARISONS and not is_mirrored:
            extremes.append(Extreme(name, level, bool(wins), int(wins + losses)))
    return extremes


def _amounts(products: pd.DataFrame, name: str, level: str | None) -> Array:
    """Return each product's quantity, or 1 if it has the level and 0 if it has another."""
    column = products[name]
    if level is None:
        return column.to_numpy(float, na_value=np.nan)
    return np.where(column.isna(), np.nan, column == level)


def _wins_and_losses(survey: Survey, values: Array) -> tuple[Array, Array]:
    """Count the pairs of options in which the one with the greater value was above, and below."""
    rankings = survey.tasks.rankings
    owners, places = rankings.owners, rankings.places
    wins, losses = np.zeros((2, values.shape[1]), dtype=int)
    for gap in range(1, rankings.lengths.max()):
        is_ordered = (owners[:-gap] == owners[gap:]) & (places[:-gap] < places[gap:])
        above = np.flatnonzero(is_ordered)
        leads = values[above] - values[above + gap]
        wins += (leads > 0).sum(axis=0)
        losses += (leads < 0).sum(axis=0)
    return wins, losses
