"""This module computes the Plackett-Luce log-likelihood as a function of the items' scores.

A score is a log-worth. The likelihood is exact for ties, subsets and top-k rankings. A drawn paired
comparison counts as half a win for each item.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from rankwright.arrays import Array
from rankwright.fitting.blocks import Block, blocks_of
from rankwright.fitting.optimiser import Evaluation
from rankwright.fitting.stages import Stages, worths_of
from rankwright.rankings.data import Rankings

# The worth below a top-k ranking is found by subtraction, which loses precision if the rankings
# are nearly unanimous. So if rankings × items² is at most this, the absent items are listed
# instead.
SPELLED_OUT_WORK = 5_000_000


class RankingGradients(NamedTuple):
    """Holds each ranking's unweighted gradient, which is `listed[r] − exposure[r] × worths`.

    Attributes:
        listed: A sparse matrix with one row per ranking and one column per item.
        exposure: One number per ranking, which gives an unlisted item's gradient when multiplied by
            minus its worth. It is 0 except for top-k rankings.
        worths: The worth of each item.
    """

    listed: Any
    exposure: Array
    worths: Array


class ByRanking(NamedTuple):
    """Holds the log-likelihood of each ranking.

    Attributes:
        values: Each ranking's unweighted log-likelihood.
        gradient: A function that takes a multiplier for each ranking's weight, and returns the
            gradient of the weighted sum.
    """

    values: Array
    gradient: Callable[[Array], Array]


class Likelihood:
    """Computes the weighted log-likelihood of some rankings, and its derivatives."""

    def __init__(self, rankings: Rankings) -> None:
        work = len(rankings) * float(rankings.n_items) ** 2
        if work <= SPELLED_OUT_WORK or rankings.lengths.min() == rankings.n_items:
            rankings = rankings.spelled_out()
        self.rankings = rankings
        self.blocks = list(blocks_of(rankings))

    def walk(self, worths: Array) -> Iterator[tuple[Block, Stages]]:
        """Yield each block with its stages, for worths that come from `worths_of`."""
        for block in self.blocks:
            yield block, block.stages(worths)

    def __call__(self, scores: Array, shares: Array | None = None) -> Evaluation:
        """Return the log-likelihood and its gradient.

        Args:
            scores: One score per item. For a mixture, there is one column per component.
            shares: For a mixture, how each ranking's weight is split, with one row per ranking and
                one column per component.
        """
        worths = worths_of(scores)
        total = 0.0
        slopes = np.zeros(scores.shape)
        for block, stages in self.walk(worths):
            weights = block.weights
            if shares is not None:
                weights = weights[:, None] * shares[block.rows]
            total += float(np.vdot(weights, stages.log_likelihoods()))
            slopes += block.gradient(stages, worths, weights)
        return Evaluation(total, slopes)

    def value(self, scores: Array) -> float:
        """Return only the log-likelihood."""
        walked = self.walk(worths_of(scores))
        return float(sum(block.weights @ stages.log_likelihoods() for block, stages in walked))

    def slopes(self, scores: Array) -> Array:
        """Return only the gradient, which is faster than also computing the value."""
        worths = worths_of(scores)
        total = np.zeros(len(scores))
        for block in self.blocks:
            total += block.slopes(worths)
        return total

    def per_ranking(self, scores: Array) -> Array:
        """Return each ranking's unweighted log-likelihood, with a column per column of `scores`."""
        values = np.zeros((len(self.rankings), *scores.shape[1:]))
        for block, stages in self.walk(worths_of(scores)):
            values[block.rows] += block.portion * stages.log_likelihoods()
        return values

    def by_ranking(self, scores: Array) -> ByRanking:
        """Return each ranking's log-likelihood, and a function for a reweighted gradient.

        Use this when the weights depend on those log-likelihoods. The stages are computed only
        once.
        """
        worths = worths_of(scores)
        walked = list(self.walk(worths))
        values = np.zeros(len(self.rankings))
        for block, stages in walked:
            values[block.rows] += block.portion * stages.log_likelihoods()

        def gradient(shares: Array) -> Array:
            slopes = np.zeros(len(scores))
            for block, stages in walked:
                slopes += block.gradient(stages, worths, block.weights * shares[block.rows])
            return slopes

        return ByRanking(values, gradient)

    def gradients(self, scores: Array) -> RankingGradients:
        """Return the gradient of each ranking's log-likelihood."""
        worths = worths_of(scores)
        exposure = np.zeros(len(self.rankings))
        values, rows, columns = [], [], []
        for block, stages in self.walk(worths):
            parts = block.gradient_parts(stages)
            values.append(block.portion * parts.listed.ravel())
            rows.append(np.tile(block.rows.astype(np.int32), len(block.items)))
            columns.append(block.items.ravel().astype(np.int32))
            if parts.exposure is not None:
                exposure[block.rows] = parts.exposure
        cells = (np.concatenate(rows), np.concatenate(columns))
        shape = (len(self.rankings), len(worths))
        listed = sparse.csr_array((np.concatenate(values), cells), shape=shape)
        listed.resize(self.rankings.shape)  # drops the padding
        return RankingGradients(listed, exposure, worths[:-1])

    def information(self, scores: Array, factors: Array | None = None) -> Array:
        """Return minus the Hessian, an item-by-item matrix. `factors` multiply the weights."""
        worths = worths_of(scores)
        size = len(worths)
        total = np.zeros((size, size))
        absent = _AbsentItems(worths[:-1])
        for block, stages in self.walk(worths):
            weights = block.weights if factors is None else block.weights * factors[block.rows]
            listed = absent.listed_part(block, stages, weights)
            listed *= weights[:, None, None]
            items = block.items.T
            cells = items[:, :, None] * size + items[:, None, :]
            np.add.at(total.ravel(), cells.ravel(), listed.ravel())
        return np.asarray(total[:-1, :-1] + absent.information())


class PairLikelihood:
    """Computes the same likelihood for paired comparisons, from `counts[a, b]`, a's wins over b."""

    def __init__(self, counts: Array) -> None:
        meetings = counts + counts.T
        cells = np.flatnonzero(np.triu(meetings > 0))
        items = np.column_stack(np.divmod(cells, len(counts))).ravel()
        csr_arrays = (np.ones(len(items)), items, np.arange(0, len(items) + 1, 2))
        # This has one row per pair that met, with a 1 in the columns of its two items.
        self.members = sparse.csr_array(csr_arrays, shape=(len(cells), len(counts)))
        self.pairs_of = self.members.T
        self.meetings = meetings.take(cells)
        self.wins = counts.sum(axis=1)

    def __call__(self, scores: Array) -> Evaluation:
        return Evaluation(self.value(scores), self.slopes(scores))

    def value(self, scores: Array) -> float:
        worths = worths_of(scores)[:-1]
        return float(self.wins @ np.log(worths) - self.meetings @ np.log(self.members @ worths))

    def slopes(self, scores: Array) -> Array:
        worths = worths_of(scores)[:-1]
        exposure = self.pairs_of @ (self.meetings / (self.members @ worths))
        return np.asarray(self.wins - worths * exposure)


class _AbsentItems:
    """Accumulates the information matrix of top-k rankings without visiting each absent item.

    The information is computed as if no chosen item ever left the choice, and is then corrected.
    The first part is the same matrix for every ranking, up to a factor, and the correction involves
    only listed items. So the cost does not grow with rankings × items².
    """

    def __init__(self, worths: Array) -> None:
        self.worths = worths
        self.exposure = 0.0
        self.reach = 0.0
        self.chosen_correction = np.zeros(len(worths))

    def listed_part(self, block: Block, stages: Stages, weights: Array) -> Array:
        """Return the block's information among its listed places, and accumulate the rest."""
        if not block.top_k:
            return stages.information()
        reach = stages.reach()
        reach_after = reach[-1] - reach
        self.exposure += stages.exposure[-1] @ weights
        self.reach += reach[-1] @ weights
        self.chosen_correction += block.by_item(stages.worths * reach_after * weights)
        place = np.arange(len(reach))
        worths = stages.worths.T
        pair_correction: Array = reach_after.T[:, np.maximum.outer(place, place)]
        pair_correction *= -worths[:, :, None] * worths[:, None, :]
        pair_correction[:, place, place] -= worths * (stages.exposure[-1] - stages.exposure).T
        return pair_correction

    def information(self) -> Array | float:
        if not self.exposure:
            return 0.0
        mixed = np.outer(self.chosen_correction - self.reach / 2 * self.worths, self.worths)
        return np.asarray(np.diag(self.exposure * self.worths) + mixed + mixed.T)
