"""This module counts how often each item was best or worst, and its wins, losses and points."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.rankings.borda import sum_over_compared
from rankwright.rankings.data import Rankings
from rankwright.survey.consensus.runoff import Runoff, instant_runoff
from rankwright.survey.data import Survey


@dataclass(frozen=True)
class Counts:
    """This holds the results that need no model.

    Attributes:
        items: The rows of counts.csv, in the survey's order of items.
        runoff: The instant runoff. It is None unless each person gave one ballot on all the items.
    """

    items: pd.DataFrame
    runoff: Runoff | None


def count_answers(survey: Survey) -> Counts:
    """Return each item's counts, and the instant runoff if everybody cast one ballot."""
    rankings = survey.rankings
    if rankings.weight_kind == "sampling":
        rankings = rankings.reweighted(rankings.weights / rankings.weights.mean())
    table = pd.DataFrame({"item": survey.item_names, **_tallies(rankings)})
    all_on_every_ballot = (rankings.compared == rankings.n_items).all()
    one_ballot_each = len(survey.people) == len(rankings)
    is_election = all_on_every_ballot and one_ballot_each
    return Counts(table, instant_runoff(rankings) if is_election else None)


def _tallies(rankings: Rankings) -> dict[str, Array]:
    """Return the columns of counts.csv.

    `best` and `worst` count the rankings in which an item has that place to itself. `wins`, `draws`
    and `losses` count its comparisons with each other item. `points` are Borda points.
    """
    weights = rankings.weights
    owners = rankings.owners
    tie_sizes = rankings.tie_sizes
    n_absent = rankings.compared - rankings.lengths

    def total(by_entry: Array) -> Array:
        return np.bincount(rankings.listed, by_entry * weights[owners], rankings.n_items)

    def where_absent(by_ranking: Array) -> Array:
        """Sum a value over the top-k rankings that leave each item out."""
        values = by_ranking * (n_absent > 0)
        return np.asarray(weights @ values - total(values[owners])).round(9)

    n_above = rankings.places - 1
    n_below = rankings.compared[owners] - n_above - tie_sizes
    is_untied = tie_sizes == 1
    mean_places = rankings.places + (tie_sizes - 1) / 2
    # A top-k ranking's first place is worth the same however many items it lists.
    most_points = rankings.lengths.max() if n_absent.any() else rankings.lengths[owners]
    return {
        "shown": sum_over_compared(rankings, weights),
        "best": total(is_untied & (n_above == 0)),
        "worst": total(is_untied & (n_below == 0)) + where_absent(n_absent == 1),
        "wins": total(n_below),
        "draws": total(tie_sizes - 1) + where_absent(n_absent - 1),
        "losses": total(n_above) + where_absent(rankings.lengths),
        "points": total(most_points + 1 - mean_places),
    }
