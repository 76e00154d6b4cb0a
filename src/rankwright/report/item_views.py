"""The parts of the analyst's report that are about items, with every name as its label."""

from typing import Any, NamedTuple

import pandas as pd

from rankwright.fitting.covariance import Z_95
from rankwright.report.group_views import effects_view
from rankwright.report.interval_plots import IntervalPlot, interval_plot, range_plot
from rankwright.survey.findings.decisions import has_menus, in_top
from rankwright.survey.findings.presentation import ItemPresentation
from rankwright.survey.findings.wording import on_scale
from rankwright.survey.privacy.results import Results

MOST_PLOTTED = 25
MOST_IN_MATRIX = 10
MOST_ROUNDS = 10


class _Rounds(NamedTuple):
    """Each item's votes in each round of a runoff. It has None once it is out."""

    numbers: list[int]
    votes: dict[Any, list[float | None]]
    winners: list[str]


def item_views(results: Results) -> dict[str, Any]:
    """Return the template's variables for the sections on items."""
    presentation = ItemPresentation(results)
    labels, tables = results.labels, results.tables

    def labelled(table: pd.DataFrame) -> pd.DataFrame:
        names = table.columns.intersection(["item", "other"])
        return table.assign(**{name: table[name].map(labels.item, "ignore") for name in names})

    is_rare = tables["items"]["item"].isin(results.order.too_little_seen)
    items = labelled(tables["items"]).assign(is_rare=is_rare)
    items = items.sort_values("is_rare", kind="stable", ignore_index=True)
    adjusted = anchored = None
    if results.order.held_equal:
        adjusted = _on_scale(
            items.sort_values(["group", "adjusted_place"]),
            presentation.scale,
            "adjusted_",
            presentation.origin,
        )
    if "anchored" in tables:
        rows = labelled(tables["anchored"])
        anchored = interval_plot(rows, rows["score"], Z_95 * rows["se"])
    return {
        "wording": labels.wording,
        "grouped": len(results.order.links.groups) > 1,
        "items": _on_scale(items, presentation.scale, "", presentation.origin),
        "adjusted": adjusted,
        "held_equal": " and ".join(map(labels.name, results.order.held_equal)),
        "anchored": anchored,
        "most_plotted": MOST_PLOTTED,
        "menus": _menus(results),
        "wanted": in_top(results.offers),
        "counts": labelled(tables["counts"]).to_dict("records"),
        "rounds": _rounds(results),
        "leaders": items["item"][:MOST_IN_MATRIX].tolist(),
        "duels": labelled(tables["pairs"]).set_index(["item", "other"]).to_dict("index"),
        "attributes": effects_view(presentation, "attributes"),
        "new_items": labelled(results.new_items).to_dict("records"),
        "methods": _methods(tables["methods"]),
    }


def _on_scale(items: pd.DataFrame, scale: str, prefix: str, origin: float) -> IntervalPlot:
    ends = [items[f"{prefix}{scale}{end}"].mask(items["is_rare"]) for end in ("", "_low", "_high")]
    cells = ["" if pd.isna(value) else on_scale(value, scale) for value in ends[0]]
    return range_plot(items.assign(cell=cells), *ends, origin=origin)


def _menus(results: Results) -> IntervalPlot | None:
    """Plot each size's best menu, and under it the best-liked items if they are others."""
    rows = []
    for offer in results.offers.by_size if has_menus(results) else []:
        rows.append({**vars(offer.best), "is_best": True, "is_exact": offer.is_exact})
        if offer.best_liked.items != offer.best.items:
            rows.append({**vars(offer.best_liked), "is_best": False, "is_exact": True})
    if not rows:
        return None
    names = [list(map(results.labels.item, row["items"])) for row in rows]
    table = pd.DataFrame(rows).assign(names=pd.Series(names))
    return range_plot(table, *(100 * table[column] for column in ("reach", "low", "high")))


def _rounds(results: Results) -> _Rounds | None:
    """Return the first round and the last ones, with those who stayed longest on top."""
    runoff = results.order.runoff
    label = results.labels.item
    if runoff is None:
        return None
    votes = results.table("runoff").pivot(index="item", columns="round", values="votes")
    votes = votes.sort_values(list(reversed(votes.columns)), ascending=False)
    numbers = sorted({1, *map(int, votes.columns[1 - MOST_ROUNDS :])})
    shown = votes[numbers].astype(object).where(votes.notna(), None)
    by_item = {label(str(item)): row.tolist() for item, row in shown.iterrows()}
    return _Rounds(numbers, by_item, list(map(label, runoff.winners)))


def _methods(table: pd.DataFrame) -> IntervalPlot | None:
    if table.empty:
        return None
    return range_plot(table, *(100 * table[column] for column in ("difference", "low", "high")))
