"""This module matches each `--interaction A*B` to two of the survey's attributes."""

from collections.abc import Sequence
from dataclasses import replace

from rankwright.errors import RankwrightError, listing
from rankwright.fitting.coding import Refinement
from rankwright.readers.cells import folded
from rankwright.survey.checks.assumptions import JOINT
from rankwright.survey.data import Survey
from rankwright.survey.inputs.options_shown import MOST_TERMS


def with_interactions(survey: Survey, asked_for: Sequence[str]) -> Survey:
    """Return the survey with the pairs of attributes that the user asked for."""
    if not asked_for:
        return survey
    coding = survey.as_products().coding_without_position
    spelled = {folded(name): name for name in coding.names}
    pairs = []
    for text in asked_for:
        names = [spelled.get(folded(name.strip()), "") for name in text.split(JOINT)]
        if len(names) != 2 or not all(names) or names[0] == names[1]:
            there_are = f"It has {listing(coding.names, 30)}." if spelled else "It has none."
            raise RankwrightError(
                f"--interaction '{text}' must be two of the survey's attributes or varying "
                f"columns, joined by {JOINT}. {there_are}"
            )
        pairs.append(names)
    size = coding.size + sum(Refinement("interaction", pair).width(coding) for pair in pairs)
    if size > MOST_TERMS:
        raise RankwrightError(
            f"With those interactions there are {size} part-worths, and the limit is {MOST_TERMS}."
        )
    return replace(survey, interactions=pairs)
