"""The answers as the tables that the user gets. Each asks only for what it needs."""

import numpy as np
import pandas as pd

from rankwright.experiments.significance import holm
from rankwright.survey.answers import Answers
from rankwright.survey.consensus import runoff
from rankwright.survey.consensus.places import places_of
from rankwright.survey.consensus.scale import rating_columns
from rankwright.survey.consensus.scores import Consensus
from rankwright.survey.offers.menus import JOINT
from rankwright.survey.products.tables import attribute_tests

_EFFECT_COLUMNS = ["model", "term", "item", "estimate", "se", "se_model"]
_MENU_COLUMNS = ["size", "top", "menu", "items", "reach", "reach_low", "reach_high"]
_TEST_COLUMNS = ["model", "column", "statistic", "p", "p_holm", "degrees", "kendall_w"]


def _best_first(table: pd.DataFrame, consensus: Consensus) -> pd.DataFrame:
    """Rows in the survey's sequence of items, put in the order of the consensus."""
    order = np.lexsort((consensus.items["place"], consensus.items["group"]))
    return table.iloc[order].reset_index(drop=True)


def _stacked(parts: dict[str, pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    """Tables one under another, with each one's name as its `model`."""
    lines = [
        {**line, "model": name} for name, part in parts.items() for line in part.to_dict("records")
    ]
    return pd.DataFrame(lines, columns=columns)


def items_table(answers: Answers) -> pd.DataFrame:
    consensus = answers.consensus
    attributes = answers.attributes
    adjusted = answers.adjusted
    table = pd.concat([consensus.items, adjusted.items], axis=1)
    if attributes.model is not None:
        # Released columns keep their positions.
        after = list(table.columns).index("rankings") + 1
        table.insert(after, "attribute_score", attributes.model.scores)
        table.insert(after + 1, "attribute_place", places_of(attributes.model.scores))
    later = [name for name in table if str(name).endswith("_of_shown") or name == "respondents"]
    table["label"] = table["item"].map(answers.survey.labels.item)
    later += ["label", *(name for name in table if "share" in str(name))]
    table = table[[*table.columns.drop(later), *later]]
    return _best_first(_with_ratings(table, answers), consensus)


def _with_ratings(table: pd.DataFrame, answers: Answers) -> pd.DataFrame:
    if answers.reading.kind != "pairs":
        return table
    scores, errors = (table[name].to_numpy(float) for name in ("score", "se"))
    return table.assign(**rating_columns(scores, errors))


def counts_table(answers: Answers) -> pd.DataFrame:
    return _best_first(answers.counts.items, answers.consensus)


def runoff_table(answers: Answers) -> pd.DataFrame:
    counts = answers.counts
    return counts.runoff.rounds if counts.runoff else pd.DataFrame(columns=runoff.COLUMNS)


def effects_table(answers: Answers) -> pd.DataFrame:
    if answers.survey.has_products:
        found = answers.partworths
        parts = {"attributes": found.effects, "covariates": found.differences.effects}
    else:
        parts = {"attributes": answers.attributes.effects, "covariates": answers.covariates.effects}
    return _stacked(parts | {"position": answers.position.effects}, _EFFECT_COLUMNS)


def tests_table(answers: Answers) -> pd.DataFrame:
    """Holm's correction covers the groups apart, and for items the other columns together."""
    if answers.survey.has_products:
        differences = answers.partworths.differences
        parts = {
            "attributes": attribute_tests(answers.partworths),
            "covariates": differences.tests,
            "groups": differences.group_tests,
        }
        families = [[name] for name in parts]
    else:
        parts = {
            "overall": pd.DataFrame([vars(answers.preference)]),
            "attributes": answers.attributes.tests,
            "covariates": answers.covariates.tests,
            "groups": answers.groups.tests,
        }
        families = [["attributes", "covariates"], ["groups"]]
    parts["position"] = answers.position.tests
    table = _stacked(parts, _TEST_COLUMNS).astype({"p": float, "kendall_w": float})
    table["p_holm"] = table["p"]
    for family in families:
        in_family = table["model"].isin(family) & table["p"].notna()
        table.loc[in_family, "p_holm"] = holm(table["p"][in_family])
    return table


def individuals_table(answers: Answers) -> pd.DataFrame:
    if answers.survey.has_products:
        return pd.DataFrame()
    consensus = answers.consensus
    individuals = answers.individuals
    items = consensus.items["item"].to_numpy()
    respondents = np.array(individuals.respondents, dtype=object)
    columns = {
        "respondent": np.repeat(respondents, len(items)),
        "item": np.tile(items, len(respondents)),
        "score": individuals.scores.ravel(),
        "se": individuals.errors.ravel(),
    }
    if answers.anchored and answers.anchored.own.shape == individuals.scores.shape:
        columns["anchored_score"] = answers.anchored.own.ravel()
    return pd.DataFrame(columns)


def quality_table(answers: Answers) -> pd.DataFrame:
    """It has no rows where too little is known of each person."""
    survey = answers.survey
    fit = answers.partworths.own.fit if survey.has_products else answers.individuals.fit
    influence = answers.influence.values.round(4)
    columns = {
        "respondent": survey.respondent_names,
        "fit": fit if len(fit) else np.nan,
        "influence": influence if len(influence) else np.nan,
        "careless": answers.individuals.careless,
    }
    return pd.DataFrame(columns)[: max(len(fit), len(influence))]


def anchored_table(answers: Answers) -> pd.DataFrame:
    return answers.anchored.items


def menus_table(answers: Answers) -> pd.DataFrame:
    offers = answers.offers
    lines = [
        (len(menu.items), offers.top, kind, JOINT.join(menu.items), menu.reach, menu.low, menu.high)
        for offer in offers.by_size
        for kind, menu in (("best", offer.best), ("best-liked", offer.best_liked))
    ]
    return pd.DataFrame(lines, columns=_MENU_COLUMNS)


def segment_scores_table(answers: Answers) -> pd.DataFrame:
    if answers.survey.has_products:
        return pd.DataFrame()
    consensus = answers.consensus
    segmentation = answers.segments
    groups = consensus.items["group"].to_numpy()
    parts = []
    for number, segment in enumerate(segmentation.segments, 1):
        seen = ~np.isnan(segment.scores)
        columns = {
            "segment": number,
            "share": segment.share,
            "item": consensus.items["item"][seen],
            "place": places_of(segment.scores[seen], groups[seen]),
            "score": segment.scores[seen],
            "group": groups[seen],
        }
        parts.append(pd.DataFrame(columns).sort_values(["group", "place"], kind="stable"))
    return pd.concat(parts, ignore_index=True)


def members_table(answers: Answers) -> pd.DataFrame:
    members = answers.segments.members
    is_in_one = members["segment"] > 0
    if is_in_one.all():
        return members
    return members.assign(segment=members["segment"].astype("Int64").where(is_in_one))


def pairs_table(answers: Answers) -> pd.DataFrame:
    return answers.head_to_head.pairs


def groups_table(answers: Answers) -> pd.DataFrame:
    return _with_ratings(answers.groups.items, answers)


def differences_table(answers: Answers) -> pd.DataFrame:
    return answers.groups.differences


def methods_table(answers: Answers) -> pd.DataFrame:
    return answers.comparison.methods
