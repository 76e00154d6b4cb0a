"""These tests run on every registered label ranker. None of them names a particular method."""

import numpy as np
import pytest
from sklearn.base import clone

from rankwright import Rankings, RankwrightError
from rankwright.experiments.methods import build
from rankwright.experiments.missing_labels import delete_labels
from rankwright.rankings.distances import kendall_loss
from rankwright.registry import FURTHER_LABEL_RANKING, LABEL_RANKING

RANKERS = LABEL_RANKING | FURTHER_LABEL_RANKING
# Neither permutation is its own inverse, so confusing ranks with an order would fail the tests.
LEFT, RIGHT = np.array([2.0, 3, 4, 1]), np.array([4.0, 1, 2, 3])


def two_camps(n_rows, seed=0):
    rng = np.random.default_rng(seed)
    side = rng.random(n_rows) < 0.5
    features = rng.normal(size=(n_rows, 2)) + np.where(side, -4, 4)[:, None]
    return features, np.where(side[:, None], LEFT, RIGHT)


@pytest.fixture(params=RANKERS)
def ranker(request):
    return build(RANKERS[request.param], random_state=0, n_estimators=10, n_clusters=4)


def assert_complete(ranks):
    assert (np.sort(ranks, axis=1) == np.arange(1, ranks.shape[1] + 1)).all()


@pytest.mark.parametrize(("missing", "most_loss"), [(0.0, 0.01), (0.3, 0.2)])
def test_two_camps_are_learnt(ranker, missing, most_loss):
    features, ranks = two_camps(300)
    if not ranker.uses_features:
        ranks[:] = LEFT
    training = delete_labels(ranks[:200], missing, np.random.default_rng(1))
    predicted = ranker.fit(features[:200], training).predict(features[200:])
    assert kendall_loss(ranks[200:], predicted) <= most_loss


def test_a_ranker_says_truly_whether_it_uses_the_features(ranker):
    features, ranks = two_camps(60)
    predicted = ranker.fit(features, ranks).predict(features)
    assert (predicted != predicted[0]).any() == ranker.uses_features


def test_the_scale_of_sampling_weights_does_not_matter(ranker):
    features, _ = two_camps(40)
    rng = np.random.default_rng(2)
    ranks = rng.random((40, 4)).argsort(axis=1) + 1
    weights = rng.uniform(0.3, 3, 40)

    def predicted(scale):
        rankings = Rankings.from_ranks(ranks, weights=scale * weights, weight_kind="sampling")
        return ranker.fit(features, rankings).predict(features)

    np.testing.assert_array_equal(predicted(1e-4), predicted(1e4))


@pytest.mark.parametrize(
    "oddity", ["label never seen", "constant feature", "two distinct rows", "one row", "ties"]
)
def test_odd_training_data_give_complete_rankings(ranker, oddity):
    features, ranks = two_camps(30)
    if oddity == "label never seen":
        ranks[:, 2] = np.nan
    elif oddity == "constant feature":
        features[:, 1] = 7
    elif oddity == "two distinct rows":  # fewer than the four clusters asked for
        features = np.sign(features)
    elif oddity == "one row":
        features, ranks = features[:1], ranks[:1]
    else:
        ranks = np.minimum(ranks, 2)
    assert_complete(ranker.fit(features, ranks).predict(two_camps(9, seed=1)[0]))


def test_a_row_is_predicted_alike_in_any_company_and_by_a_clone(ranker):
    features, _ = two_camps(60)
    ranks = np.random.default_rng(2).random((60, 4)).argsort(axis=1) + 1
    asked = two_camps(12, seed=3)[0]
    together = ranker.fit(features, ranks).predict(asked)
    assert (ranker.predict(asked[:1]) == together[:1]).all()
    assert (clone(ranker).fit(features, ranks).predict(asked) == together).all()


def test_unusable_input_is_refused(ranker):
    features, ranks = two_camps(10)
    with pytest.raises(RankwrightError, match="No ranking"):
        ranker.fit(features, np.full_like(ranks, np.nan))
    with pytest.raises(RankwrightError, match="10 rows of features for 9"):
        ranker.fit(features, ranks[:9])
