"""This module prepares the part of a survey's report that is about products.

A *coding* says how the options' attributes, such as brand and price, become coefficients.
"""

import base64
import hashlib
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from rankwright.arrays import Array
from rankwright.fitting.attribute import Attribute
from rankwright.fitting.coding import Coding, Refinement
from rankwright.report.interval_plots import IntervalPlot, range_plot
from rankwright.survey.findings.presentation import ProductPresentation
from rankwright.survey.labels import Labels
from rankwright.survey.privacy.results import Results
from rankwright.survey.products.market import DRAWS_FOR_ERRORS, Market
from rankwright.survey.products.scenario import Scenario

MOST_PRODUCTS = 8
SCRIPT = (Path(__file__).parent / "templates" / "simulator.js").read_text(encoding="utf-8")


class _Simulator(NamedTuple):
    """This holds the example products, their shares, and the `numbers` for the page's script."""

    attributes: list[Attribute]
    products: list[dict[Any, Any]]
    shares: list[dict[Any, Any]]
    curve: list[dict[Any, Any]]
    numbers: dict[str, Any]


def market_views(results: Results) -> dict[str, Any]:
    """Return the template's variables for the sections on products, and for the simulator."""
    market, labels = results.market, results.labels
    assert market is not None
    assert results.scenario is not None
    presentation = ProductPresentation(results)
    importance = _labelled(results.table("importance"), labels)
    ends = (100 * importance[f"importance{end}"] for end in ("", "_low", "_high"))
    partworths = _labelled(presentation.points(results.table("partworths"), "mean"), labels)
    partworths = partworths.assign(
        label=partworths["item"].map(presentation.level_label),
        mean=partworths["value"],
        sd=partworths["sd"] * partworths["item"].map(presentation.span),
    )
    willingness = results.table("willingness")
    willingness = willingness[willingness["value_low"] < willingness["value_high"]]
    return {
        "importance": range_plot(importance, *ends),
        "partworths": range_plot(
            partworths, *(partworths[end] for end in ("value", "low", "high"))
        ),
        "willingness": _willingness(willingness, market.coding, labels)
        if len(willingness)
        else None,
        "labels": labels,
        "price_varies": any(market.price in each.names for each in market.coding.refinements),
        "price": market.price and _with_unit(market.price, results),
        "simulator": _simulator(market, results.scenario),
        "script": SCRIPT,
        "script_hash": base64.b64encode(hashlib.sha256(SCRIPT.encode()).digest()).decode(),
    }


def _with_unit(column: str, results: Results) -> str:
    unit = results.reading.units.get(column)
    return results.labels.name(column) + (f" ({unit})" if unit else "")


def _willingness(table: pd.DataFrame, coding: Coding, labels: Labels) -> IntervalPlot:
    changes = [
        _change(coding.attribute(attribute), level, labels)
        for attribute, level in zip(table["attribute"], table["level"], strict=True)
    ]
    ends = (table[name] for name in ("value", "value_low", "value_high"))
    return range_plot(_labelled(table, labels).assign(label=changes), *ends)


def _change(attribute: Attribute, level: str, labels: Labels) -> str:
    if not attribute.levels:
        return "with it" if attribute.is_flag else "one unit more"
    new, first = (labels.value(value, attribute.name) for value in (level, attribute.levels[0]))
    return f"{new} instead of {first}"


def _labelled(table: pd.DataFrame, labels: Labels) -> pd.DataFrame:
    return table.assign(attribute=table["attribute"].map(labels.name))


def _simulator(market: Market, scenario: Scenario) -> _Simulator:
    curves = scenario.curves
    return _Simulator(
        attributes=market.coding.attributes,
        products=scenario.products.to_dict("records"),
        shares=scenario.shares.to_dict("records"),
        curve=curves[curves["product"] == scenario.products.index[0]].to_dict("records"),
        numbers=_numbers(market),
    )


def _numbers(market: Market) -> dict[str, Any]:
    """Return the market for the page's script. Levels are numbered, so it has no user's text."""
    coding = market.coding
    one_sign = coding.one_sign
    return {
        "attributes": [
            {
                "rows": attribute.rows.tolist(),
                "centre": attribute.centre,
                "range": attribute.values[:1] + attribute.values[-1:],
                "isOptional": attribute.is_optional,
            }
            for attribute in coding.attributes
        ],
        "hasOptOut": coding.has_opt_out,
        "price": coding.names.index(market.price) if market.price else None,
        "draws": _rounded(market.draws, 2),
        "means": _rounded(market.means, 4),
        "roots": _rounded(market.roots, 3),
        "drawsForErrors": DRAWS_FOR_ERRORS,
        "refinements": [_refinement(coding, refinement) for refinement in coding.refinements],
        "oneSign": {"knee": one_sign.knee, "stretch": one_sign.stretch, **vars(one_sign)},
        "pairings": [
            vars(pairing)
            | {key: coding.names.index(vars(pairing)[key]) for key in ("given", "name")}
            for pairing in market.pairings
        ],
        "mostProducts": MOST_PRODUCTS,
    }


def _refinement(coding: Coding, refinement: Refinement) -> dict[str, Any]:
    numbers = {
        "kind": refinement.kind,
        "attributes": list(map(coding.names.index, refinement.names)),
        "weight": refinement.weight,
    }
    if refinement.kind != "curve":
        return numbers
    attribute = coding.attribute(refinement.names[0])
    return numbers | {"values": attribute.values, "bends": attribute.bends.tolist()}


def _rounded(values: Array, decimals: int) -> Any:
    return values.astype(float).round(decimals).tolist()
