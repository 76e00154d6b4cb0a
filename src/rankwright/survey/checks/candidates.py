"""This module lists the curves and interactions that a survey's model could have."""

from itertools import combinations
from typing import NamedTuple

from rankwright.fitting.coding import Refinement
from rankwright.survey.data import Survey


class Addition(NamedTuple):
    """This is a refinement that could be added to the model.

    Attributes:
        is_usual: Whether such a thing is common in surveys, so that less evidence is asked of it.
        is_asked_for: Whether the user named it with `--interaction`.
        multiplicity: The factor by which its p-value is corrected for all the other candidates.
    """

    refinement: Refinement
    is_usual: bool
    is_asked_for: bool = False
    multiplicity: float = 1.0


def candidates_of(survey: Survey) -> list[Addition]:
    """Return a curve for each quantity, a worth for each absence, and each pair's interaction.

    The usual ones share half of the 5% chance of a false finding, and the others the other half.
    """
    coding = survey.coding_without_position
    candidates = []
    for attribute in coding.attributes:
        if len(attribute.values) > 2:
            candidates.append(Addition(Refinement("curve", [attribute.name]), is_usual=True))
        if attribute.is_optional:
            candidates.append(Addition(Refinement("absence", [attribute.name]), is_usual=True))
    asked_for = [set(pair) for pair in survey.interactions]
    for pair in combinations(coding.attributes, 2):
        names = [attribute.name for attribute in pair]
        is_price_by_category = survey.price in names and any(each.levels for each in pair)
        refinement = Refinement("interaction", names)
        candidates.append(Addition(refinement, is_price_by_category, set(names) in asked_for))
    families = [candidate.is_usual for candidate in candidates]
    return [
        candidate._replace(multiplicity=len(set(families)) * families.count(candidate.is_usual))
        for candidate in candidates
    ]
