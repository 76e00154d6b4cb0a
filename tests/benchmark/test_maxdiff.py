import sys

import numpy as np
import pytest

from rankwright import RankwrightError
from rankwright.experiments.trial import Timed
from rankwright_validation.benchmark import conjoint, held_out_tasks, individuals, maxdiff, samplers
from rankwright_validation.benchmark.peers import Installation, started


@pytest.fixture
def others(monkeypatch):
    """One split, one short chain, and no Python peers."""
    monkeypatch.setattr(held_out_tasks, "N_SPLITS", 1)
    monkeypatch.setattr(held_out_tasks, "CHAIN_LENGTHS", ())
    monkeypatch.setattr(held_out_tasks, "LONGEST_CHAIN", 1000)
    with started(Installation(sys.executable, versions={}, notes=[])) as peers:
        yield held_out_tasks.OtherPackages("Rscript", peers)


@pytest.fixture
def small(monkeypatch):
    monkeypatch.setattr(maxdiff, "MADE_UP_PEOPLE", 40)
    return maxdiff.made_up_maxdiff(1)


def test_four_of_each_persons_tasks_are_held_out(small):
    _, training, held_out = held_out_tasks.hold_out_tasks(small, 4, repeat=0, seed=0)
    assert np.bincount(held_out.rankings.respondents).tolist() == [4] * 40
    assert np.bincount(training.rankings.respondents).tolist() == [9] * 40


def test_absent_peers_are_reported_as_absent(small, others):
    lines = list(maxdiff.against_peers(small, "made up", others._replace(rscript="no such R"), 1))
    assert [line.peer for line in lines] == ["bayesm (absent)", "xlogit, 600 draws (absent)"]
    assert all(np.isnan(line.theirs) and line.ours < 0.3 for line in lines)


def test_bayesm_is_timed_at_the_fewest_draws_that_predict_about_as_well(monkeypatch):
    monkeypatch.setattr(held_out_tasks, "has_bayesm", lambda _: True)
    monkeypatch.setattr(
        held_out_tasks, "bayesm_draws", lambda _, length: Timed(0.7 + 4 / length, length / 1000)
    )
    contest = held_out_tasks.Contest("", "", [None], [Timed(0.7, 0.5)], lambda draw, _: draw())
    (line,) = contest.against_bayesm("Rscript")
    assert (line.peer, line.speedup) == ("bayesm, 2,000 draws", 4)


@pytest.mark.skipif(not samplers.has_bayesm("Rscript"), reason="R's bayesm is not installed")
def test_bayesm_learns_from_the_tasks_as_we_hand_them_over(small, others):
    line, _ = maxdiff.against_peers(small, "made up", others, 1)
    assert line.theirs == pytest.approx(line.ours, abs=0.05)


@pytest.mark.skipif(not samplers.has_bayesm("Rscript"), reason="R's bayesm is not installed")
def test_bayesm_learns_from_the_products_as_we_hand_them_over(fixtures, others):
    survey = conjoint.read_conjoint(fixtures / "needs/kettles.csv")
    line, _, as_categories = conjoint.against_peers(survey, "kettles", others, 1)
    assert as_categories.theirs == pytest.approx(line.theirs, abs=0.08)
    assert line.theirs == pytest.approx(line.ours, abs=0.08)
    assert line.ours < np.log(4) - 0.05


def test_a_survey_of_another_kind_is_refused(fixtures):
    with pytest.raises(RankwrightError, match="must be a MaxDiff survey"):
        maxdiff.read_maxdiff(fixtures / "exports/long.csv")


def test_only_pairs_with_a_hidden_item_count():
    hidden = individuals.HiddenItems(np.array([[2, 0, 1]]), np.array([[False, False, True]]), None)
    assert hidden.share_wrong(np.array([[3.0, 2, 1]])) == 1 / 2
