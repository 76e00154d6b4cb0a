"""This module decides whether a higher price puts everybody off, and how skewed that effect is."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtr

from rankwright.fitting.coding import Coding, NegativeEffect
from rankwright.fitting.hierarchical.fit import POOLED_SHRINKAGE
from rankwright.fitting.hierarchical.sampling import SHAPE_PRECISION, USUAL_SKEWNESS
from rankwright.fitting.one_sign import KNEES, OneSign
from rankwright.survey.checks.added_terms import TermTests
from rankwright.survey.checks.check import Check
from rankwright.survey.checks.residuals import Residuals, ShapeGradients
from rankwright.survey.data import Survey
from rankwright.survey.gate import least_z
from rankwright.survey.individuals.tastes import Tastes

# Neither shape is the safe one, so a change needs less evidence than a finding does.
LEVEL_FOR_SHAPE = 0.1
# If the prices lie far from zero, people compare them with each other rather than with nothing.
FIRST_SAVING = 1.0
LEAST_CHANGE_OF_SAVING = 0.45
LEAST_SPREAD_FOR_SAVING = 0.3
# In log marginal likelihood. It is also about the noise of two fits.
LEAST_GAIN_OF_EITHER_SIGN = 3.0
# The test of the sign rests on the people who hardly mind the price, so there must be this many.
LEAST_SHARE_NEAR_ZERO = 0.05


def with_negative_price(survey: Survey) -> Coding:
    """Return the coding with a price effect of one sign, if the price clearly puts people off."""
    coding = survey.coding
    if survey.price is None or coding.attribute(survey.price).levels:
        return coding
    effect = survey.tasks.estimates.take(coding.terms_of(survey.price))
    if -effect.values[0] < least_z() * effect.errors[0]:
        return coding
    size = -POOLED_SHRINKAGE * float(effect.values[0])
    saving = min(_whole_price(coding, survey.price), FIRST_SAVING)
    return replace(coding, negative=NegativeEffect(survey.price, size, OneSign().shape, saving))


def felt_saving(coding: Coding, tastes: Tastes) -> float:
    """Return the `saving` that a fit shows, or the present one if that is near enough.

    It is the slope of people's liking for "none of these" on how much they mind the price.
    """
    assert coding.negative is not None
    (term,), present = coding.one_sign.terms, coding.negative.saving
    if not coding.has_opt_out or _latent_moments(coding, tastes)[1] < LEAST_SPREAD_FOR_SAVING:
        return present
    population = tastes.population
    _, (covariance,) = coding.one_sign.moments(
        population.effects.T[:1], population.covariance()[None]
    )
    slope = -covariance[-1, term] / covariance[term, term]
    saving = float(np.clip(slope, 0, _whole_price(coding, coding.negative.name)))
    return saving if abs(saving - present) > LEAST_CHANGE_OF_SAVING else present


def _whole_price(coding: Coding, name: str) -> float:
    price = coding.attribute(name)
    return max(price.centre / price.scale, 0)


def check_skew(
    coding: Coding, tastes: Tastes, residuals: Residuals, gradients: ShapeGradients
) -> Check:
    """Return the check whose `shape` is the one that the answers support."""
    effect = coding.negative
    assert effect is not None
    test = TermTests(residuals).of(gradients.by_skew[:, coding.one_sign.terms])
    shape = effect.shape
    if test.p < LEVEL_FOR_SHAPE:
        _, spread = _latent_moments(coding, tastes)
        # A curvature c gives the effect's size a skewness of about 3 · c · spread.
        wanted = coding.one_sign.curvature - USUAL_SKEWNESS * test.estimates[0] / (3 * spread)
        shape = min(KNEES, key=lambda name: abs(OneSign(shape=name).curvature - wanted))
    return Check(
        "skew", [effect.name], test.statistic, test.p, test.p, shape != effect.shape, shape
    )


def check_sign(
    coding: Coding, tastes: Tastes, residuals: Residuals, gradients: ShapeGradients
) -> Check:
    """Test whether some people prefer a higher price. `with_either_sign` then settles it."""
    assert coding.negative is not None
    with_skew = residuals.with_parameters(gradients.by_skew, SHAPE_PRECISION)
    test = TermTests(with_skew).of(gradients.by_sign)
    p = test.p / 2 if test.estimates[0] > 0 else 1 - test.p / 2
    mean, spread = _latent_moments(coding, tastes)
    if ndtr(mean / spread) < LEAST_SHARE_NEAR_ZERO:
        p = 1.0
    return Check("sign", [coding.negative.name], test.statistic, p, p, is_acted_on=False)


def with_either_sign(
    survey: Survey, tastes: Tastes, rng: np.random.Generator
) -> tuple[Coding, Tastes] | None:
    """Return the fit with a normal price effect, if that explains the answers clearly better.

    A few people who answer at random can fail the test of the sign, although one sign suits all the
    others far better.
    """
    unsigned = replace(survey, coding=replace(survey.coding, negative=None))
    refitted = Tastes.fit(unsigned, rng)
    gain = refitted.log_likelihood(unsigned) - tastes.log_likelihood(survey)
    return (unsigned.coding, refitted) if gain > LEAST_GAIN_OF_EITHER_SIGN else None


def _latent_moments(coding: Coding, tastes: Tastes) -> tuple[float, float]:
    """Return the mean and the standard deviation of the price's latent value."""
    (term,) = coding.one_sign.terms
    population = tastes.population
    return population.effects[term, 0], np.sqrt(population.covariance()[term, term])
