import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from rankwright.experiments.significance import chance_of_rho, corrected_t, holm, paired_t


@given(st.integers(0, 10**6))
def test_tests_match_scipy_and_statsmodels(seed):
    first, second = np.random.default_rng(seed).random((2, 10))
    assert paired_t(first - second) == pytest.approx(tuple(stats.ttest_rel(first, second)))
    spearman = stats.spearmanr(first, second, alternative="greater")
    assert chance_of_rho(spearman.statistic, 10) == pytest.approx(spearman.pvalue)
    assert holm(first**4) == pytest.approx(multipletests(first**4, method="holm")[1])


def test_the_corrected_t_test_is_nadeau_and_bengios():
    gaps = np.random.default_rng(0).normal(0.2, 1, 50)
    t = gaps.mean() / np.sqrt((1 / 50 + 1 / 9) * gaps.var(ddof=1))
    assert corrected_t(gaps, overlap=1 / 9) == pytest.approx((t, 2 * stats.t.sf(abs(t), 49)))
