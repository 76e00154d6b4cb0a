"""These tests check the further baselines against scikit-learn, and RankTree against its rules."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeRegressor

from rankwright import RankTree
from rankwright.experiments.missing_labels import delete_labels
from rankwright.label_ranking.linear.pairwise_comparison import PairwiseComparison
from rankwright.label_ranking.trees import growing as trees
from rankwright.label_ranking.trees.random_forest import Bins, RandomForest
from rankwright.papers.grbovic2012.generator import CENTRAL_ORDERS, checker


@pytest.mark.parametrize("seed", range(5))
def test_a_tree_on_bins_is_scikit_learns_tree(seed):
    rng = np.random.default_rng(seed)
    features = rng.integers(0, 200, (400, 3)).astype(float)
    target = rng.normal(size=400) + np.sin(features[:, 0] / 20)
    weights = rng.uniform(0.2, 3, 400)
    columns = Bins(features).columns(features)
    weighted = trees.with_weights(target[:, None], weights)
    tree = trees.grow(columns, weighted, np.arange(400, dtype=np.uint32), 3, 20, True, rng)
    ours = np.zeros(400)
    trees.add_prediction(trees.compact_tree(tree, weighted), columns, ours)
    theirs = DecisionTreeRegressor(min_samples_split=20).fit(features, target, weights)
    assert ours == pytest.approx(theirs.predict(features), abs=1e-5)


def test_a_forest_on_bins_is_as_good_as_scikit_learns():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(1500, 4))
    target = np.sign(features[:, 0] * features[:, 1] + features[:, 2])
    bins = Bins(features[:700])
    columns = bins.columns(features)
    assert columns.max() == trees.N_BINS - 1
    weights = (np.arange(1500) < 700).astype(float)
    ours = RandomForest(columns, target, weights, 50, 2, 2, rng).predict(columns)
    theirs = RandomForestRegressor(50, max_features=2, random_state=0)
    theirs.fit(features[:700], target[:700])
    errors = [np.mean((each - target)[700:] ** 2) for each in (ours, theirs.predict(features))]
    assert errors[0] == pytest.approx(errors[1], rel=0.1)


def test_pairwise_comparison_adds_up_each_labels_chances():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(80, 2))
    features = (features - features.mean(axis=0)) / features.std(axis=0)
    scores = features @ rng.normal(size=(2, 4)) + rng.normal(size=(80, 4))
    ranks = delete_labels(scores, 0.2, rng)
    votes = np.zeros((80, 4))
    for label, other in np.argwhere(~np.eye(4, dtype=bool)):
        known = ~np.isnan(ranks[:, label] + ranks[:, other])
        wins = ranks[known, label] < ranks[known, other]
        model = LogisticRegression(tol=1e-8).fit(features[known], wins)
        votes[:, label] += model.predict_proba(features)[:, 1]
    predicted = PairwiseComparison().fit(features, ranks).predict(features)
    assert (predicted.argsort() == (-votes).argsort()).all()


@pytest.mark.parametrize("missing", [0, 0.6])
def test_rank_tree_recovers_the_checker_boards_orders(missing):
    rng = np.random.default_rng(0)
    features, ranks = checker(rng)
    tree = RankTree(3, random_state=0).fit(features, delete_labels(ranks, missing, rng))
    assert sorted(tree.centres_.argsort().tolist()) == sorted(CENTRAL_ORDERS.tolist())


def test_rank_trees_rules_read_plainly():
    people = pd.DataFrame({"age": np.repeat([20, 30, 50, 60], 10), "visits": [1, 2, 8, 9, 9] * 8})
    camp = np.where(people["age"] < 40, 0, np.where(people["visits"] < 5, 1, 2))
    ranks = np.array([[1, 2, 3], [3, 2, 1], [3, 1, 2]])[camp]
    tree = RankTree(3, n_leaves=8).fit(people, pd.DataFrame(ranks, columns=["tea", "milk", "soda"]))
    assert tree.rules().splitlines() == [
        "if age <= 40:",
        "    cluster 0: tea > milk > soda",
        "elif visits <= 5:",
        "    cluster 2: soda > milk > tea",
        "else:",
        "    cluster 1: milk > soda > tea",
    ]


def test_following_the_rules_gives_each_training_rows_cluster():
    features, ranks = checker(np.random.default_rng(0))
    features = features[::10] * [1000, 0.001] + [-2000, 5]
    tree = RankTree(3, n_leaves=30, random_state=0).fit(features, ranks[::10])
    program = compile(re.sub(r"cluster (\d):.*", r"cluster = \1", tree.rules()), "rules", "exec")
    for (x0, x1), cluster in zip(features, tree.predict_cluster(features), strict=True):
        names = {"x0": x0, "x1": x1}
        exec(program, names)
        assert names["cluster"] == cluster
