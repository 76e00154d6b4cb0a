"""This module picks the curves and interactions that one fit's residuals ask for."""

from dataclasses import replace
from functools import cache

import numpy as np

from rankwright.arrays import Array
from rankwright.fitting.coding import Coding, Refinement, crossed
from rankwright.survey.checks.added_terms import TermTest, TermTests
from rankwright.survey.checks.candidates import Addition
from rankwright.survey.checks.check import Check
from rankwright.survey.checks.residuals import Residuals
from rankwright.survey.data import Survey
from rankwright.survey.gate import passes
from rankwright.survey.individuals.tastes import MOST_TERMS

# A term must raise the log marginal likelihood by this much, which is about what fitting its
# prior's scale gains by chance. A curve needs no more, since it is shrunk toward the line.
LEAST_GAIN = 0.5
# The prior's best scale is estimated roughly, and too small a one costs more than too large a one.
SCALE_MARGIN = 1.5
# An interaction that the user asks for is hardly shrunk.
LEAST_ASKED_SCALE = 1.0
MOST_ADDED_TERMS = 30


def refine(
    survey: Survey, residuals: Residuals, candidates: list[Addition]
) -> tuple[list[Refinement], list[Check]]:
    """Return the refinements to add, and a check for each candidate.

    The strongest is taken first, and the rest are tested again with it held fixed. So a bend in the
    price is not mistaken for an interaction with a brand that was shown at other prices.
    """
    gradients = _gradients_of(survey, residuals, candidates)
    coding = survey.coding
    room = MOST_ADDED_TERMS - int(coding.terms_added_by(coding.refinements).sum())
    room = min(room, MOST_TERMS - coding.size)
    added, checks = [], []
    waiting = list(range(len(candidates)))
    while True:
        tests = TermTests(residuals)
        results = {number: tests.of(gradients[number]) for number in waiting}
        wanted = [
            number
            for number in waiting
            if _is_wanted(candidates[number], results[number], gradients[number].shape[1] <= room)
        ]
        if not wanted:
            break
        best = max(wanted, key=lambda number: results[number].gain)
        candidate, test = candidates[best], results[best]
        scale = max(SCALE_MARGIN * test.scale, LEAST_ASKED_SCALE * candidate.is_asked_for)
        added.append(replace(candidate.refinement, weight=scale))
        checks.append(_check(coding, candidate, test, is_acted_on=True))
        residuals = residuals.with_parameters(gradients[best], scale**-2)
        room -= gradients[best].shape[1]
        waiting.remove(best)
    checks += [_check(coding, candidates[number], results[number], False) for number in waiting]
    return added, checks


def _gradients_of(survey: Survey, residuals: Residuals, candidates: list[Addition]) -> list[Array]:
    """Return each piece's gradients by each candidate's terms."""
    coding = survey.coding

    @cache
    def terms_of(name: str) -> Array:
        return coding.attribute(name).design_within_range(survey.varying[name])

    def design(refinement: Refinement) -> Array:
        if refinement.kind == "interaction":  # there are many, so each attribute is coded just once
            return crossed(*map(terms_of, refinement.names))
        return refinement.design(coding, survey.varying)

    return [residuals.by_entry @ design(candidate.refinement) for candidate in candidates]


def _is_wanted(candidate: Addition, test: TermTest, has_room: bool) -> bool:
    if candidate.is_asked_for:
        return True
    is_interaction = candidate.refinement.kind == "interaction"
    is_clear = passes(test.p, among=candidate.multiplicity)
    return has_room and test.gain > LEAST_GAIN and (is_clear or not is_interaction)


def _check(coding: Coding, candidate: Addition, test: TermTest, is_acted_on: bool) -> Check:
    kind, names = candidate.refinement.kind, candidate.refinement.names
    p_adjusted = min(test.p * candidate.multiplicity, 1.0)
    check = Check(kind, names, test.statistic, test.p, p_adjusted, is_acted_on)
    if kind != "curve" or is_acted_on:
        return check
    bends = coding.attribute(names[0]).bends
    bends = bends - bends.mean(axis=0)
    squares = (bends @ test.estimates) ** 2 + (bends @ test.covariance * bends).sum(axis=1)
    return replace(check, unseen_bend=np.sqrt(squares).tolist())
