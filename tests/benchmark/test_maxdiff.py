import numpy as np
import pytest

from rankwright import RankwrightError
from rankwright_validation.benchmark import bayesm, conjoint, individuals, maxdiff
from rankwright_validation.benchmark.timing import benchmark_table


@pytest.fixture
def small(monkeypatch):
    monkeypatch.setattr(maxdiff, "MADE_UP_PEOPLE", 40)
    monkeypatch.setattr(bayesm, "N_SPLITS", 1)
    return maxdiff.made_up_maxdiff(1)


def test_four_of_each_persons_tasks_are_held_out(small):
    _, training, held_out = bayesm.hold_out_tasks(small, 4, repeat=0, seed=0)
    assert np.bincount(held_out.rankings.respondents).tolist() == [4] * 40
    assert np.bincount(training.rankings.respondents).tolist() == [9] * 40


def test_an_absent_bayesm_is_reported_as_absent(small):
    (line,) = benchmark_table(
        maxdiff.against_bayesm(small, "made up", "no such Rscript", 1)
    ).itertuples()
    assert line.peer == "bayesm (absent)"
    assert np.isnan(line.theirs)
    assert line.ours < 0.3


@pytest.mark.skipif(not bayesm.has_bayesm("Rscript"), reason="R's bayesm is not installed")
def test_bayesm_learns_from_the_tasks_as_we_hand_them_over(small, monkeypatch):
    monkeypatch.setattr(bayesm, "DRAWS", 1000)
    (line,) = maxdiff.against_bayesm(small, "made up", "Rscript", 1)
    assert line.theirs == pytest.approx(line.ours, abs=0.05)


@pytest.mark.skipif(not bayesm.has_bayesm("Rscript"), reason="R's bayesm is not installed")
def test_bayesm_learns_from_the_products_as_we_hand_them_over(fixtures, monkeypatch):
    monkeypatch.setattr(bayesm, "N_SPLITS", 1)
    monkeypatch.setattr(bayesm, "DRAWS", 1000)
    survey = conjoint.read_conjoint(fixtures / "needs/kettles.csv")
    line, as_categories = conjoint.against_bayesm(survey, "kettles", "Rscript", 1)
    assert as_categories.theirs == pytest.approx(line.theirs, abs=0.08)
    assert line.theirs == pytest.approx(line.ours, abs=0.08)
    assert line.ours < np.log(4) - 0.05


def test_a_survey_of_another_kind_is_refused(fixtures):
    with pytest.raises(RankwrightError, match="must be a MaxDiff survey"):
        maxdiff.read_maxdiff(fixtures / "exports/long.csv")


def test_only_pairs_with_a_hidden_item_count():
    hidden = individuals.HiddenItems(np.array([[2, 0, 1]]), np.array([[False, False, True]]), None)
    assert hidden.share_wrong(np.array([[3.0, 2, 1]])) == 1 / 2
