"""This module compares each pair of items, both by the model and by counting.

It also finds where the two disagree, and any cycle of majorities.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import betainc, expit

from rankwright.arrays import Array
from rankwright.fitting.covariance import Z_95
from rankwright.survey.consensus.bounds import Bounds
from rankwright.survey.consensus.observed import Observed, observe_pairs, sign_test, wilson_interval
from rankwright.survey.consensus.places import places_of
from rankwright.survey.consensus.scores import Fitted
from rankwright.survey.data import Survey
from rankwright.survey.gate import least_z, passes

MOST_ITEMS_IN_PAIRS = 200
# A smaller gap between the model's chance and the count misleads nobody.
LEAST_MISFIT = 0.05
# Among more items, chance alone nearly always makes a cycle of narrow majorities.
MOST_ITEMS_FOR_A_NARROW_CYCLE = 20


@dataclass(frozen=True)
class Misfit:
    """This describes the pairs in which the model's chance is far from the counted share.

    Attributes:
        count: How many pairs the model fits badly.
        checked: How many pairs were compared often enough to be checked.
        item: The item that the model favours in the worst-fitted pair.
        other: The other item of that pair.
        chance: The model's chance that `item` is put above `other`.
        observed: The counted share of the comparisons in which it was.
        compared: The number of those comparisons.
    """

    count: int
    checked: int
    item: str
    other: str
    chance: float
    observed: float
    compared: float


@dataclass(frozen=True)
class Cycle:
    """Each of three items has a majority over the next, and the last has one over the first.

    Attributes:
        shares: The size of each of the three majorities.
        compared: The number of comparisons behind each majority.
        is_clear: Whether all three majorities are statistically significant.
    """

    items: list[str]
    shares: list[float]
    compared: list[float]
    is_clear: bool


@dataclass(frozen=True)
class HeadToHead:
    """This holds the results on pairs of items.

    Attributes:
        pairs: The rows of pairs.csv.
        beats_all: The item that has a counted majority over every other (the Condorcet winner), if
            there is one.
    """

    pairs: pd.DataFrame
    misfit: Misfit | None
    cycle: Cycle | None
    beats_all: str | None


def compare_pairs(survey: Survey, fitted: Fitted) -> HeadToHead:
    """Return the head-to-heads of the best items, and any misfit, cycle or item that beats all."""
    fit, estimates = fitted
    best = np.lexsort((places_of(fit.scores, fit.groups), fit.groups))[:MOST_ITEMS_IN_PAIRS]
    is_included = np.isin(np.arange(len(fit.scores)), best)
    position = np.searchsorted(np.flatnonzero(is_included), best)
    best_first = np.ix_(position, position)
    observed = observe_pairs(survey.rankings, fit.counts, is_included)
    observed = Observed(*(matrix[best_first] for matrix in observed))

    same_group = fit.groups[best, None] == fit.groups[best]
    cells = np.nonzero(same_group & ~np.eye(len(best), dtype=bool))
    first, second = (best[indices] for indices in cells)
    gap = fit.scores[first] - fit.scores[second]
    margin = Z_95 * estimates.covariance.gap_errors(first, second)
    leads_to = Bounds.of(fit).leads_to
    interval = wilson_interval(observed.share, observed.size)
    p_values = sign_test(observed.share, observed.size)
    columns = {
        "item": survey.item_names[first],
        "other": survey.item_names[second],
        "chance": expit(gap),
        "chance_low": np.where(leads_to[first, second], expit(gap - margin), 0.0),
        "chance_high": np.where(leads_to[second, first], expit(gap + margin), 1.0),
        "observed": observed.share[cells],
        "observed_low": interval.low[cells],
        "observed_high": interval.high[cells],
        "compared": observed.compared[cells],
        "observed_p": p_values[cells],
    }
    pairs = pd.DataFrame(columns)
    is_judged = survey.is_well_seen[first] & survey.is_well_seen[second]
    pairs["upset_p"] = _upset_p(pairs, observed.size[cells], is_judged)
    names = survey.item_names[best]
    has_majority = observed.share > 0.5 + 1e-9
    winners = names[has_majority.sum(axis=1) == len(names) - 1]
    # Pairs that a tie hides are the close ones, so the count of the others overstates each gap.
    mostly_untied = survey.rankings.tied_above_last.mean() < 0.1
    return HeadToHead(
        pairs=pairs,
        misfit=_find_misfit(pairs, observed.size[cells]) if mostly_untied else None,
        cycle=_find_cycle(names, observed, p_values, somebody_beats_all=len(winners) > 0),
        beats_all=winners[0] if len(winners) and is_included.all() else None,
    )


def _upset_p(pairs: pd.DataFrame, sizes: Array, is_judged: Array) -> Array:
    """Test whether an item that the scores favour lost its head-to-head by more than bad luck.

    The count is set against the lowest chance that the scores allow, with Bonferroni's correction
    for the number of opponents. A pair that went as the scores say gets 1.
    """
    wins = pairs["observed"].to_numpy() * sizes
    is_upset = (pairs["observed"] < 0.5) & (pairs["chance"] > 0.5)
    at_most_so_many = betainc(sizes - wins, wins + 1, 1 - pairs["chance_low"].to_numpy())
    has_met = (pairs["compared"] > 0) & is_judged
    opponents = has_met.groupby(pairs["item"]).sum()
    n_opponents = np.maximum(pairs["item"].map(opponents), pairs["other"].map(opponents))
    return np.where(is_upset & is_judged, np.minimum(at_most_so_many * n_opponents, 1), 1.0)


def _find_misfit(pairs: pd.DataFrame, sizes: Array) -> Misfit | None:
    """Find the pairs whose count differs from the model's chance, by Bonferroni-corrected tests."""
    pairs = pairs.assign(size=sizes, gap=(pairs["observed"] - pairs["chance"]).abs())
    pairs["variance"] = pairs["chance"] * (1 - pairs["chance"]) / pairs["size"]
    is_favourite = pairs["chance"] >= 0.5  # the table lists each pair both ways round
    suits_normal_test = pairs["variance"] * pairs["size"] ** 2 >= 5
    checked = pairs[is_favourite & suits_normal_test]
    bound = least_z(len(checked)) * np.sqrt(checked["variance"])
    badly_fitted = checked[checked["gap"] > np.maximum(bound, LEAST_MISFIT)]
    if badly_fitted.empty:
        return None
    worst = badly_fitted.iloc[int(badly_fitted["gap"].argmax())]
    fields = worst[["item", "other", "chance", "observed", "compared"]]
    return Misfit(len(badly_fitted), len(checked), **fields.to_dict())


def _find_cycle(
    names: Array, observed: Observed, p_values: Array, *, somebody_beats_all: bool
) -> Cycle | None:
    """Return the most significant cycle of three majorities. The items must come best first.

    If no cycle is significant, return any that keeps the leader from beating every other item.
    """
    shares = observed.share
    majority_p = np.where(shares > 0.5 + 1e-9, p_values, np.inf)

    def surest_through(item: int) -> tuple[float, list[int]]:
        """Return the best cycle through an item: its largest p-value, and its three items."""
        weakest = np.maximum(np.maximum(majority_p[item, :, None], majority_p), majority_p[:, item])
        second, third = np.unravel_index(weakest.argmin(), weakest.shape)
        return float(weakest.min()), [item, int(second), int(third)]

    def cycle_of(triple: list[int], is_clear: bool) -> Cycle:
        pairs = (triple, np.roll(triple, -1))
        compared = observed.compared[pairs].tolist()
        return Cycle(names[triple].tolist(), shares[pairs].tolist(), compared, is_clear)

    p, triple = min(map(surest_through, range(len(names))))
    n_possible_cycles = len(names) * (len(names) - 1) * (len(names) - 2) / 3
    if passes(p) and passes(
        (p / 2) ** 3, among=5 * n_possible_cycles
    ):  # the three are not independent
        return cycle_of(triple, is_clear=True)
    p, triple = surest_through(0)
    all_compared = np.isnan(shares).sum() == len(names)
    is_worth_reporting = all_compared and len(names) <= MOST_ITEMS_FOR_A_NARROW_CYCLE
    if np.isfinite(p) and is_worth_reporting and not somebody_beats_all:
        return cycle_of(triple, is_clear=False)
    return None
