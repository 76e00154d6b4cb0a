"""These tests check matching by name, and that scikit-learn takes every form of y."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from rankwright import PrototypeMixture, Rankings, RankwrightError
from rankwright.label_ranking.clustering.one_rank import OneRank
from rankwright.label_ranking.neighbours.one_neighbour import NearestNeighbour

PEOPLE = [f"p{number}" for number in range(40)]
LABELS = ["tea", "milk", "soda", "beer"]
SHUFFLE = np.random.default_rng(1).permutation(40)


@pytest.fixture
def X():
    values = np.random.default_rng(0).normal(size=(40, 2)) * [1, 10] + [0, 50]
    return pd.DataFrame(values, PEOPLE, ["age", "visits"])


@pytest.fixture
def y():
    """Return random ranks, so that 1NN scores 1 only if everything is matched correctly."""
    return pd.DataFrame(np.random.default_rng(0).random((40, 4)).argsort() + 1, PEOPLE, LABELS)


def orders_of(ranks):
    return [list(row.sort_values().index) for _, row in ranks.iterrows()]


@pytest.mark.parametrize(
    "restated",
    [
        lambda y: y[LABELS[::-1]],
        lambda y: y[["soda", "tea"]],
        lambda y: y.iloc[SHUFFLE],
        lambda y: y.to_numpy(),
        lambda y: pd.DataFrame(y.to_numpy()),
        lambda y: y.astype("Int64").mask(y == 2),
        lambda y: Rankings.from_orders(orders_of(y)),
        lambda y: Rankings.from_orders(orders_of(y), respondents=PEOPLE)[SHUFFLE],
        lambda y: Rankings.from_orders([order[:2] for order in orders_of(y)], unranked="below"),
    ],
)
def test_the_same_rankings_in_another_form_score_the_same(X, y, restated):
    assert NearestNeighbour().fit(X, y).score(X, restated(y)) == 1


def test_numbers_and_their_text_are_the_same_name(X, y):
    X.index = y.index = pd.RangeIndex(1, 41)
    y.columns = [1, 2, 3, 4]
    as_text = y.rename(index=str, columns=str).iloc[SHUFFLE, ::-1]
    assert NearestNeighbour().fit(X, y).score(X, as_text) == 1


def test_fit_matches_rows_by_name_and_keeps_the_labels(X, y):
    model = NearestNeighbour().fit(X, y.iloc[SHUFFLE, ::-1])
    assert list(model.labels_) == LABELS[::-1]
    np.testing.assert_array_equal(model.predict(X), y[model.labels_])


@pytest.mark.parametrize("columns", [["age", "visits"], [0, 1]])
def test_features_are_matched_by_name(X, y, columns):
    X.columns = columns
    np.testing.assert_array_equal(NearestNeighbour().fit(X, y).predict(X.iloc[:, ::-1]), y)


def test_rows_without_common_names_go_by_position(X, y):
    numbered_from_one = Rankings.from_orders(orders_of(y), respondents=range(1, 41))
    X = X.reset_index(drop=True)
    assert NearestNeighbour().fit(X[5:], numbered_from_one[5:]).score(X[5:], y[5:]) == 1


def test_what_cannot_be_matched_is_refused(X, y):
    model = NearestNeighbour().fit(X, y)
    for fault, message in [
        (y.rename(columns={"tea": "chai"}), "not fitted to the label 'chai'"),
        (y.rename(columns={"tea": "milk"}), "repeats the label 'milk'"),
        (y.rename(index={"p3": "nobody"}), "y lacks 'p3'"),
        (y.to_numpy()[:, :3], "3 labels for a model of 4"),
        (y[:39], "40 rows of features for 39"),
        (y * np.nan, "No ranking"),
    ]:
        with pytest.raises(RankwrightError, match=message):
            model.score(X, fault)


def test_score_counts_a_ranking_by_its_weight():
    model = OneRank().fit([[0.0]], [[1, 2, 3]])
    # Three pairs are right with weight 3, and one pair is wrong with weight 1.
    rankings = Rankings.from_ranks([[1, 2, 3], [2, 1, None]], weights=[3, 1])
    assert model.score([[0.0], [0.0]], rankings) == pytest.approx(1 - 2 * 1 / 10)


@pytest.fixture(params=["array", "DataFrame", "Rankings", "top-k"])
def camps(request, X):
    """The young and the old rank differently, and each names its first three."""
    X["age"] += 8 * np.sign(X["age"])
    ranks = np.where(X[["age"]] > 0, [2, 3, np.nan, 1], [np.nan, 1, 2, 3])
    rankings = Rankings.from_ranks(ranks, items=LABELS)
    return {
        "array": ranks,
        "DataFrame": pd.DataFrame(ranks, PEOPLE, LABELS),
        "Rankings": rankings,
        "top-k": replace(rankings, unranked="below"),
    }[request.param]


def test_cross_validation_takes_every_form_of_y(X, camps):
    model = PrototypeMixture(2, n_prototypes=2, refine=False, random_state=0)
    folds = KFold(2, shuffle=True, random_state=0)
    age = X[["age"]]
    assert cross_val_score(model, age, camps, cv=folds, error_score="raise").tolist() == [1, 1]
    predicted = cross_val_predict(model, age, camps, cv=2)
    assert (predicted[:, 3] < predicted[:, 1]).tolist() == (X["age"] > 0).tolist()


def test_pipelines_and_grid_search_take_every_form_of_y(X, camps):
    pipeline = make_pipeline(MinMaxScaler(), PrototypeMixture(n_prototypes=2, random_state=0))
    grid = {"prototypemixture__n_clusters": [1, 2]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(X[["age"]], camps)
    assert search.best_params_ == {"prototypemixture__n_clusters": 2}
    assert search.score(X[["age"]], camps) == 1
