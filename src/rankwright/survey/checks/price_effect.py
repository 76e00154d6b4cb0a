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
# An effect that is merely less skewed than assumed also looks a little like one of both signs.
LEVEL_FOR_SIGN = 0.01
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
    return replace(coding, negative=NegativeEffect(survey.price, size, OneSign().shape))


def check_price_effect(
    coding: Coding, tastes: Tastes, residuals: Residuals, gradients: ShapeGradients
) -> tuple[NegativeEffect | None, list[Check]]:
    """Return the price effect that the answers support, and the checks behind it."""
    effect = coding.negative
    if effect is None:
        return None, []
    (term,) = coding.one_sign.terms
    spread = np.sqrt(tastes.population.covariance()[term, term])
    with_skew = residuals.with_parameters(gradients.by_skew, SHAPE_PRECISION)
    sign = TermTests(with_skew).of(gradients.by_sign)
    p = sign.p / 2 if sign.estimates[0] > 0 else 1 - sign.p / 2
    if ndtr(tastes.population.effects[term, 0] / spread) < LEAST_SHARE_NEAR_ZERO:
        p = 1.0
    some_like_it = p < LEVEL_FOR_SIGN
    checks = [Check("sign", [effect.name], sign.statistic, p, p, some_like_it)]
    if some_like_it:
        return None, checks

    skew = TermTests(residuals).of(gradients.by_skew[:, [term]])
    shape = effect.shape
    if skew.p < LEVEL_FOR_SHAPE:
        # A curvature c gives the effect's size a skewness of about 3 · c · spread.
        wanted = coding.one_sign.curvature - USUAL_SKEWNESS * skew.estimates[0] / (3 * spread)
        shape = min(KNEES, key=lambda name: abs(OneSign(shape=name).curvature - wanted))
    is_changed = shape != effect.shape
    checks.append(Check("skew", [effect.name], skew.statistic, skew.p, skew.p, is_changed, shape))
    return replace(effect, shape=shape), checks
