"""The Plackett-Luce log-likelihood of rankings, as a function of the items' scores (log-worths).

Ties, subsets and top-k rankings are all exact. A draw between two items is half a win each.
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

# Top-k sums by subtraction lose their digits when rankings are near unanimous. So while rankings ×
# items² is below this, the absent items are listed instead.
SPELLED_OUT_WORK = 5_000_000


class RankingGradients(NamedTuple):
    """Ranking r's unweighted gradient is `listed[r] − exposure[r] × worths`.

    `listed` is sparse, ranking × item. Only top-k rankings have an exposure.
    """

    listed: Any
    exposure: Array
    worths: Array


class ByRanking(NamedTuple):
    """Each ranking's unweighted log-likelihood, and the gradient if each counts by some share."""

    values: Array
    gradient: Callable[[Array], Array]


class Likelihood:
    def __init__(self, rankings: Rankings) -> None:
        work = len(rankings) * float(rankings.n_items) ** 2
        if work <= SPELLED_OUT_WORK or rankings.lengths.min() == rankings.n_items:
            rankings = rankings.spelled_out()
        self.rankings = rankings
        self.blocks = list(blocks_of(rankings))

    def walk(self, worths: Array) -> Iterator[tuple[Block, Stages]]:
        """Each block with its stages, under `worths_of` some scores."""
        for block in self.blocks:
            yield block, block.stages(worths)

    def __call__(self, scores: Array, shares: Array | None = None) -> Evaluation:
        """The value and gradient.

        Args:
            scores: For each item, or item × component.
            shares: With components, ranking × component: how each ranking's weight is split.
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

    def slopes(self, scores: Array) -> Array:
        """The gradient alone."""
        worths = worths_of(scores)
        total = np.zeros(len(scores))
        for block, stages in self.walk(worths):
            total += block.gradient(stages, worths, block.weights)
        return total

    def per_ranking(self, scores: Array) -> Array:
        """Each ranking's unweighted log-likelihood, under each column of scores if several."""
        values = np.zeros((len(self.rankings), *scores.shape[1:]))
        for block, stages in self.walk(worths_of(scores)):
            values[block.rows] += block.portion * stages.log_likelihoods()
        return values

    def by_ranking(self, scores: Array) -> ByRanking:
        """As `per_ranking`, for shares that depend on it. The stages are worked out only once."""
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
        """Each ranking's own gradient."""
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
        """Minus the Hessian, item × item. `factors` multiply the rankings' weights."""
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
    """The same for paired comparisons, from `counts[a, b]`, the wins of a over b."""

    def __init__(self, counts: Array) -> None:
        meetings = counts + counts.T
        cells = np.flatnonzero(np.triu(meetings > 0))
        items = np.column_stack(np.divmod(cells, len(counts))).ravel()
        parts = (np.ones(len(items)), items, np.arange(0, len(items) + 1, 2))
        self.members = sparse.csr_array(parts, shape=(len(cells), len(counts)))  # pair × item
        self.pairs_of = self.members.T
        self.meetings = meetings.take(cells)
        self.wins = counts.sum(axis=1)

    def __call__(self, scores: Array) -> Evaluation:
        worths = worths_of(scores)[:-1]
        value = self.wins @ np.log(worths) - self.meetings @ np.log(self.members @ worths)
        return Evaluation(float(value), self.slopes(scores))

    def slopes(self, scores: Array) -> Array:
        worths = worths_of(scores)[:-1]
        exposure = self.pairs_of @ (self.meetings / (self.members @ worths))
        return np.asarray(self.wins - worths * exposure)


class _AbsentItems:
    """The information of top-k rankings, as if no item ever left the choice, less a correction.

    The first part is the same matrix for all rankings but for a factor, and the correction touches
    only listed items. So the cost does not grow with rankings × items².
    """

    def __init__(self, worths: Array) -> None:
        self.worths = worths
        self.exposure = 0.0
        self.reach = 0.0
        self.gone = np.zeros(len(worths))

    def listed_part(self, block: Block, stages: Stages, weights: Array) -> Array:
        """A block's information among its listed places. The remainder is kept for later."""
        if not block.top_k:
            return stages.information()
        reach = stages.reach()
        reach_after = reach[-1] - reach
        self.exposure += stages.exposure[-1] @ weights
        self.reach += reach[-1] @ weights
        self.gone += block.by_item(stages.worths * reach_after * weights)
        place = np.arange(len(reach))
        worths = stages.worths.T
        both_gone: Array = reach_after.T[:, np.maximum.outer(place, place)]
        both_gone *= -worths[:, :, None] * worths[:, None, :]
        both_gone[:, place, place] -= worths * (stages.exposure[-1] - stages.exposure).T
        return both_gone

    def information(self) -> Array | float:
        if not self.exposure:
            return 0.0
        mixed = np.outer(self.gone - self.reach / 2 * self.worths, self.worths)
        return np.asarray(np.diag(self.exposure * self.worths) + mixed + mixed.T)
