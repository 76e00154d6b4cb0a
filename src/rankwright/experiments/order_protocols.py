"""Spearman's ρ of an ordering method on orders that it has not seen.

`orders` is always order × place, and holds row numbers of the table `items`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from rankwright.arrays import Array, stream
from rankwright.experiments.orders import OrderingProblem, on_unseen_items
from rankwright.experiments.splits import Fold, Split, every_fold
from rankwright.experiments.trial import Trial, cross_validate
from rankwright.lazy import pd
from rankwright.ordering.base import OrderingMethod
from rankwright.rankings.data import Rankings
from rankwright.rankings.distances import spearman_rho
from rankwright.rankings.folds import assign_folds

N_FOLDS = 10
N_SPLITS = 20


def estimated_ranks(truth: Array, estimated: Array) -> Array:
    """The place that each estimated order gives to the first, second, ... item of the true one."""
    same_item = truth[:, :, None] == estimated[:, None, :]
    ranks: Array = same_item.argmax(axis=2) + 1
    return ranks


def rho_of(ranks: Array) -> Array:
    """ρ for each row of `estimated_ranks`."""
    return spearman_rho(ranks, np.arange(ranks.shape[1]))


def shuffled(orders: Array, seed: int) -> Array:
    """Items that a method cannot tell apart keep their given order, which must not be the truth."""
    return stream(seed, "shuffle").permuted(orders, axis=1)


def _problem(orders: Array, items: pd.DataFrame) -> OrderingProblem:
    rankings = Rankings.from_order_array(orders, tuple(items.index))
    return OrderingProblem(rankings, items, np.arange(len(orders)))


def leave_one_out(method: OrderingMethod, orders: Array, items: pd.DataFrame, seed: int) -> Array:
    """ρ for each order, by the method trained on all the others."""
    problem = _problem(orders, items)
    ranks = problem.leave_one_out(method, problem, stream(seed, "shuffle"))
    assert ranks is not None
    return rho_of(ranks)


def ten_fold(method: OrderingMethod, orders: Array, items: pd.DataFrame, seed: int) -> Array:
    """ρ for each order, by the method trained on the other nine folds."""
    fold_of = assign_folds(len(orders), N_FOLDS, stream(seed, "folds"))
    rho = np.empty(len(orders))
    for trial in _trials(method, every_fold(fold_of, _problem(orders, items)), seed):
        rho[trial.fold.held_out.numbers] = rho_of(trial.predicted.reshape(-1, orders.shape[1]))
    return rho


def unseen_items(method: OrderingMethod, orders: Array, items: pd.DataFrame, seed: int) -> Array:
    """Mean ρ for each split: half the people on half the items, tested on the other two halves."""
    problem = _problem(orders, items)
    folds = []
    for repeat in range(N_SPLITS):
        dealing = stream(seed, "unseen-items", repeat)
        folds += on_unseen_items(Split(repeat=repeat), problem, problem, dealing)
    trials = _trials(method, folds, seed)
    return np.array([trial.fold.held_out.tally(trial.predicted).rho for trial in trials])


def _trials(
    method: OrderingMethod, folds: Iterable[Fold[OrderingProblem]], seed: int
) -> Iterator[Trial[None, OrderingProblem]]:
    rng = stream(seed, "shuffle")

    def ranks(fold: Fold[OrderingProblem]) -> Array:
        return fold.training.fit_predict(method, fold.held_out, rng)

    return cross_validate({None: ranks}, folds)


PROTOCOLS: dict[str, Callable[[OrderingMethod, Array, pd.DataFrame, int], Array]] = {
    "leave-one-out": leave_one_out,
    "10-fold": ten_fold,
    "unseen-items": unseen_items,
}
