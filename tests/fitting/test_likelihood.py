import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components, shortest_path

from rankwright import Rankings, RankwrightError
from rankwright.arrays import turns_of
from rankwright.fitting import ties
from rankwright.fitting.covariance import covariance_of_scores, respondent_filling
from rankwright.fitting.estimation import fit_linear, fit_scores
from rankwright.fitting.likelihood import Likelihood, PairLikelihood
from rankwright.fitting.optimiser import OnDesign, barzilai_borwein, maximise
from rankwright.fitting.regression import Regression
from rankwright.rankings.pairs import components, links_of, neighbour_counts, pair_counts
from rankwright.rankings.people import Units

seeds = st.integers(0, 10**6)
meanings = st.sampled_from(["not-shown", "below"])


@pytest.fixture(autouse=True, params=["listed", "by subtraction"])
def absent_items(request, monkeypatch):
    if request.param == "by subtraction":
        monkeypatch.setattr("rankwright.fitting.likelihood.SPELLED_OUT_WORK", 0)


def messy(seed, unranked, n=9, n_items=5):
    """Return random rankings that have ties, omissions and fractional weights."""
    rng = np.random.default_rng(seed)
    ranks = rng.integers(1, 6, (n, n_items)).astype(float)
    ranks[rng.random(ranks.shape) < 0.3] = np.nan
    ranks[0] = np.arange(n_items)
    ranks[1] = [2, np.nan, 2, np.nan, np.nan]
    rankings = Rankings.from_ranks(ranks, weights=rng.uniform(0.2, 2, n), unranked=unranked)
    return rankings, rng.normal(size=n_items)


def naive_tie(tied, below):
    """Return the sum over a tie's orders of their Plackett-Luce probabilities."""
    orders = np.array(list(itertools.permutations(tied)))
    return (orders / (below + orders[:, ::-1].cumsum(axis=1)[:, ::-1])).prod(axis=1).sum()


def naive_log_likelihood(rankings, scores):
    total = 0.0
    for ranks, weight in zip(rankings.spelled_out().to_ranks(), rankings.weights, strict=True):
        listed = ~np.isnan(ranks)
        if ranks[listed].tolist() == [1, 1]:
            total += weight * (scores[listed].mean() - np.logaddexp(*scores[listed]))
        for place in np.unique(ranks[listed])[:-1]:
            below = np.exp(scores[ranks > place]).sum()
            total += weight * np.log(naive_tie(np.exp(scores[ranks == place]), below))
    return total


def covariance(rankings):
    return covariance_of_scores(rankings, fit_scores(rankings))


def differences(function, point, step=1e-5):
    moves = np.eye(len(point)) * step
    return np.array([(function(point + m) - function(point - m)) / (2 * step) for m in moves])


@given(seeds, meanings, st.booleans())
def test_the_value_alone_and_the_gradient_alone_match_naive_ones(seed, unranked, has_ties):
    rankings, scores = messy(seed, unranked)
    if not has_ties:
        rankings = replace(
            rankings, places=turns_of(rankings.owners, np.arange(len(rankings.listed))) + 1
        )
    likelihood = Likelihood(rankings)
    assert likelihood.value(scores) == pytest.approx(naive_log_likelihood(rankings, scores))
    slopes = differences(lambda s: naive_log_likelihood(rankings, s), scores)
    np.testing.assert_allclose(likelihood.slopes(scores), slopes, atol=1e-6)


@given(seeds, st.integers(4, 6))
def test_tasks_that_all_have_the_same_tie_match_naive_ones(seed, n_shown):
    rng = np.random.default_rng(seed)
    task = [1, *[2] * (n_shown - 2), n_shown, *[np.nan] * (7 - n_shown)]
    rankings = Rankings.from_ranks(rng.permuted(np.tile(task, (5, 1)), axis=1))
    scores, likelihood = rng.normal(size=7), Likelihood(rankings)
    assert likelihood.blocks[0].ties[0].is_everywhere
    assert likelihood.value(scores) == pytest.approx(naive_log_likelihood(rankings, scores))
    slopes = differences(lambda s: naive_log_likelihood(rankings, s), scores)
    np.testing.assert_allclose(likelihood.slopes(scores), slopes, atol=1e-6)
    curvature = -differences(likelihood.slopes, scores)
    np.testing.assert_allclose(likelihood.information(scores), curvature, atol=1e-6)


@given(seeds, meanings)
def test_value_gradient_and_information_match_naive_ones(seed, unranked):
    rankings, scores = messy(seed, unranked)
    likelihood = Likelihood(rankings)
    value, gradient = likelihood(scores)
    assert value == pytest.approx(naive_log_likelihood(rankings, scores))
    slopes = differences(lambda s: naive_log_likelihood(rankings, s), scores)
    np.testing.assert_allclose(gradient, slopes, atol=1e-6)
    hessian = differences(lambda s: likelihood(s)[1], scores)
    np.testing.assert_allclose(likelihood.information(scores), -hessian, atol=1e-6)
    design = np.random.default_rng(seed).normal(size=(5, 2))
    on_design, point = OnDesign(likelihood, design), scores[:2]
    hessian = differences(lambda at: on_design(at).gradient, point)
    np.testing.assert_allclose(on_design.information(point), -hessian, atol=1e-5)


@given(seeds, st.integers(2, 8), st.sampled_from([0.1, 1, 4]), st.sampled_from([-12, -3, 0, 3, 12]))
def test_a_tie_and_its_derivatives_match_the_sum_over_its_orders(seed, size, spread, lead):
    log_ratios = np.random.default_rng(seed).normal(lead, spread, size)
    ratios = np.exp(log_ratios)[:, None]
    orders = np.array(list(itertools.permutations(range(size))))

    def naive(point):
        worths = np.exp(point)[orders]
        return np.log((worths / (1 + worths[:, ::-1].cumsum(axis=1))[:, ::-1]).prod(axis=1).sum())

    slopes = differences(naive, log_ratios)
    for terms in (ties.tie_terms(ratios), ties._by_integral(ratios)):
        assert terms.log_probability[0] == pytest.approx(naive(log_ratios), abs=1e-6)
        assert terms.gradient[:, 0] == pytest.approx(slopes, abs=1e-6)
    hessian = differences(lambda at: ties._by_subsets(np.exp(at)[:, None]).gradient, log_ratios)
    for method in (ties.tie_hessians, ties._hessians_by_integral):
        assert method(ratios)[0] == pytest.approx(hessian[..., 0], abs=1e-5)


@pytest.mark.parametrize("size", [10, 50, 1000])
@pytest.mark.parametrize("ratio", [1e-9, 1e-3, 0.1, 1, 10, 1e3, 1e6])
def test_a_large_tie_of_equals_has_its_closed_form(size, ratio):
    left = ratio * np.arange(1, size + 1)
    terms = ties.tie_terms(np.full((size, 1), ratio))
    assert terms.log_probability[0] == pytest.approx(np.log(left / (1 + left)).sum(), abs=1e-6)
    assert terms.gradient.sum() == pytest.approx((1 / (1 + left)).sum(), abs=1e-6)


def test_the_probabilities_of_all_tierings_sum_to_one():
    tierings = Rankings.from_ranks(sorted(set(itertools.permutations([1, 1, 2, 2, 2, 3, 3]))))
    assert np.exp(Likelihood(tierings).per_ranking(np.arange(7) / 2)).sum() == pytest.approx(1)


@given(seeds, meanings)
def test_a_regression_has_the_derivatives_of_its_value(seed, unranked):
    rankings = messy(seed, unranked)[0].spelled_out()
    rng = np.random.default_rng(seed)
    features = np.column_stack([np.ones(9), rng.normal(size=(9, 2))])
    varying = rng.normal(size=(len(rankings.listed), 2))
    model, point = Regression(rankings, features, varying), rng.normal(0, 0.5, 17)
    by_item = features @ point[:15].reshape(3, 5)
    scores = by_item[rankings.owners, rankings.listed] + varying @ point[15:]
    assert model(point).value == pytest.approx(naive_log_likelihood(rankings.by_entry(), scores))
    slopes = differences(lambda at: model(at).value, point)
    np.testing.assert_allclose(model(point).gradient, slopes, atol=1e-6)
    hessian = differences(lambda at: model(at).gradient, point)
    np.testing.assert_allclose(model.information(point), -hessian, atol=1e-5)


@given(seeds, meanings)
def test_components_equal_separate_likelihoods(seed, unranked):
    rankings, scores = messy(seed, unranked)
    both, shares = np.column_stack([scores, -scores]), np.tile([0.25, 0.75], (len(rankings), 1))
    value, gradient = Likelihood(rankings)(both, shares)
    first, second = Likelihood(rankings)(scores), Likelihood(rankings)(-scores)
    assert value == pytest.approx(0.25 * first[0] + 0.75 * second[0])
    np.testing.assert_allclose(gradient.T, [0.25 * first[1], 0.75 * second[1]], atol=1e-9)


@given(seeds, meanings)
def test_respondent_scatter_sums_each_persons_gradient(seed, unranked):
    rankings, scores = messy(seed, unranked)
    rankings = replace(rankings, respondents=np.arange(9) // 3, weights=np.ones(9))
    own = [Likelihood(rankings.take(rankings.respondents == r))(scores)[1] for r in range(3)]
    expected = sum(np.outer(gradient, gradient) for gradient in own)
    gradients = Likelihood(rankings).gradients(scores)
    filling = respondent_filling(gradients, rankings.weights, Units.of(rankings))
    np.testing.assert_allclose(filling, expected, atol=1e-9)


@given(seeds, meanings)
def test_pair_counts_match_a_loop(seed, unranked):
    rankings, _ = messy(seed, unranked)
    ranks = rankings.spelled_out().to_ranks()
    expected = np.einsum("r,rab->ab", rankings.weights, ranks[:, :, None] < ranks[:, None, :])
    for row in np.flatnonzero(rankings.drawn):
        first, second = np.flatnonzero(ranks[row] == 1)
        expected[[first, second], [second, first]] += rankings.weights[row] / 2
    np.testing.assert_allclose(pair_counts(rankings), expected, atol=1e-9)


@given(seeds)
def test_pairs_fitted_from_their_counts_are_at_the_maximum(seed):
    rng = np.random.default_rng(seed)
    ranks = np.where(rng.random((80, 4)).argsort(axis=1) < 2, rng.integers(3, size=(80, 4)), np.nan)
    rankings = Rankings.from_ranks(ranks, weights=rng.uniform(0.2, 2, 80))
    fit = fit_scores(rankings)
    assert fit.log_likelihood == pytest.approx(naive_log_likelihood(rankings, fit.scores))
    slopes = Likelihood(rankings)(fit.scores).gradient
    assert slopes == pytest.approx(fit.penalty * fit.scores, abs=1e-4)


@given(seeds, meanings)
def test_any_rankings_are_fitted_to_their_maximum(seed, unranked):
    rankings, _ = messy(seed, unranked, n=40)
    fit = fit_scores(rankings)
    slopes = Likelihood(rankings)(fit.scores).gradient
    assert slopes == pytest.approx(fit.penalty * fit.scores, abs=1e-4)


@pytest.mark.parametrize(("reach", "arrives"), [(30, True), (2, False)])
def test_barzilai_borwein_steps_say_whether_they_reached_the_maximum(reach, arrives):
    """Items that meet only their neighbours have an information that is far from diagonal."""
    rng = np.random.default_rng(0)
    gaps = np.abs(np.subtract.outer(np.arange(30), np.arange(30)))
    counts = rng.integers(5, 50, (30, 30)) * ((gaps > 0) & (gaps < reach))
    likelihood = PairLikelihood(counts.astype(float))
    start, curvature = np.zeros(30), counts.sum(axis=1) / 2
    point, converged = barzilai_borwein(likelihood.slopes, start, curvature, 1e-6)
    gap = point - maximise(likelihood, start, curvature)
    assert converged == arrives == (np.ptp(gap) < 1e-5)


@given(seeds, st.floats(0.05, 0.7), st.sampled_from(["strong", "weak"]))
def test_groups_of_linked_items_equal_scipys(seed, density, connection):
    counts = (np.random.default_rng(seed).random((6, 6)) < density).astype(float)
    _, expected = connected_components(counts, connection=connection)
    assert components(counts, strong=connection == "strong").tolist() == expected.tolist()


def test_top_k_probabilities_sum_to_one():
    tops = Rankings.from_orders(itertools.permutations(range(5), 2), unranked="below")
    assert np.exp(Likelihood(tops).per_ranking(np.arange(5.0))).sum() == pytest.approx(1)


def test_weight_two_equals_a_repeated_ranking():
    orders = [list("abc"), list("bca"), list("cab"), list("acb")]
    weighted = Rankings.from_orders(orders, weights=[2, 1, 1, 1])
    repeated = Rankings.from_orders([*orders, orders[0]])
    np.testing.assert_allclose(fit_scores(weighted).scores, fit_scores(repeated).scores, atol=1e-6)
    errors = covariance(weighted).errors
    np.testing.assert_allclose(errors, covariance(repeated).errors, atol=1e-6)


def test_fractional_frequencies_scale_the_variance():
    orders = [list("abc"), list("bca"), list("cab"), list("acb")]
    light = Rankings.from_orders(orders, weights=[0.3] * 4, weight_kind="frequency")
    plain = Rankings.from_orders(orders)
    scaled = covariance(light).model * 0.3
    np.testing.assert_allclose(scaled, covariance(plain).model, atol=1e-5)


def test_items_in_a_twelve_way_tie_get_equal_scores():
    tied = list(range(12))
    fit = fit_scores(Rankings.from_orders([[tied, "x", "y"], ["y", tied, "x"], ["x", "y", tied]]))
    assert fit.penalty == 0
    assert np.ptp(fit.scores[:12]) < 1e-9


def test_the_prior_is_used_only_without_a_finite_maximum():
    assert fit_scores(Rankings.from_orders([["a", "b"], ["b", "a"]])).penalty == 0
    unanimous = fit_scores(Rankings.from_orders([range(60)] * 500))
    assert unanimous.penalty > 0
    assert np.all(np.diff(unanimous.scores) < 0)
    assert np.isfinite(covariance(Rankings.from_orders([range(60)] * 500)).errors).all()


@pytest.mark.parametrize("absent_items", ["listed"], indirect=True)
def test_unanimous_top_k_rankings_are_fitted():
    rankings = Rankings.from_orders([range(20)], items=range(25), weights=[1e5], unranked="below")
    fit = fit_scores(rankings)
    assert (np.diff(fit.scores[:21]) < 0).all()
    assert (covariance(rankings).errors > 0).all()


def test_a_separating_attribute_gets_the_prior():
    likelihood = Likelihood(Rankings.from_orders([list("abc"), list("acb")] * 5))
    assert fit_linear(OnDesign(likelihood, np.array([[1.0], [0], [0]])), np.zeros((1, 1))).penalty
    assert not fit_linear(OnDesign(likelihood, np.eye(3)[:, [1]]), np.zeros((1, 1))).penalty


def test_copies_of_one_persons_ranking_do_not_shrink_the_errors():
    orders = np.random.default_rng(0).random((200, 4)).argsort(axis=1).tolist()
    once = covariance(Rankings.from_orders(orders)).errors
    copies = Rankings.from_orders(orders * 5, respondents=list(range(200)) * 5)
    np.testing.assert_allclose(covariance(copies).errors, once, rtol=0.12)


def test_rankings_without_a_comparison_are_refused():
    with pytest.raises(RankwrightError, match="above another"):
        fit_scores(Rankings.from_orders([["a"], [["a", "b", "c"]]]))


@given(st.integers(0, 10**6))
def test_a_log_of_duels_is_counted_as_it_is_among_longer_rankings(seed):
    rng = np.random.default_rng(seed)
    duels = [rng.permutation(4)[:2].tolist() for _ in range(12)]
    orders = [[pair] if rng.random() < 0.3 else pair for pair in duels]
    weights = np.append(rng.integers(1, 5, 12), 1)
    mixed = Rankings.from_orders([*orders, [4, 5, 6]], items=range(7), weights=weights)
    np.testing.assert_allclose(pair_counts(mixed[:12])[:4], pair_counts(mixed)[:4])


@given(seeds)
def test_tallied_pairs_have_the_likelihood_of_their_list(seed):
    rng = np.random.default_rng(seed)
    orders = rng.random((30, 5)).argsort(axis=1)[:, :2]
    duels = Rankings.from_orders(orders, items=range(5), weights=rng.uniform(0.2, 2, 30))
    scores = rng.normal(size=5)
    tallied = PairLikelihood(pair_counts(duels))(scores)
    assert tallied.value == pytest.approx(naive_log_likelihood(duels, scores))
    assert tallied.gradient == pytest.approx(Likelihood(duels)(scores).gradient)


@given(seeds, meanings)
def test_neighbours_link_the_items_that_all_pairs_link(seed, unranked):
    orders = np.random.default_rng(seed).random((3, 7)).argsort(axis=1)[:, :3]
    plain = Rankings.from_orders(orders, items=range(7), unranked=unranked)
    tied = messy(seed, unranked)[0].take(np.arange(2, 4))
    for rankings in (plain, tied):
        is_reached = np.isfinite(shortest_path(pair_counts(rankings)))
        assert (np.isfinite(shortest_path(links_of(rankings))) == is_reached).all()
    above, below, _ = neighbour_counts(plain)
    neighbours = np.zeros((7, 7))
    neighbours[above, below] = 1
    assert (
        np.isfinite(shortest_path(neighbours)) == np.isfinite(shortest_path(pair_counts(plain)))
    ).all()
