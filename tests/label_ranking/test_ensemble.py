"""These tests check the ensemble's members against plain versions, and its use of weights."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from sklearn.linear_model import Ridge as PlainRidge

from rankwright import RankingEnsemble, Rankings
from rankwright.label_ranking.ensemble import adapted_neighbours, ridge
from rankwright.label_ranking.ensemble import logistic as utilities
from rankwright.label_ranking.ensemble.adapted_neighbours import AdaptedNeighbours, LeftOutError
from rankwright.label_ranking.ensemble.blend import EnsembleRows, Targets
from rankwright.label_ranking.ensemble.forest import NODE_SIZES, Forest
from rankwright.label_ranking.trees import growing as trees
from rankwright.rankings.pairs import pair_signs


def test_the_ridges_left_out_predictions_equal_weighted_refits(monkeypatch):
    monkeypatch.setattr(ridge, "PENALTIES", [3.0])
    rng = np.random.default_rng(0)
    features, targets = rng.normal(size=(25, 3)), rng.normal(size=(25, 2))
    weights = rng.uniform(0.2, 3, 25)
    refits = [
        PlainRidge(3.0).fit(features[kept], targets[kept], weights[kept]).predict(features[~kept])
        for kept in ~np.eye(25, dtype=bool)
    ]
    left_out = ridge.Ridge(features, targets, EnsembleRows(weights, np.arange(5, 25)), rng).left_out
    assert left_out == pytest.approx(np.concatenate(refits)[5:], abs=1e-5)


def test_logistic_utilities_against_a_general_optimiser(monkeypatch):
    monkeypatch.setattr(utilities, "PENALTIES", [5.0])
    monkeypatch.setattr(utilities, "TOLERANCE", 1e-12)
    rng = np.random.default_rng(0)
    features = rng.normal(size=(60, 2))
    signs = pair_signs(features @ rng.normal(size=(2, 3)) + rng.normal(size=(60, 3)))
    known = rng.random(signs.shape) < 0.8
    weights = rng.uniform(0.5, 2, 60)
    basis = np.column_stack([features, np.full(60, utilities.CONSTANT)])

    def gaps(slopes):
        by_label = basis @ slopes.reshape(3, 3)
        return by_label[:, [0, 0, 1]] - by_label[:, [1, 2, 2]]

    def expected_signs(row_weights):
        def objective(slopes):
            losses = np.logaddexp(0, -2 * signs * gaps(slopes)) * known
            return row_weights @ losses.sum(axis=1) + 2.5 * slopes @ slopes

        return np.tanh(gaps(minimize(objective, np.zeros(9)).x))

    rows = EnsembleRows(weights, np.arange(60))
    fit = utilities.LogisticUtilities(features, Targets(signs * known, known), rows, 3, degree=1)
    whole = expected_signs(weights)
    assert fit.predict(features) == pytest.approx(whole, abs=1e-4)
    refits = np.array([expected_signs(weights * (np.arange(60) != row))[row] for row in range(10)])
    assert np.abs(fit.left_out[:10] - refits).sum() < 0.1 * np.abs(whole[:10] - refits).sum()


def path_of(tree, point):
    nodes = [0]
    while tree.feature[node := nodes[-1]] != trees.LEAF:
        nodes.append(tree.left[node] + (point[tree.feature[node]] > tree.threshold[node]))
    return nodes


def test_a_forests_means_equal_those_along_its_paths():
    rng = np.random.default_rng(0)
    points, targets = rng.normal(size=(2, 300, 3)).astype(np.float32)
    weights = rng.uniform(0.2, 3, 300)
    forest = Forest(points, targets, targets, EnsembleRows(weights, np.arange(300)), 1, rng)
    (tree,) = forest.trees
    members = {}
    for row in tree.rows:
        for node in path_of(tree, points[row]):
            members.setdefault(node, []).append(row)
    unseen = np.setdiff1d(np.arange(300), tree.rows)
    predictions = zip(NODE_SIZES, forest.predict(points), forest.left_out, strict=True)
    for size, means, left_out in predictions:
        for row in unseen:
            along = [members[node] for node in path_of(tree, points[row])]
            rows = [rows for rows in along if len(rows) >= size][-1]
            expected = np.average(targets[rows], axis=0, weights=weights[rows])
            assert means[row] == pytest.approx(expected, abs=1e-4)
        assert (left_out[unseen] == means[unseen]).all()
        assert not left_out[tree.rows].any()


def test_the_forest_finds_the_feature_that_matters():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(500, 5))
    targets = np.sign(points[:, [3]])
    forest = Forest(points, targets, targets, EnsembleRows(np.ones(500), np.arange(500)), 10, rng)
    assert forest.importances()[3] > 0.9


def test_the_gradient_of_the_neighbours_error_equals_finite_differences():
    rng = np.random.default_rng(0)
    points, guide = rng.normal(size=(2, 40, 3))
    asked = np.arange(25)
    neighbours = rng.integers(25, 40, size=(25, 8))
    error = LeftOutError(points, guide, rng.uniform(0.2, 3, 40), asked, neighbours)
    at = rng.normal(size=3)
    assert error(at)[1] == pytest.approx(approx_fprime(at, lambda t: error(t)[0]), abs=1e-4)


def neighbours_of(points, targets, weights):
    rows = EnsembleRows(weights, np.arange(len(points)))
    scales = np.ones(points.shape[1])
    return AdaptedNeighbours(points, scales, targets, targets, rows, np.random.default_rng(0))


def test_the_neighbours_means_equal_those_of_a_full_search(monkeypatch):
    monkeypatch.setattr(adapted_neighbours, "SLACK", 0.0)
    rng = np.random.default_rng(0)
    points, targets = rng.normal(size=(2, 80, 3))
    weights = rng.uniform(0.2, 3, 80)
    fit = neighbours_of(points, targets, weights)

    def mean_near(point, among):
        squares = (((points[among] - point) * fit.scales) ** 2).sum(axis=1)
        nearest = np.argsort(squares)[: adapted_neighbours.N_NEIGHBOURS]
        relative = squares[nearest] / squares[nearest].mean()
        votes = weights[among][nearest] / (adapted_neighbours.SOFTENING + relative) ** 2
        return np.average(targets[among][nearest], axis=0, weights=votes)

    new = rng.normal(size=(10, 3))
    everyone = np.ones(80, dtype=bool)
    by_all = [mean_near(point, everyone) for point in new]
    by_others = [mean_near(points[row], np.arange(80) != row) for row in range(80)]
    assert fit.predict(new) == pytest.approx(np.array(by_all), abs=1e-5)
    assert fit.left_out == pytest.approx(np.array(by_others), abs=1e-5)


@pytest.mark.parametrize("n_rows", [1, 2, 20, 50])
def test_a_row_among_equal_rows_is_not_its_own_neighbour(n_rows):
    left_out = neighbours_of(np.zeros((n_rows, 2)), np.eye(n_rows), np.ones(n_rows)).left_out
    assert not left_out.diagonal().any()
    assert left_out.sum(axis=1) == pytest.approx(1 if n_rows > 1 else 0)


def test_the_neighbours_stretch_the_features_that_hold_a_fine_pattern():
    points, new = np.random.default_rng(0).random((2, 2000, 5))

    def squares_of_a_board(points):
        return np.sign(np.sin(6 * np.pi * points[:, [1]]) * np.sin(6 * np.pi * points[:, [3]]))

    fit = neighbours_of(points, squares_of_a_board(points), np.ones(2000))
    assert np.mean(np.sign(fit.predict(new)) == squares_of_a_board(new)) > 0.85


@pytest.mark.parametrize("kind", ["frequency", "sampling"])
def test_a_weighty_minority_outvotes_the_majority(kind):
    rng = np.random.default_rng(0)
    features, new = rng.normal(size=(2, 1000, 2))
    minority = np.arange(1000) % 4 == 0

    def usual(points):
        return np.where(points[:, :1] > 0, [1, 2, 3], [3, 2, 1])

    ranks = np.where(minority[:, None], 4 - usual(features), usual(features))
    weighted = Rankings.from_ranks(ranks, weights=np.where(minority, 20, 1), weight_kind=kind)
    assert RankingEnsemble(20, 0).fit(features, ranks).score(new, usual(new)) > 0.8
    assert RankingEnsemble(20, 0).fit(features, weighted).score(new, usual(new)) < -0.8
