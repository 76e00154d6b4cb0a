"""What `rankwright check` says of a survey and its side tables."""

from rankwright.fitting.coding import POSITION
from rankwright.rankings.pairs import pair_counts
from rankwright.readers.describe import describe, describe_table
from rankwright.survey.consensus.links import find_links, link_warnings
from rankwright.survey.inputs.loading import Inputs


def describe_inputs(inputs: Inputs) -> list[str]:
    survey = inputs.survey
    if survey.has_products:
        return [
            *describe(inputs.account),
            *describe_table(survey.varying[survey.shown_coding.names], "Attribute"),
            *describe_table(survey.respondents, "Covariate"),
        ]
    links = find_links(survey.item_names, pair_counts(survey.rankings))
    return [
        *describe(inputs.account),
        *describe_table(survey.items, "Attribute"),
        *describe_table(survey.respondents, "Covariate"),
        *describe_table(survey.occasions, "Covariate by ranking"),
        *describe_table(survey.varying.drop(columns=POSITION, errors="ignore"), "Varying column"),
        *link_warnings(links),
    ]
