"""This module finds the model of a survey's attributes or varying columns.

It starts from straight lines that add up, tests that fit, adds what is missing and fits again.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from rankwright.arrays import stream
from rankwright.fitting.coding import Coding
from rankwright.fitting.hierarchical.sampling import SHAPE_PRECISION
from rankwright.survey.checks.candidates import Addition, candidates_of
from rankwright.survey.checks.check import Check
from rankwright.survey.checks.extremes import Extreme, find_extremes
from rankwright.survey.checks.price_effect import (
    check_sign,
    check_skew,
    felt_saving,
    with_either_sign,
    with_negative_price,
)
from rankwright.survey.checks.refining import refine
from rankwright.survey.checks.residuals import hierarchical_residuals, pooled_residuals
from rankwright.survey.data import Survey
from rankwright.survey.drivers.explanatory import affordable_part
from rankwright.survey.gate import passes
from rankwright.survey.individuals.tastes import (
    MOST_TERMS,
    POPULATION_WORK,
    Tastes,
    affordable,
    fit_tastes,
    obstacle,
)

MOST_ROUNDS = 2


@dataclass(frozen=True)
class CheckedModel:
    """This holds the model that passed the checks.

    Attributes:
        coding: Its terms. If the items can be put on a market, the item is one of its attributes.
        tastes: Its hierarchical fit, if the options can be put on a market and people said enough.
    """

    coding: Coding
    checks: list[Check] = field(default_factory=list)
    extremes: list[Extreme] = field(default_factory=list)
    tastes: Tastes | None = None


def check_model(given: Survey, seed: int) -> CheckedModel:
    """Return the model that a survey's answers support, and the checks that led to it."""
    return checked_model(given.as_products(), stream(seed, "tastes"))


def checked_model(survey: Survey, rng: np.random.Generator) -> CheckedModel:
    if not 0 < survey.coding_without_position.size <= MOST_TERMS:
        return CheckedModel(survey.coding)
    is_market = "market" in survey.kinds
    extremes = find_extremes(survey) if is_market else []
    fits_people = is_market and not obstacle(survey)
    if fits_people:
        sample = affordable(survey, POPULATION_WORK, rng)
        sample = replace(sample, coding=with_negative_price(sample))
    else:
        sample = affordable_part(survey, 1 + survey.coding.size, rng)
    tastes = Tastes.fit(sample, rng) if fits_people else None
    # Beside a worth without bound, a bend or an interaction of that attribute means nothing.
    unbounded = {extreme.name for extreme in extremes if extreme.level is None}
    candidates = [
        candidate
        for candidate in candidates_of(survey)
        if candidate.is_asked_for or not unbounded & set(candidate.refinement.names)
    ]
    checks: dict[tuple[str, ...], Check] = {}
    for _ in range(MOST_ROUNDS):
        coding, new_checks = _improved(sample, tastes, candidates, rng)
        for check in new_checks:
            key = (check.kind, *check.names)
            if check.is_acted_on or key not in checks or not checks[key].is_acted_on:
                checks[key] = check
        if coding == sample.coding:
            break
        sample = replace(sample, coding=coding)
        tastes = Tastes.fit(sample, rng) if fits_people else None
    return _with_sign_settled(
        CheckedModel(sample.coding, list(checks.values()), extremes, tastes), sample, rng
    )


def _with_sign_settled(
    model: CheckedModel, survey: Survey, rng: np.random.Generator
) -> CheckedModel:
    """Let the price's effect have either sign, if both its test and a new fit ask for that."""
    sign = next((check for check in model.checks if check.kind == "sign"), None)
    if sign is None or model.tastes is None or not passes(sign.p):
        return model
    if (refitted := with_either_sign(survey, model.tastes, rng)) is None:
        return model
    coding, tastes = refitted
    others = [check for check in model.checks if check.kind not in ("sign", "skew")]
    return CheckedModel(coding, [*others, replace(sign, is_acted_on=True)], model.extremes, tastes)


def _improved(
    survey: Survey, tastes: Tastes | None, candidates: list[Addition], rng: np.random.Generator
) -> tuple[Coding, list[Check]]:
    """Test one fit, and return the coding that it asks for."""
    coding = survey.coding
    fitted = [replace(refinement, weight=1.0) for refinement in coding.refinements]
    untried = [candidate for candidate in candidates if candidate.refinement not in fitted]
    if not untried and coding.negative is None:
        return coding, []
    if tastes is None:
        added, checks = refine(survey, pooled_residuals(survey), untried)
        return replace(coding, refinements=[*coding.refinements, *added]), checks

    residuals, shapes = hierarchical_residuals(survey, tastes, rng)
    # A wrong shape of the population must not pass for a bend.
    with_shapes = residuals.with_parameters(np.column_stack(shapes), SHAPE_PRECISION)
    added, checks = refine(survey, with_shapes, untried)
    coding = replace(coding, refinements=[*coding.refinements, *added])
    if coding.negative is None:
        return coding, checks
    skew = check_skew(survey.coding, tastes, residuals, shapes)
    saving = felt_saving(survey.coding, tastes)
    negative = replace(coding.negative, shape=str(skew.shape), saving=saving)
    coding = replace(coding, negative=negative)
    return coding, [*checks, skew, check_sign(survey.coding, tastes, residuals, shapes)]


def as_modelled(survey: Survey, model: CheckedModel) -> Survey:
    """Return the survey with the model's coding. Options that are items keep their scores."""
    if survey.item_column is None:
        return survey if model.coding == survey.coding else replace(survey, coding=model.coding)
    refinements = model.coding.only(survey.coding.names).refinements
    return replace(survey, coding=replace(survey.coding, refinements=refinements))


def find_tastes(modelled: Survey, model: CheckedModel, seed: int) -> Tastes | None:
    """Return the hierarchical fit. For products, checking the model has already made it."""
    return model.tastes if "products" in modelled.kinds else fit_tastes(modelled, seed)
