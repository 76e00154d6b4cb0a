"""This module makes the tables of a survey of items."""

import numpy as np
import pandas as pd

from rankwright.survey.answers import Answers
from rankwright.survey.consensus import runoff
from rankwright.survey.consensus.places import Standing, places_of
from rankwright.survey.consensus.scale import rating_columns
from rankwright.survey.consensus.scores import Consensus
from rankwright.survey.gate import passes
from rankwright.survey.offers.menus import JOINT
from rankwright.survey.tables.shared import segment_estimates, tests_table

_GROUP_COLUMNS = ["column", "group", "respondents", "item", "place", "score", "se", "mean_rank"]
_GROUP_COLUMNS += ["share", "share_low", "share_high", "letter", "above"]
_MENU_COLUMNS = ["size", "top", "menu", "items", "reach", "reach_low", "reach_high", "clear"]
# A method must get this much larger a share of the pairs right for its lead to matter.
LEAST_GAIN = 0.005
# A lead needs no other support if it would be significant even as the best of this many.
FAR_BEYOND_LUCK = 50


def items_table(answers: Answers) -> pd.DataFrame:
    consensus = answers.consensus
    attributes = answers.attributes
    table = pd.concat([consensus.items, answers.adjusted.items], axis=1)
    if attributes.model is not None:
        # Released columns keep their positions.
        after = list(table.columns).index("rankings") + 1
        table.insert(after, "attribute_score", attributes.model.scores)
        table.insert(after + 1, "attribute_place", places_of(attributes.model.scores))
    later = [name for name in table if str(name).endswith("_of_shown") or name == "respondents"]
    table["label"] = table["item"].map(answers.survey.labels.item)
    later += ["label", *(name for name in table if "share" in str(name))]
    table = _with_ratings(table[[*table.columns.drop(later), *later]], answers)

    standing, adjusted = _standings(answers)
    table["could_be_first"] = table["item"].isin(standing.leaders)
    table["could_be_last"] = table["item"].isin(standing.trailers)
    if adjusted is not None:
        table["adjusted_could_be_first"] = table["item"].isin(adjusted.leaders)
    table["unbounded"] = table.pop("unbounded")
    return _best_first(table, consensus)


def _standings(answers: Answers) -> tuple[Standing, Standing | None]:
    """Return who could be first and last, as shown and with the varying columns held equal.

    If positions on the screen had no clear effect, an item is clearly first only if it is so both
    with and without that effect.
    """
    standing, adjusted = answers.consensus.standing, answers.adjusted.standing
    with_positions = answers.position.standing
    if with_positions is None or answers.survey.holds_positions:
        return standing, adjusted
    if adjusted is None:
        return standing.widened_by(with_positions), None
    return standing, adjusted.widened_by(with_positions)


def _best_first(table: pd.DataFrame, consensus: Consensus) -> pd.DataFrame:
    """Sort rows that are in the survey's order of items into the order of the consensus."""
    order = np.lexsort((consensus.items["place"], consensus.items["group"]))
    return table.iloc[order].reset_index(drop=True)


def _with_ratings(table: pd.DataFrame, answers: Answers) -> pd.DataFrame:
    if answers.reading.kind != "pairs":
        return table
    for prefix in ("", "adjusted_"):
        if f"{prefix}score" in table:
            scores, errors = (table[prefix + name].to_numpy(float) for name in ("score", "se"))
            ratings = rating_columns(scores, errors, table["unbounded"])
            table = table.assign(**{prefix + name: values for name, values in ratings.items()})
    return table


def groups_table(answers: Answers) -> pd.DataFrame:
    later = ["could_be_first", "unbounded"]
    table = _with_ratings(answers.groups.estimates.reindex(columns=_GROUP_COLUMNS + later), answers)
    return table[[*table.columns.drop(later), *later]].astype({"could_be_first": bool})


def segments_table(answers: Answers) -> pd.DataFrame:
    """Return segment_scores.csv."""
    table = segment_estimates(answers)
    table["group"] = table["item"].map(answers.consensus.items.set_index("item")["group"])
    table["place"] = places_of(
        table["score"].to_numpy(), table.groupby(["segment", "group"]).ngroup().to_numpy()
    )
    table = table.sort_values(["segment", "group", "place"], kind="stable", ignore_index=True)
    return table[
        ["segment", "share", "item", "place", "score", "group", "se", "respondents", "unbounded"]
    ]


def individuals_table(answers: Answers) -> pd.DataFrame:
    people = answers.person_scores
    items = answers.survey.item_names
    respondents = np.array(answers.survey.respondent_names[: len(people.values)], dtype=object)
    columns = {
        "respondent": np.repeat(respondents, len(items)),
        "item": np.tile(items, len(respondents)),
        "score": people.values.ravel(),
        "se": people.errors.ravel(),
    }
    if answers.anchored and answers.anchored.person_scores.shape == people.values.shape:
        columns["anchored_score"] = answers.anchored.person_scores.ravel()
    return pd.DataFrame(columns)


def counts_table(answers: Answers) -> pd.DataFrame:
    return _best_first(answers.counts.items, answers.consensus)


def runoff_table(answers: Answers) -> pd.DataFrame:
    counts = answers.counts
    if answers.reading.kind == "pairs":
        return pd.DataFrame()
    return counts.runoff.rounds if counts.runoff else pd.DataFrame(columns=runoff.COLUMNS)


def anchored_table(answers: Answers) -> pd.DataFrame:
    return answers.anchored.items


def pairs_table(answers: Answers) -> pd.DataFrame:
    return answers.head_to_head.pairs


def menus_table(answers: Answers) -> pd.DataFrame:
    offers = answers.offers
    rows = [
        (
            len(menu.items),
            offers.top,
            kind,
            JOINT.join(menu.items),
            menu.reach,
            menu.low,
            menu.high,
            is_clear,
        )
        for offer in offers.by_size
        for kind, menu, is_clear in (
            ("best", offer.best, offer.is_clearly_better),
            ("best-liked", offer.best_liked, False),
        )
    ]
    return pd.DataFrame(rows, columns=_MENU_COLUMNS)


def methods_table(answers: Answers) -> pd.DataFrame:
    """Return methods.csv, whose column `clear` says if a method clearly beats the consensus.

    Folds share their training data, so on pure noise one method can lead by the luck of the split.
    A lead therefore counts only if a test shows that the method had something to learn, or if it is
    far beyond such luck.
    """
    methods = answers.comparison.methods
    if methods.empty:
        return methods.assign(clear=False)
    tests = tests_table(answers)
    significant = set(tests["model"][passes(tests["p_holm"])])
    had_reason = np.where(
        methods["uses"] == "covariates",
        ("covariates" in significant) | passes(methods["p"], among=FAR_BEYOND_LUCK),
        "overall" in significant,
    )
    is_ahead = passes(methods["p"]) & (methods["difference"] <= -LEAST_GAIN)
    has_no_lead = methods["method"].isin(answers.comparison.rules_without_lead)
    return methods.assign(clear=is_ahead & had_reason & ~has_no_lead)
