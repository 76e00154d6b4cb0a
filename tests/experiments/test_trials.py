"""These tests check what data a method is given, and how it is scored."""

import random
from collections import namedtuple
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from scipy.stats import kendalltau

from rankwright import PlackettLuce, Rankings, RankwrightError, experiment
from rankwright.experiments.fold_maker import FoldMaker
from rankwright.experiments.labels import LabelProblem
from rankwright.experiments.orders import OrderingProblem
from rankwright.experiments.protocol import Protocol
from rankwright.experiments.run import FoldScores
from rankwright.registry import FURTHER_LABEL_RANKING, LABEL_RANKING
from rankwright.studies import results
from rankwright.studies.design import Contender, SurveyFile
from rankwright.studies.sources import prepare
from rankwright.studies.storage import load_blocks, save_blocks

ScoresAndPredictions = namedtuple("ScoresAndPredictions", "scores predictions")
PROTOCOL = Protocol(repeats=2, folds=3, missing=(0.0, 0.4))


def labelled(n_rows=30):
    """Return a problem whose features are the row number, a column with gaps, and the ranks."""
    rng = np.random.default_rng(0)
    ranks = rng.random((n_rows, 4)).argsort(axis=1) + 1.0
    numbers = np.arange(n_rows)
    gaps = np.where(numbers % 5, numbers, np.nan)
    features = np.column_stack([numbers, gaps, ranks])
    return LabelProblem(features, ranks, np.array(list("abcd")), numbers, units=numbers)


def results_of(estimator, problem, protocol=PROTOCOL, **keys):
    fold_maker = FoldMaker("set", [problem], protocol, seed=1)
    contender = Contender("mine", "unused:Class", estimator=estimator, **keys)
    outcome, predictions = results.results_of(fold_maker, contender, fold_maker.steps())
    return ScoresAndPredictions([FoldScores(**line) for line in outcome.scores], predictions)


def spy(calls):
    @dataclass
    class Spy:
        direction: int = 1

        def fit(self, X, ranks):
            self.shown = X, ranks

        def predict(self, X):
            calls.append((*self.shown, X))
            return self.direction * X[:, 2:]

    return Spy


def test_a_grid_is_tuned_without_the_held_out_rows():
    calls = []
    scores, predictions = results_of(spy(calls), labelled(), grid={"direction": [-1, 1]})
    assert {(score.tau, score.loss, score.chosen) for score in scores} == {
        (1, 0, '{"direction": 1}')
    }
    fits_a_fold = 2 * PROTOCOL.inner_folds + 1
    for index, (_, fold) in enumerate(predictions.groupby(["missing", "repeat", "fold"])):
        *inner, last = calls[index * fits_a_fold : (index + 1) * fits_a_fold]
        seen = np.concatenate([last[0], *(rows for X, _, asked in inner for rows in (X, asked))])
        assert set(last[2][:, 0]) == set(fold["row"])
        assert set(seen[:, 0]).isdisjoint(fold["row"])


def test_gaps_are_filled_from_the_training_rows_and_only_they_lose_labels():
    calls = []
    results_of(spy(calls), labelled(90))
    for X, _, asked in calls:
        mean = X[X[:, 0] % 5 > 0, 1].mean()
        assert asked[asked[:, 0] % 5 == 0, 1] == pytest.approx(mean)
    assert not any(np.isnan(ranks).any() for _, ranks, _ in calls[:6])
    assert all(0.2 < np.isnan(ranks).mean() < 0.4 for _, ranks, _ in calls[6:])


def test_a_method_is_handed_ranks_that_skip_no_number():
    calls = []
    problem = labelled()
    problem.ranks[:] = [1, 1, 3, 4]
    results_of(spy(calls), problem)
    rows = np.concatenate([ranks for _, ranks, _ in calls])
    assert {tuple(np.unique(row[~np.isnan(row)])) for row in rows} == {(1,), (1, 2), (1, 2, 3)}


def test_scores_follow_from_the_saved_predictions_on_folds_that_methods_share():
    class Guess:
        def __init__(self, random_state):
            self.rng = np.random.default_rng(random_state)

        def fit(self, X, ranks): ...

        def predict(self, X):
            return self.rng.random((len(X), 4))

    problem = labelled()
    scores, predictions = results_of(Guess, problem)
    by_fold = predictions.groupby(["missing", "repeat", "fold"])
    for score, (_, fold) in zip(scores, by_fold, strict=True):
        rows = zip(problem.ranks[fold["row"]], fold.filter(like="rank_").to_numpy(), strict=True)
        assert score.tau == pytest.approx(np.mean([kendalltau(*both)[0] for both in rows]))
        assert score.loss == pytest.approx((1 - score.tau) / 2)
    other = results_of(spy([]), problem).predictions
    pd.testing.assert_frame_equal(predictions.iloc[:, :4], other.iloc[:, :4])
    first, second = predictions["row"].to_numpy()[:60].reshape(2, 30)
    assert sorted(first) == sorted(second) == list(range(30))
    assert (first != second).any()


class AsGiven:
    def fit(self, rankings, items): ...

    def order(self, items):
        return items.index


class ByPrice(AsGiven):
    def order(self, items):
        return items.sort_values("price").index


def test_an_ordering_method_learns_nothing_from_the_sequence_of_the_items():
    items = pd.DataFrame({"price": np.arange(12.0)}, index=list("abcdefghijkl"))
    rng = np.random.default_rng(0)
    orders = [sorted(rng.choice(items.index, rng.integers(2, 6), replace=False)) for _ in range(60)]
    people = np.arange(60) // 3
    rankings = Rankings.from_orders(orders, items=list(items.index), respondents=people)
    problem = OrderingProblem(rankings, items, np.arange(60))
    for method in (ByPrice, PlackettLuce):
        scores, predictions = results_of(method, problem)
        assert np.mean([score.tau for score in scores]) > 0.99
    by_person = predictions.groupby(["repeat", predictions["ranking"] // 3])
    assert (by_person["fold"].nunique() == 1).all()
    assert abs(np.mean([score.tau for score in results_of(AsGiven, problem).scores])) < 0.25


def test_a_survey_is_read_stored_and_ordered(root, tmp_path):
    files = (str(root / "data/example" / name) for name in ("survey.csv", "flavours.csv"))
    blocks, facts = prepare(SurveyFile("flavours", *files, {}), n_folds=3, seed=1)
    assert (facts.rows, facts.labels) == (240, 8)
    save_blocks(tmp_path / "data.npz", blocks)
    (stored,) = load_blocks(tmp_path / "data.npz", ordering=True)
    scores, _ = results_of(PlackettLuce, stored, Protocol(1, 3))
    assert min(score.tau for score in scores) > 0.1


def test_every_fit_gets_options_of_its_own_and_the_same_global_draws():
    class Careless:
        def __init__(self, settings):
            self.direction = settings.pop("direction", 1)

        def fit(self, X, ranks): ...

        def predict(self, X):
            noise = np.random.random((len(X), 4))  # noqa: NPY002
            return self.direction * X[:, 2:] + noise * random.uniform(1, 3)

    first, second = (
        results_of(Careless, labelled(), options={"settings": {"direction": -1}}) for _ in range(2)
    )
    assert max(score.tau for score in first.scores) < 0
    pd.testing.assert_frame_equal(first.predictions, second.predictions)


def test_deleting_every_pair_is_not_blamed_on_the_method():
    with pytest.raises(RankwrightError, match="Is `missing` too high"):
        results_of(spy([]), labelled(4), Protocol(1, 2, missing=(0.9,)))


@pytest.mark.parametrize("name", LABEL_RANKING | FURTHER_LABEL_RANKING)
def test_every_method_learns_from_rankings_with_ties(name):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(120, 2))
    # Whole-number ratings, so that most rows have a tie and some are all tied.
    ratings = np.round(features @ [[1, 0.5, -0.5, -1], [0, 1, 0, -1]])
    ranks = pd.DataFrame(ratings).rank(axis=1, method="min").to_numpy()
    data = {"tied": (features, ranks)}
    scores = experiment(data, [name], repeats=1, folds=2, missing=[0, 0.3]).scores
    assert scores["tau"].min() > (-0.3 if name == "1-Rank" else 0.3)
