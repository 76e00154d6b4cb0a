"""An analysis's results as the tables that the user gets."""

from typing import Any

import numpy as np
import pandas as pd

from rankwright.rankings.data import Rankings
from rankwright.survey.consensus import places_of

_ITEM_COLUMNS = ["item", "place", "score", "se", "place_low", "place_high"]
_EFFECT_COLUMNS = ["model", "term", "item", "estimate", "se"]


def items_table(results: dict[str, Any]) -> pd.DataFrame:
    table = pd.DataFrame(results["consensus"]["items"])
    if model := results["attributes"]["model"]:
        table["attribute_score"] = model["scores"]
        table["attribute_place"] = places_of(np.array(model["scores"]))
    table = table[[*_ITEM_COLUMNS, *table.columns.drop(_ITEM_COLUMNS)]]
    return table.sort_values(["group", "place"], kind="stable")


def effects_table(results: dict[str, Any]) -> pd.DataFrame:
    lines = [
        line | {"model": part}
        for part in ("attributes", "covariates")
        for line in pd.DataFrame(results[part].get("effects", {})).to_dict("records")
    ]
    return pd.DataFrame(lines, columns=_EFFECT_COLUMNS)


def segment_scores_table(results: dict[str, Any]) -> pd.DataFrame:
    items = pd.DataFrame(results["consensus"]["items"])
    parts = []
    for number, segment in enumerate(results["segments"]["segments"], 1):
        part = items[["item", "group"]].assign(
            segment=number, share=segment["share"], score=segment["scores"]
        )
        part["place"] = part.groupby("group")["score"].transform(lambda s: places_of(s.to_numpy()))
        parts.append(part.sort_values(["group", "place"], kind="stable"))
    return pd.concat(parts)[["segment", "share", "item", "place", "score", "group"]]


def all_tables(results: dict[str, Any], rankings: Rankings) -> dict[str, pd.DataFrame]:
    """By file name."""
    return {
        "items.csv": items_table(results),
        "effects.csv": effects_table(results),
        "pairs.csv": pd.DataFrame(results["consensus"]["pairs"]),
        "segments.csv": pd.DataFrame(
            {"respondent": rankings.respondent_names, **results["segments"]["members"]}
        ),
        "segment_scores.csv": segment_scores_table(results),
        "methods.csv": pd.DataFrame(results["comparison"]["methods"]),
    }


def summary(results: dict[str, Any]) -> dict[str, Any]:
    consensus, read, items = results["consensus"], results["reading"], items_table(results)
    return {
        "log_likelihood": {
            part: results[part].get("log_likelihood")
            for part in ("consensus", "attributes", "covariates")
        },
        "n_segments": len(results["segments"]["segments"]),
        "weak_prior": consensus["prior"],
        "never_won": consensus["never_won"],
        "never_lost": consensus["never_lost"],
        "groups": [part["item"].tolist() for _, part in items.groupby("group")],
        "read": {key: value for key, value in read.items() if key not in ("dropped", "notes")},
        "dropped": read["dropped"],
        "notes": [*read["notes"], *results["attributes"]["notes"], *results["covariates"]["notes"]],
    }
