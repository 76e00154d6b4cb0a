"""This module compares our ordering methods on SUSHI with a plain refit, choix and LightGBM."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.experiments.learner import Learner
from rankwright.experiments.trial import Timed
from rankwright.fitting.design import is_quantity
from rankwright.fitting.likelihood import Likelihood
from rankwright.ordering.base import OrderingMethod
from rankwright.ordering.cohen import CohenClassification
from rankwright.ordering.plackett_luce import PlackettLuce
from rankwright.ordering.thurstone import ThurstoneRegression
from rankwright.papers.kamishima2007.sushi_experiment import (
    PAPER_ATTRIBUTES,
    PROTOCOLS,
    rho_by_case,
    sushi_problem,
)
from rankwright.papers.sushi import Sushi
from rankwright.rankings.data import Rankings, order_by
from rankwright.rankings.distances import rho_of_shared
from rankwright_validation.benchmark.peers import Peers
from rankwright_validation.benchmark.timing import BenchmarkRow, benchmark_row, best_of, timed


def against_refit(sushi: Sushi, seed: int) -> Iterator[BenchmarkRow]:
    """Time fast leave-one-out against refitting for all 5,000 orders. Both must agree exactly."""
    orders = sushi.orders_b
    items = sushi.items[PAPER_ATTRIBUTES]
    rankings = Rankings.from_order_array(orders, tuple(items.index))
    sets = stream(seed, "shuffle").permuted(orders, axis=1)
    for name, method in (("CC", CohenClassification()), ("TR", ThurstoneRegression("codes"))):
        (fast,) = best_of(partial(timed, partial(method.leave_one_out, rankings, items, sets)))
        plain = timed(partial(OrderingMethod.leave_one_out, method, rankings, items, sets))
        if not np.array_equal(fast.answer, plain.answer):
            raise AssertionError(f"{name}'s fast leave-one-out differs from a plain refit")
        rho = rho_of_shared(orders.argsort(axis=1), fast.answer.argsort(axis=1)).mean()
        job = f"{name} leave-one-out, SUSHI B"
        yield benchmark_row(
            job, "plain refit", "mean ρ", Timed(rho, fast.seconds), Timed(rho, plain.seconds)
        )


def against_choix(sushi: Sushi, peers: Peers) -> Iterator[BenchmarkRow]:
    """Time the Plackett-Luce fit of both sets. Our likelihood judges each side's scores."""
    for name, orders in (("A", sushi.orders_a), ("B", sushi.orders_b)):
        n_items = int(orders.max()) + 1
        attempts = [partial(timed, partial(fitted_scores, orders, n_items))]
        if "choix" in peers.versions:
            attempts.append(partial(peers.ask, "choix", {"orders": orders}, n_items=n_items))
        likelihood = Likelihood(Rankings.from_order_array(orders, range(n_items)))
        sides = [Timed(likelihood(scores).value, seconds) for scores, seconds in best_of(*attempts)]
        yield benchmark_row(f"Plackett-Luce fit, SUSHI {name}", "choix", "log-likelihood", *sides)


def fitted_scores(orders: Array, n_items: int) -> Array:
    rankings = Rankings.from_order_array(orders, range(n_items))
    return np.asarray(PlackettLuce().fit(rankings).scores_)


class _LightGBM(OrderingMethod):
    """Wraps LightGBM's ranker in our interface, so that it gets the same folds."""

    def __init__(self, peers: Peers, every_item: pd.DataFrame) -> None:
        self.peers = peers
        self.every_item = every_item
        self.seconds = 0.0

    def _fit(self, rankings: Rankings, table: pd.DataFrame) -> None:
        useful = rankings.take(rankings.informative)
        arrays = {
            "features": table.to_numpy(float)[useful.listed],
            "relevance": useful.lengths[useful.owners] - useful.places,
            "lengths": useful.lengths,
            "asked": self.every_item.to_numpy(float),
        }
        categorical = [index for index, name in enumerate(table) if not is_quantity(table[name])]
        scores, seconds = self.peers.ask("lightgbm", arrays, categorical=categorical)
        self.scores_ = pd.Series(scores, self.every_item.index)
        self.seconds += seconds

    def _arrange(self, items: pd.DataFrame, sets: Array) -> Array:
        return order_by(self.scores_[items.index].to_numpy()[sets])


def against_lightgbm(sushi: Sushi, peers: Peers, seed: int) -> Iterator[BenchmarkRow]:
    """Compare `PlackettLuce` with LightGBM's ranker, on the same attributes and protocols."""
    problem = sushi_problem(sushi, "all")

    def evaluate(method: OrderingMethod, protocol: str) -> Array:
        return rho_by_case(Learner(lambda *_: method), problem, seed, PROTOCOLS[protocol])

    for protocol in ("10-fold", "unseen-items"):
        rho, seconds = timed(partial(evaluate, PlackettLuce(), protocol))
        theirs = None
        if "lightgbm" in peers.versions:
            ranker = _LightGBM(peers, problem.items)
            their_rho = evaluate(ranker, protocol)
            theirs = Timed(their_rho.mean(), ranker.seconds)
        job = f"PlackettLuce {protocol}, SUSHI B"
        yield benchmark_row(job, "LightGBM", "mean ρ", Timed(rho.mean(), seconds), theirs)
