"""The fast counts against loops over a table of ranks."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from rankwright import Rankings, analyze
from rankwright.fitting.score_tests import sign_flip_p
from rankwright.rankings.borda import borda_scores
from rankwright.rankings.pairs import pair_counts
from rankwright.rankings.people import Units
from rankwright.survey.consensus import observed
from rankwright.survey.consensus.counts import count_answers
from rankwright.survey.consensus.positions import positions_of
from rankwright.survey.consensus.preference import find_preference
from rankwright.survey.consensus.runoff import instant_runoff
from rankwright.survey.data import Survey


@st.composite
def surveys(draw):
    """Ties, draws, omissions, weights and repeated respondents together."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    ranks = np.where(rng.random((14, 5)) < 0.35, np.nan, rng.integers(1, 6, (14, 5)))
    ranks[:3] = [[1, 2, 3, 4, 5], [5, 3, 1, 2, 4], [1, 1, np.nan, np.nan, np.nan]]
    unranked = draw(st.sampled_from(["below", "not-shown"]))
    weights = rng.integers(1, 4, 14)
    rankings = Rankings.from_ranks(ranks, weights=weights, unranked=unranked)
    rankings = replace(rankings, respondents=np.arange(14) % 4)
    return rankings.take(rankings.informative | rankings.drawn)


@given(surveys())
def test_tallies_and_positions_match_a_loop(rankings):
    ranks = np.asarray(rankings)
    above, level, below = (
        relation(ranks[:, None, :], ranks[:, :, None]).sum(axis=2)
        for relation in (np.less, np.equal, np.greater)
    )
    shown, listed = ~np.isnan(ranks), ~np.isnan(rankings.to_ranks())

    def total(values):
        return rankings.weights @ np.where(shown, values, 0)

    counts = count_answers(Survey(rankings)).items
    expected = {
        "shown": shown,
        "best": (above == 0) & (level == 1),
        "worst": (below == 0) & (level == 1),
        "wins": below,
        "draws": level - 1,
        "losses": above,
    }
    for column, values in expected.items():
        assert counts[column].tolist() == pytest.approx(total(values)), column

    level = np.maximum(level, 1)
    expected = {
        "mean_rank": stats.rankdata(ranks, axis=1, nan_policy="omit"),
        "first": (above == 0) / level,
        "top3": listed * np.clip((3 - above) / level, 0, 1),
        "last": (below == 0) / level,
    }
    for column, values in expected.items():
        assert getattr(positions_of(rankings), column) == pytest.approx(total(values) / total(1))
    comparisons = total(above + below + level - 1)
    assert borda_scores(rankings) == pytest.approx(total(below - above) / (comparisons + 1))


@given(surveys())
def test_moments_by_respondent_match_each_persons_counts(rankings):
    rankings = replace(rankings, weight_kind="sampling")
    by_person = [
        pair_counts(rankings.take(rankings.respondents == r)) for r in set(rankings.respondents)
    ]
    moments = observed._moments_by_respondent(rankings, Units.of(rankings))
    assert moments.squares == pytest.approx(sum(counts**2 for counts in by_person))
    assert moments.products == pytest.approx(sum(counts * counts.T for counts in by_person))


@given(surveys())
def test_top_k_rankings_are_tested_as_if_spelled_out(rankings):
    statistic = find_preference(Survey(rankings.spelled_out()), None).statistic
    assert find_preference(Survey(rankings), None).statistic == pytest.approx(statistic)


@given(st.integers(0, 10**6))
def test_the_runoff_matches_a_count_by_hand(seed):
    rng = np.random.default_rng(seed)
    ballots = [list(rng.permutation(5)[: rng.integers(1, 6)]) for _ in range(12)]
    # Weights that differ a little keep ties away.
    weights = 10 + rng.random(12)
    left = set(range(5))
    while True:
        votes = dict.fromkeys(left, 0.0)
        for ballot, weight in zip(ballots, weights, strict=True):
            for choice in [item for item in ballot if item in left][:1]:
                votes[choice] += weight
        if 2 * max(votes.values()) > sum(votes.values()):
            break
        left.remove(min(votes, key=votes.get))
    rankings = Rankings.from_orders(ballots, items=range(5), weights=weights, unranked="below")
    runoff = instant_runoff(rankings)
    assert runoff.winners == [max(votes, key=votes.get)]
    assert runoff.exhausted == pytest.approx(weights.sum() - sum(votes.values()), abs=1e-3)


def test_a_runoff_says_when_a_tie_decided_it(write):
    def runoff_of(ballots):
        path = write(f"count,Rank 1,Rank 2,Rank 3\n{ballots}")
        findings = analyze(path, unranked="below").summary["findings"]
        (sentence,) = [finding["text"] for finding in findings if finding["kind"] == "runoff"]
        return sentence

    level = runoff_of("1,ab,,\n1,c,,\n")
    assert level.startswith("ab and c end the instant runoff level")
    assert "had to be broken" not in level
    assert "had to be broken" in runoff_of("1,a,b,c\n1,b,c,a\n1,c,a,b\n")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("level", [0.2, 0.05, 0.01])
def test_the_gamma_approximation_matches_every_sign_flip(seed, level):
    rows = np.random.default_rng(seed).normal(size=(14, 4))
    signs = np.array(list(itertools.product([-1, 1], repeat=14)))
    statistic = np.quantile(((signs @ rows) ** 2).sum(axis=1), 1 - level)
    assert sign_flip_p(statistic, rows, np.ones(14)) == pytest.approx(level, rel=0.3)
