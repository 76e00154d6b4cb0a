import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from rankwright import RankwrightError
from rankwright.experiments.missing_labels import delete_labels
from rankwright.label_ranking.clustering.naive_svm import Modes, NaiveSVM
from rankwright.label_ranking.clustering.svm import fit_machines
from rankwright.label_ranking.clustering.svm_tuning import tuned_machine, untuned_machine
from rankwright.rankings.distances import kendall_loss


def noisy_classes(n_rows, n_classes, rng):
    features = rng.normal(size=(n_rows, 3))
    scores = features @ rng.normal(size=(3, n_classes)) + rng.normal(0, 0.5, (n_rows, n_classes))
    return features, 2 * scores.argmax(axis=1)


@pytest.mark.parametrize("n_classes", [2, 5])
def test_predictions_agree_with_libsvm(n_classes):
    rng = np.random.default_rng(0)
    features, labels = noisy_classes(300, n_classes, rng)
    asked = rng.normal(size=(1000, 3))
    costs = [1.0, 4.0]
    for cost, machine in zip(costs, fit_machines(features, labels, 0.3, costs, rng), strict=True):
        theirs = SVC(C=cost, gamma=0.3).fit(features, labels).predict(asked)
        # LIBSVM leaves the intercept unpenalised, so the borders differ a little.
        assert np.mean(machine.predict(asked) == theirs) > 0.95


def test_a_two_class_fit_reaches_the_minimum_of_the_dual():
    rng = np.random.default_rng(1)
    (machine,) = fit_machines(*noisy_classes(80, 2, rng), 0.5, [2.0], rng)
    signs = np.repeat([1, -1], np.diff(machine.bounds))
    curvature = np.outer(signs, signs) * (rbf_kernel(machine.points, gamma=0.5) + 1)

    def dual(alphas):
        return alphas @ curvature @ alphas / 2 - alphas.sum(), curvature @ alphas - 1

    least = minimize(dual, np.zeros(80), jac=True, bounds=[(0, 2)] * 80).fun
    assert dual(machine.alphas.sum(axis=0))[0] == pytest.approx(least, rel=0.01)


@pytest.mark.parametrize("n_rows", [400, 1500])
def test_tuning_finds_the_narrow_kernel_that_stripes_need(n_rows):
    rng = np.random.default_rng(0)
    features, asked = rng.uniform(-2, 2, (2, n_rows, 2))
    labels, truth = (np.floor(2 * points[:, 0]).astype(int) % 2 for points in (features, asked))
    tuned = tuned_machine(features, labels, 1 - np.eye(2)[labels], rng)
    assert np.mean(tuned.predict(asked) == truth) > 0.85
    assert np.mean(untuned_machine(features, labels, rng).predict(asked) == truth) < 0.7


def test_the_baseline_does_not_collapse_when_most_labels_are_missing():
    rng = np.random.default_rng(0)
    camp = rng.integers(4, size=1000)
    features = 4 * np.eye(4)[camp] + rng.normal(size=(1000, 4))
    ranks = (rng.random((4, 6)).argsort(axis=1) + 1)[camp]
    partial = delete_labels(ranks, 0.6, rng)

    def loss(**settings):
        model = NaiveSVM(random_state=0, **settings).fit(features, partial)
        return kendall_loss(ranks, model.predict(features))

    assert loss() < 0.05
    assert loss(ties="frequent", discount=False) > 0.15


def test_modes_merge_equal_rankings():
    modes = Modes.of(np.array([[2, 1], [1, 2], [2, 1]]), np.array([1, 0.5, 2]))
    assert (modes.ranks.tolist(), modes.counts.tolist()) == ([[1, 2], [2, 1]], [0.5, 3])


def test_an_unknown_tie_rule_is_refused():
    with pytest.raises(RankwrightError, match="ties is 'random' or 'frequent', not 'first'"):
        NaiveSVM(ties="first").fit([[0], [1]], [[1, 2], [2, 1]])
