"""This module makes the tables that every survey has, whether it is of items or of products."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from rankwright.experiments.significance import holm
from rankwright.survey.answers import Answers
from rankwright.survey.drivers.effects import EFFECT_COLUMNS
from rankwright.survey.gate import passes
from rankwright.survey.products.importance import attribute_tests

_TEST_COLUMNS = ["model", "column", "statistic", "p", "p_holm", "degrees", "kendall_w"]
_PROFILE_COLUMNS = ["segment", "column", "level", "inside", "overall"]
# Groups are tested twice, item by item and as a whole, so the second test's p-value is doubled.
LOOKS_AT_GROUPS = 2


def effects_table(answers: Answers) -> pd.DataFrame:
    parts = {
        "attributes": (answers.attributes or answers.plain_logit).effects,
        "covariates": answers.covariates.effects,
        "position": answers.position.effects,
    }
    table = _stacked(parts, ["model", *EFFECT_COLUMNS])
    return table.astype(
        dict.fromkeys(["estimate", "se", "se_model", "p", "p_holm", "scale"], float)
    )


def tests_table(answers: Answers) -> pd.DataFrame:
    """Return a row for each test, with Holm's correction within each family of tests."""
    families = [{"covariates": answers.covariates.tests}, {"groups": answers.groups.tests}]
    if answers.preference:
        families[0] = {"attributes": answers.attributes.tests} | families[0]
        families.insert(0, {"overall": pd.DataFrame([asdict(answers.preference)])})
    if answers.plain_logit:
        families.insert(0, {"attributes": attribute_tests(answers.partworths)})
    families.append({"position": answers.position.tests})

    rows = []
    for family in families:
        tests = _stacked(family, _TEST_COLUMNS).astype({"p": float, "p_holm": float})
        was_made = tests["p"].notna()
        tests.loc[was_made, "p_holm"] = holm(tests["p"][was_made])
        rows += tests.to_dict("records")
    table = pd.DataFrame(rows, columns=_TEST_COLUMNS).astype({"kendall_w": float})
    looks = np.where(table["model"] == "groups", LOOKS_AT_GROUPS, 1)
    return table.assign(clear=passes(table["p_holm"] * looks))


def _stacked(parts: dict[str, pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    """Put tables one under another, with each one's name as its `model`."""
    rows = [
        {**row, "model": name} for name, part in parts.items() for row in part.to_dict("records")
    ]
    return pd.DataFrame(rows, columns=columns)


def differences_table(answers: Answers) -> pd.DataFrame:
    return answers.groups.differences


def segment_estimates(answers: Answers) -> pd.DataFrame:
    """Return each segment's estimates, with its `share` and its number of `respondents`."""
    table = answers.segments.estimates
    segments = [answers.segments.segments[number - 1] for number in table["segment"]]
    return table.assign(
        share=[segment.share for segment in segments],
        respondents=[segment.size for segment in segments],
    )


def segment_differences_table(answers: Answers) -> pd.DataFrame:
    return answers.segments.differences


def segment_profiles_table(answers: Answers) -> pd.DataFrame:
    rows = [
        {"segment": number, **asdict(trait)}
        for number, segment in enumerate(answers.segments.segments, 1)
        for trait in segment.profile
    ]
    return pd.DataFrame(rows, columns=_PROFILE_COLUMNS)


def members_table(answers: Answers) -> pd.DataFrame:
    """Return segments.csv, with an empty segment for anyone who is in none."""
    members = answers.segments.members
    is_in_one = members["segment"] > 0
    if is_in_one.all():
        return members
    return members.assign(segment=members["segment"].astype("Int64").where(is_in_one))


def quality_table(answers: Answers) -> pd.DataFrame:
    """Return a row for each respondent, or no rows if too little is known of each."""
    fit = (answers.person_scores or answers.partworths.people).fit
    influence = answers.influence.values.round(4)
    columns = {
        "respondent": answers.survey.respondent_names,
        "fit": fit if len(fit) else np.nan,
        "influence": influence if len(influence) else np.nan,
        "careless": answers.variety.careless,
    }
    return pd.DataFrame(columns)[: max(len(fit), len(influence))]
