"""Curves, interactions and the coefficient of one sign, against plain calculations."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2
from statsmodels.discrete.conditional_models import ConditionalLogit

from rankwright import analyze
from rankwright.fitting.attribute import Attribute
from rankwright.fitting.coding import Coding, Refinement
from rankwright.fitting.one_sign import KNEES, OneSign

values = st.lists(st.integers(-1000, 1000), min_size=3, max_size=12, unique=True).map(sorted)


@given(values)
def test_a_curve_can_pass_through_any_worths_and_leaves_the_ends_on_the_line(shown):
    table = pd.DataFrame({"size": shown})
    coding = Coding(Coding.of(table).attributes, refinements=[Refinement("curve", ["size"])])
    design = coding.design(table)
    assert np.linalg.matrix_rank(np.column_stack([np.ones(len(shown)), design])) == len(shown)
    beyond = coding.design(pd.DataFrame({"size": [shown[0] - 5, shown[0], shown[-1], 1e6]}))
    assert beyond[:, 1:] == pytest.approx(0, abs=1e-12)


@given(values)
def test_the_prior_expects_a_jump_equally_at_every_step(shown):
    steps = np.diff(Attribute("size", values=shown).bends, axis=0)
    variances = (steps**2).sum(axis=1)
    assert variances == pytest.approx(variances[0])


@pytest.mark.parametrize("shape", KNEES)
def test_one_sign_has_the_moments_and_the_slopes_of_its_draws(shape):
    one_sign, rng = OneSign([1], 2.0, shape, [0, 1, -1.5]), np.random.default_rng(0)
    mean, root = np.array([0.5, -0.8, 1]), 0.3 * rng.normal(size=(3, 3))
    latent = mean + rng.normal(size=(400_000, 3)) @ root
    drawn = one_sign.coefficients(latent)
    assert drawn[:, 1].max() < 1e-12
    (means,), (covariance,) = one_sign.moments(mean[None], (root.T @ root)[None])
    assert means == pytest.approx(drawn.mean(axis=0), abs=0.01)
    assert covariance == pytest.approx(np.cov(drawn.T), rel=0.03, abs=0.01)

    gradient = np.array([0.3, -1.0, 0.7])
    moved = one_sign.coefficients(mean + 1e-6 * np.eye(3)) - one_sign.coefficients(mean[None])
    by_latent = one_sign.by_latent(gradient[None].copy(), mean[None])
    assert by_latent[0] == pytest.approx(moved @ gradient / 1e-6, rel=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_the_test_of_an_interaction_agrees_with_an_independent_likelihood_ratio(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.integers(2, size=(1800, 2)), columns=["quiet", "steel"])
    table["task"] = table["respondent"] = np.arange(1800) // 3
    both = table["quiet"] * table["steel"]
    utilities = table["quiet"] - 0.5 * table["steel"] + 0.3 * both + rng.gumbel(size=1800)
    table["chosen"] = 1 * (utilities == utilities.groupby(table["task"]).transform("max"))
    additive = table[["quiet", "steel"]]
    small, large = (
        ConditionalLogit(table["chosen"], design, groups=table["task"]).fit(disp=False).llf
        for design in (additive, additive.assign(both=both))
    )
    checks = analyze(table, layout="products", segments=1).checks.set_index("about")
    z = np.sqrt(chi2.isf(checks["p"]["quiet*steel"], 1))
    assert z == pytest.approx(np.sqrt(2 * (large - small)), abs=0.15)
