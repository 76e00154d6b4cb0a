"""This module writes what `rankwright check` prints about a survey and its side tables."""

from rankwright.fitting.coding import POSITION
from rankwright.rankings.pairs import pair_counts
from rankwright.readers.describe import describe, describe_table
from rankwright.survey.consensus.links import find_links, link_warnings
from rankwright.survey.inputs.loading import Inputs
from rankwright.survey.subjects import subject_of


def describe_inputs(inputs: Inputs) -> list[str]:
    survey = inputs.survey
    subject = subject_of(survey)
    varying = survey.varying.drop(columns=POSITION, errors="ignore")
    lines = [
        *describe(inputs.account),
        *describe_table(survey.items, "Attribute"),
        *describe_table(survey.respondents, "Covariate"),
        *describe_table(survey.occasions, "Covariate by ranking"),
        *describe_table(varying, subject.varying_noun),
    ]
    if subject.item_names:
        lines += link_warnings(find_links(survey.item_names, pair_counts(survey.rankings)))
    return lines
