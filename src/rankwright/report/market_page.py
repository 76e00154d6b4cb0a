"""The part of the analyst's report that is about products."""

import base64
import hashlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.fitting.coding import Attribute, Coding
from rankwright.fitting.covariance import Z_95
from rankwright.report.group_views import GroupView, groups_are_shown, segment_views
from rankwright.report.interval_plots import IntervalPlot, interval_plot, range_plot
from rankwright.report.side_by_side import SideBySide, side_by_side
from rankwright.survey.answers import Answers
from rankwright.survey.findings.product_segments import segments_in_words
from rankwright.survey.labels import Labels
from rankwright.survey.products.market import (
    CURVE_POINTS,
    DRAWS_FOR_ERRORS,
    Market,
    price_curve,
    shares_of,
)
from rankwright.survey.products.partworths import Partworths

N_EXAMPLES = 3
MOST_PRODUCTS = 8
SCRIPT = (Path(__file__).parent / "templates" / "simulator.js").read_text(encoding="utf-8")


class _Simulator(NamedTuple):
    """The example products with their shares, and the `numbers` that the page's script needs."""

    attributes: list[Attribute]
    products: list[dict[Any, Any]]
    shares: list[dict[Any, Any]]
    curve: list[dict[Any, Any]]
    numbers: dict[str, Any]


def market_views(answers: Answers, tables: dict[str, pd.DataFrame]) -> dict[str, Any]:
    found = answers.partworths
    coding = found.market.coding
    labels = answers.survey.labels
    importance = _labelled(tables["importance"], labels)
    partworths = _over_the_range(tables["partworths"], coding, ["mean", "se", "sd"])
    partworths = _labelled(partworths, labels)
    willingness = tables["willingness"]
    willingness = willingness[willingness["value_low"] < willingness["value_high"]]
    views = {
        "importance": range_plot(importance, *(100 * importance.iloc[:, at] for at in (1, 2, 3))),
        "partworths": interval_plot(partworths, partworths["mean"], Z_95 * partworths["se"]),
        "willingness": _willingness(willingness, coding, labels) if len(willingness) else None,
        "labels": labels,
        "price": found.market.price and labels.name(found.market.price),
        "simulator": _simulator(found),
        "script": SCRIPT,
        "script_hash": base64.b64encode(hashlib.sha256(SCRIPT.encode()).digest()).decode(),
    }
    return views | (_on_people(answers, tables) if answers.survey.has_products else {})


def _over_the_range(table: pd.DataFrame, coding: Coding, columns: list[str]) -> pd.DataFrame:
    """Blocks of part-worths with a `label`, each quantity's from its least value to its most.

    The opt-out's is on another scale, and is left out.
    """
    n_partworths = len(coding.labels())
    features = table[np.arange(len(table)) % n_partworths < n_partworths - coding.has_opt_out]
    spans = {own.name: 1.0 if own.levels else np.ptp(own.values) for own in coding.attributes}
    scaled = features[columns].mul(features["attribute"].map(spans), axis=0)
    ends = {own.name: _ends_of(own) for own in coding.attributes if not own.levels}
    levels = features["level"].where(features["level"].notna(), features["attribute"].map(ends))
    return features.drop(columns=columns).join(scaled).assign(label=levels)


def _ends_of(quantity: Attribute) -> str:
    least, most = quantity.values[0], quantity.values[-1]
    return "with it" if quantity.values == [0, 1] else f"{most:,.10g} instead of {least:,.10g}"


def _willingness(table: pd.DataFrame, coding: Coding, labels: Labels) -> IntervalPlot:
    by_name = {own.name: own for own in coding.attributes}
    changes = [
        f"{labels.value(level, own.name)} instead of {labels.value(own.levels[0], own.name)}"
        if own.levels
        else ("with it" if own.values == [0, 1] else "one unit more")
        for own, level in zip(table["attribute"].map(by_name), table["level"], strict=True)
    ]
    ends = (table[name] for name in ("value", "value_low", "value_high"))
    return range_plot(_labelled(table, labels).assign(label=changes), *ends)


def _on_people(answers: Answers, tables: dict[str, pd.DataFrame]) -> dict[str, Any]:
    coding = answers.survey.shown_coding
    labels = answers.survey.labels
    groups = []
    for column in tables["group_partworths"]["column"].unique():
        own = tables["group_partworths"][tables["group_partworths"]["column"] == column]
        lines = own.assign(
            series=[labels.value(group, column) for group in own["group"]],
            badge=(own["group"].factorize()[0] + 1).astype(str),
            size=own["respondents"],
            value=own["mean"],
        )
        table = _side_by_side(lines, coding, labels)
        is_shown = groups_are_shown(tables["tests"], column)
        groups.append(GroupView(labels.name(column), table, None, is_shown, []))
    segments = tables["segment_partworths"]
    lines = segments.assign(
        series=segments["segment"].map("Segment {}".format),
        badge=segments["segment"].astype(str),
        size=[answers.segments.segments[number - 1].size for number in segments["segment"]],
    )
    return {
        "groups": groups,
        "segment_plot": _side_by_side(lines, coding, labels),
        "segments": segment_views(answers, segments_in_words(answers.segments.segments, coding)),
    }


def _side_by_side(table: pd.DataFrame, coding: Coding, labels: Labels) -> SideBySide:
    lines = _labelled(_over_the_range(table, coding, ["value", "se"]), labels)
    lines = lines.assign(
        item=lines["attribute"] + ": " + lines["label"],
        low=lines["value"] - Z_95 * lines["se"],
        high=lines["value"] + Z_95 * lines["se"],
        cell=[f"{value:z.1f}".replace("-", "−") for value in lines["value"]],
    )
    return side_by_side(lines, lines["item"].unique().tolist())


def _labelled(table: pd.DataFrame, labels: Labels) -> pd.DataFrame:
    """A table with an `attribute`, and perhaps a `label` that is one of its levels."""
    if "label" in table:
        table = table.assign(label=list(map(labels.value, table["label"], table["attribute"])))
    return table.assign(attribute=table["attribute"].map(labels.name))


def _simulator(found: Partworths) -> _Simulator:
    market = found.market
    products = _examples(found)
    price = market.price_attribute
    return _Simulator(
        attributes=market.coding.attributes,
        products=products.to_dict("records"),
        shares=shares_of(market, products).to_dict("records"),
        curve=price_curve(market, products, 0, price).to_dict("records") if price else [],
        numbers=_numbers(market),
    )


def _examples(found: Partworths) -> pd.DataFrame:
    """Products that differ in their first attribute, and are otherwise of the middle kind."""
    coding = found.market.coding
    first = next((own for own in coding.attributes if own.levels), coding.attributes[0])
    options: list[Any] = list(first.levels or first.values)
    if first.levels:
        worths = first.rows @ found.mean[coding.terms_of(first.name)]
        options = [options[at] for at in np.argsort(-worths, kind="stable")]
    options = options[:N_EXAMPLES]
    columns: dict[str, Any] = {}
    for attribute in coding.attributes:
        shown: list[Any] = list(attribute.levels or attribute.values)
        columns[attribute.name] = options if attribute is first else shown[len(shown) // 2]
    return pd.DataFrame(columns, [f"Product {at + 1}" for at in range(len(options))])


def _numbers(market: Market) -> dict[str, Any]:
    """No text of the user's is among them: a level is known by its number."""
    coding = market.coding
    return {
        "attributes": [
            {
                "rows": own.rows.tolist(),
                "centre": own.centre,
                "range": own.values[:1] + own.values[-1:],
            }
            for own in coding.attributes
        ],
        "hasOptOut": coding.has_opt_out,
        "price": coding.names.index(market.price) if market.price else None,
        "draws": _rounded(market.draws, 2),
        "means": _rounded(market.means, 4),
        "roots": _rounded(market.roots, 3),
        "drawsForErrors": DRAWS_FOR_ERRORS,
        "curvePoints": CURVE_POINTS,
        "mostProducts": MOST_PRODUCTS,
    }


def _rounded(values: Array, decimals: int) -> Any:
    return values.astype(float).round(decimals).tolist()
