from dataclasses import replace
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest

from rankwright.experiments.label_data import Folded, LabelData
from rankwright.experiments.methods import RankerEntry
from rankwright.experiments.order_protocols import PROTOCOLS
from rankwright.label_ranking.clustering.one_rank import OneRank
from rankwright.ordering.base import OrderingMethod
from rankwright.papers.grbovic2012 import protocol as cross_validation
from rankwright.papers.grbovic2012.protocol import RankerRun
from rankwright.registry import LABEL_RANKING


class SpyRanker(OneRank):
    fits: ClassVar[list] = []

    def fit(self, X, y):
        self.fits.append((X, y, super().fit(X, y).scaler_.mean))
        return self


def test_no_test_row_reaches_training_or_scaling(monkeypatch):
    monkeypatch.setattr(cross_validation, "build", lambda *_, **__: SpyRanker())
    rows = np.arange(53)
    ranks = np.random.default_rng(0).random((53, 5)).argsort(axis=1) + 1
    folded = Folded.draw("made up", LabelData(rows[:, None], ranks), [0.3], n_folds=5, seed=1)
    folds = folded.folds
    partial = folded.partial[0.3]
    run = RankerRun("made up", folded, "spy", RankerEntry("unused:Spy"), offered={}, seed=1)
    assert len(run.losses(folded.splits())) == len(SpyRanker.fits) == 5
    assert np.isnan(partial).any()
    assert np.ptp(np.bincount(folds)) == 1
    for fold, (features, seen, centre) in enumerate(SpyRanker.fits):
        assert features.ravel().tolist() == rows[folds != fold].tolist()
        assert np.array_equal(seen, partial[folds != fold], equal_nan=True)
        assert centre == pytest.approx(rows[folds != fold].mean())


@pytest.mark.parametrize("name", [n for n, entry in LABEL_RANKING.items() if entry.shares_fit])
def test_sharing_a_fit_between_tasks_changes_no_loss(name):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(200, 2))
    ranks = (features @ rng.normal(size=(2, 4))).argsort(axis=1).argsort(axis=1) + 1
    folded = Folded.draw("made up", LabelData(features, ranks), [0.3], n_folds=2, seed=1)
    shared = RankerRun("made up", folded, name, LABEL_RANKING[name], {"n_clusters": 3}, seed=1)
    apart = replace(shared, entry=replace(shared.entry, shares_fit=False))
    first = folded.splits()[:1]
    assert [line.loss for line in shared.losses(first)] == [
        line.loss for line in apart.losses(first)
    ]


class Indifferent(OrderingMethod):
    """Leaves every set as it was given, and notes what it is asked about that it trained on."""

    seen_items = seen_orders = 0

    def _fit(self, rankings, table):
        self.items = set(table.index)
        self.orders = {frozenset(rankings.order(row)) for row in range(len(rankings))}

    def _arrange(self, items, sets):
        names = items.index.to_numpy()[sets]
        self.seen_items += len(self.items & set(names.ravel()))
        self.seen_orders += len(self.orders & set(map(frozenset, names)))
        return np.indices(sets.shape)[1]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_ordering_protocols_leak_neither_the_order_nor_unseen_items(protocol):
    orders = np.random.default_rng(0).random((100, 60)).argsort(axis=1)[:, :10]
    method = Indifferent()
    rho = PROTOCOLS[protocol](method, orders, pd.DataFrame({"a": range(60)}), 1)
    assert abs(rho.mean()) < 0.1
    assert method.seen_orders == 0
    assert (method.seen_items == 0) == (protocol == "unseen-items")
