"""These tests check the splits and noise for ordering items, and what a user's class can see."""

from collections import namedtuple

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

from rankwright import Rankings, RankwrightError, ThurstoneRegression, experiment
from rankwright.experiments.datasets import Request
from rankwright.experiments.fold_maker import FoldMaker
from rankwright.experiments.learner import Learner
from rankwright.experiments.methods import Method
from rankwright.experiments.orders import OrderingProblem
from rankwright.experiments.protocol import Protocol
from rankwright.experiments.run import FoldScores
from rankwright.ordering.base import OrderingMethod
from rankwright.papers.kamishima2007.datasets import example_sets, sushi_b
from rankwright.papers.kamishima2007.generator import generate_examples
from rankwright.papers.kamishima2007.grid import PAPER_GRID
from rankwright.papers.kamishima2007.protocol import left_out_run
from rankwright.studies import results
from rankwright.studies.design import Contender
from rankwright.studies.storage import load_blocks, save_blocks

ScoresAndPredictions = namedtuple("ScoresAndPredictions", "scores predictions")
SPLITS = ["folds", "unseen-items", "leave-one-out"]


def survey(n_people=40, noise=0.0):
    """Return a survey in which cheaper items are better. The table lists them in that order."""
    rng = np.random.default_rng(0)
    items = pd.DataFrame({"price": np.arange(30.0), "colour": rng.choice(list("rgb"), 30)})
    shown = rng.random((n_people, 30)).argsort(axis=1)[:, :8]
    turns = (shown + noise * rng.normal(size=shown.shape)).argsort(axis=1)
    rankings = Rankings.from_order_array(np.take_along_axis(shown, turns, 1), tuple(items.index))
    return OrderingProblem(rankings, items, np.arange(n_people))


def results_of(estimator, problem, split="folds", noise=None, steps=slice(None), **keys):
    protocol = Protocol(repeats=4, folds=3, split=split, noise=noise or {})
    fold_maker = FoldMaker(
        "set", problem if isinstance(problem, list) else [problem], protocol, seed=1
    )
    contender = Contender("mine", "unused:Class", estimator=estimator, **keys)
    outcome, predictions = results.results_of(fold_maker, contender, fold_maker.steps()[steps])
    return ScoresAndPredictions([FoldScores(**line) for line in outcome.scores], predictions)


def mean_rho(results):
    return np.mean([score.rho for score in results.scores])


def spy(calls):
    class Spy:
        def __init__(self, direction=-1):
            self.direction = direction

        def fit(self, rankings, items):
            self.shown = rankings, items

        def predict(self, items):
            calls.append((*self.shown, items))
            return self.direction * items["price"]

    return Spy


@pytest.mark.parametrize("split", SPLITS)
def test_rho_is_scipys_on_the_saved_predictions(split):
    scores, predictions = results_of(spy([]), survey(noise=8), split)
    for score, (_, fold) in zip(scores, predictions.groupby(["repeat", "fold"]), strict=True):
        rhos = [spearmanr(rows["given"], rows["rank"])[0] for _, rows in fold.groupby("ranking")]
        assert score.rho == pytest.approx(np.mean(rhos))


@pytest.mark.parametrize("split", SPLITS)
def test_a_class_that_reads_the_sequence_of_its_rows_learns_nothing(split):
    class Peeker:
        def fit(self, rankings, items): ...

        def predict(self, items):
            return -np.arange(len(items))

    assert mean_rho(results_of(spy([]), survey(), split)) == pytest.approx(1)
    assert abs(mean_rho(results_of(Peeker, survey(), split))) < 0.3


def test_unseen_items_stay_unseen_in_tuning_too():
    calls = []
    results = results_of(
        spy(calls), survey(200), "unseen-items", steps=slice(1), grid={"direction": [1, -1]}
    )
    *inner, (_, known, asked) = calls
    assert results.scores[0].chosen == '{"direction": -1}'
    assert len(known) == len(asked) == 15
    assert set(known.index).isdisjoint(asked.index)
    for _, inner_known, inner_asked in inner:
        assert set(inner_known.index) ^ set(inner_asked.index) == set(known.index)


def test_noise_touches_the_training_orders_alone_and_at_its_rate():
    calls = []
    noise = {"swap": [0, 0.1], "attribute": [0, 0.2]}
    scores, _ = results_of(spy(calls), survey(600), noise=noise, steps=slice(None, None, 12))
    assert [(score.noise, score.level) for score in scores] == [
        ("none", 0),
        ("swap", 0.1),
        ("attribute", 0.2),
    ]
    assert [score.rho for score in scores] == pytest.approx([1, 1, 1])
    clean, swapped, changed = (items.to_numpy()[given.listed] for given, items, _ in calls)
    prices = swapped[:, 0].reshape(-1, 8)
    assert (prices[:, :-1] > prices[:, 1:]).mean() == pytest.approx(0.1, abs=0.025)
    assert (changed != clean).mean(axis=0) == pytest.approx([0.2, 0.2], abs=0.025)


def test_a_methods_own_leave_one_out_is_that_of_the_plain_loop():
    class Plain:
        def fit(self, rankings, items):
            self.order = ThurstoneRegression().fit(rankings, items).order

    assert issubclass(ThurstoneRegression, OrderingMethod)
    problem = survey(20, noise=8)
    # Prices in few bins would tie items, whose sequence is then drawn differently.
    problem.items["price"] = problem.items.index.astype(str)
    quick, plain = (
        results_of(method, problem, "leave-one-out") for method in (ThurstoneRegression, Plain)
    )
    assert [score.rho for score in quick.scores] == pytest.approx(
        [score.rho for score in plain.scores]
    )


@pytest.mark.parametrize("answer", [[1.0], np.full(30, np.nan)], ids=["too few", "not finite"])
def test_scores_that_order_nothing_are_refused(answer):
    class Broken:
        def fit(self, rankings, items): ...

        def predict(self, items):
            return answer

    with pytest.raises(RankwrightError, match="a finite score for each row"):
        results_of(Broken, survey())


def test_the_example_sets_score_as_the_first_draw_of_the_replication():
    blocks = example_sets(Request("example-sets", "ranks", None, 1))
    assert sorted(number for block in blocks for number in block.parts) == list(range(810))
    ours = experiment(["example-sets"], ["CC"], split="leave-one-out").scores.set_index("repeat")
    learner = Learner.of(Method("rankwright.ordering.cohen:CohenClassification"))
    run = left_out_run(learner, generate_examples(1, PAPER_GRID, range(2)), seed=1)
    theirs = {line.repeat: line.rho for line in run.scores() if line.repeat < 810}
    assert ours["rho"].to_dict() == pytest.approx(theirs)


@pytest.mark.parametrize("split", SPLITS)
def test_an_outside_class_gets_each_example_set_by_itself(split):
    class Plain:
        def fit(self, rankings, items):
            assert len(rankings) < 10
            self.order = ThurstoneRegression().fit(rankings, items).order

    grid = PAPER_GRID | {"n_attributes": [7], "n_values": [3], "n_weight_sets": 2}
    blocks = generate_examples(1, grid | {"lengths": [10], "n_orders": [10]}, range(1))
    noise = {"attribute": [0.05]}
    quick, plain = (
        results_of(method, blocks, split, noise) for method in (ThurstoneRegression, Plain)
    )
    assert [score.repeat for score in plain.scores] == [0, 1]
    assert [score.rho for score in quick.scores] == pytest.approx(
        [score.rho for score in plain.scores], abs=0.01
    )


def test_items_that_are_named_by_numbers_keep_their_attributes_on_disk(mock_sushi, tmp_path):
    (problem,) = sushi_b(Request("sushi-b", "ranks", str(mock_sushi)))
    save_blocks(tmp_path / "problem.npz", [problem])
    (loaded,) = load_blocks(tmp_path / "problem.npz", ordering=True)
    assert list(loaded.items.index) == list(loaded.rankings.items) == list(problem.items.index)
    assert loaded.items.astype(str).equals(problem.items.astype(str))
