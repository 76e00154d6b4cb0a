"""This module prepares the page's tables of counts, with every item under its label."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import pandas as pd

from rankwright.survey.findings.wording import Finding
from rankwright.survey.privacy.results import Results

MOST_IN_MATRIX = 10
MOST_ROUNDS = 10


class _Rounds(NamedTuple):
    """Each item's votes in each round of a runoff. It has None once it is out.

    Attributes:
        live: The ballots that are still in the count in each round.
    """

    numbers: list[int]
    votes: dict[Any, list[float | None]]
    live: list[float]
    winners: list[str]


def count_views(results: Results, findings: Iterable[Finding]) -> dict[str, Any]:
    """Return the template's variables for the tables on items."""
    label = results.labels.item

    def labelled(table: pd.DataFrame) -> pd.DataFrame:
        names = table.columns.intersection(["item", "other"])
        return table.assign(**{name: table[name].map(label, "ignore") for name in names})

    items = results.table("items")
    items = labelled(items).assign(is_rare=items["item"].isin(results.order.too_little_seen))
    items = items.sort_values("is_rare", kind="stable")
    quoted = [pair for finding in findings for pair in finding.about.get("pairs", [])]
    return {
        "grouped": len(results.order.links.groups) > 1,
        "items": items.to_dict("records"),
        "counts": labelled(results.table("counts")).to_dict("records"),
        "rounds": _rounds(results),
        "leaders": items["item"][:MOST_IN_MATRIX].tolist(),
        "duels": labelled(results.table("pairs")).set_index(["item", "other"]).to_dict("index"),
        "quoted_duels": list(dict.fromkeys((label(item), label(other)) for item, other in quoted)),
        "new_items": labelled(results.new_items).to_dict("records"),
    }


def _rounds(results: Results) -> _Rounds | None:
    """Return the first round and the last ones, with those who stayed longest on top."""
    runoff = results.order.runoff
    label = results.labels.item
    if runoff is None or results.reading.kind != "ballots":
        return None
    votes = results.table("runoff").pivot(index="item", columns="round", values="votes")
    votes = votes.sort_values(list(reversed(votes.columns)), ascending=False)
    numbers = sorted({1, *map(int, votes.columns[1 - MOST_ROUNDS :])})
    shown = votes[numbers].astype(object).where(votes.notna(), None)
    by_item = {label(str(item)): row.tolist() for item, row in shown.iterrows()}
    return _Rounds(
        numbers, by_item, votes[numbers].sum().tolist(), list(map(label, runoff.winners))
    )
