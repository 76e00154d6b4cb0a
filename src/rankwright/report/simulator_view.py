"""This module prepares a report's market simulator: what it opens on, and its script's numbers."""

import base64
import hashlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.fitting.attribute import Attribute
from rankwright.fitting.coding import Coding, Refinement
from rankwright.report.line_charts import BOTTOM, LEFT, RIGHT, TOP, LineChart, line_chart
from rankwright.survey.checks.extremes import Extreme
from rankwright.survey.findings.amounts import heading_of
from rankwright.survey.privacy.results import Results
from rankwright.survey.products.market import DRAWS_FOR_ERRORS, Market
from rankwright.survey.products.nests import LEAST_INDEPENDENCE
from rankwright.survey.products.pairings import Pairing
from rankwright.survey.products.scenario import Scenario
from rankwright.survey.products.shares import whole_percentages

MOST_PRODUCTS = 12
SCRIPT = "".join(
    (Path(__file__).parent / "templates" / name).read_text(encoding="utf-8")
    for name in ("market.js", "simulator.js")
)
# An axis of shares ends at one of these. Each gives six round marks, which the script relabels.
AXIS_ENDS = [0.05, 0.1, 0.25, 0.5, 1.0]


class _PriceCurve(NamedTuple):
    chart: LineChart
    points: list[dict[Any, Any]]


class _Simulator(NamedTuple):
    """This holds the opening market, and the `numbers` for the page's script.

    Attributes:
        titles: What each attribute is called, by its name.
        listed: The names of the attributes whose value is picked from a list, and not typed.
    """

    attributes: list[Attribute]
    titles: dict[str, str]
    listed: list[str]
    products: list[dict[Any, Any]]
    shares: list[dict[Any, Any]]
    curves: list[_PriceCurve]
    numbers: dict[str, Any]


def simulator_views(results: Results) -> dict[str, Any]:
    """Return the template's variables for the simulator."""
    market, scenario = results.market, results.scenario
    assert market is not None
    assert scenario is not None
    products, shares = scenario.products, scenario.shares
    simulator = _Simulator(
        attributes=market.coding.attributes,
        titles={name: heading_of(results, name) for name in market.coding.names},
        listed=[each.name for each in market.coding.attributes if _is_listed(each, products)],
        products=products.to_dict("records"),
        shares=shares.assign(whole=whole_percentages(shares["share"])).to_dict("records"),
        curves=_curves(market, scenario),
        numbers=_numbers(market, products),
    )
    return {
        "simulator": simulator,
        "script": SCRIPT,
        "script_hash": base64.b64encode(hashlib.sha256(SCRIPT.encode()).digest()).decode(),
    }


def _is_listed(attribute: Attribute, products: pd.DataFrame) -> bool:
    is_yes_or_no = attribute.is_flag and products[attribute.name].dropna().isin([0, 1]).all()
    return bool(attribute.levels or is_yes_or_no)


def _curves(market: Market, scenario: Scenario) -> list[_PriceCurve]:
    """Return each product's price curve, all on the same axes."""
    if (price := market.price_attribute) is None:
        return []
    highest = np.max(scenario.curves["share_high"].to_numpy(), initial=0)
    axis_end = next((end for end in AXIS_ENDS if end >= highest), 1.0)
    curves = []
    for name in scenario.products.index:
        points = scenario.curves[scenario.curves["product"] == name]
        rows = pd.DataFrame({"name": name, "x": points["price"]})
        rows[["y", "low", "high"]] = 100 * points[["share", "share_low", "share_high"]]
        chart = line_chart(name, rows, (price.values[0], price.values[-1]), (0, 100 * axis_end))
        y_ticks = [tick._replace(label=f"{tick.label}%") for tick in chart.y_ticks]
        curves.append(_PriceCurve(chart._replace(y_ticks=y_ticks), points.to_dict("records")))
    return curves


def _numbers(market: Market, products: pd.DataFrame) -> dict[str, Any]:
    """Return the market for the page's script. Levels are numbered, so it has no user's text."""
    coding, price = market.coding, market.price_attribute
    one_sign = coding.one_sign
    return {
        "attributes": [
            _attribute(attribute, products) | {"weight": weight}
            for attribute, weight in zip(coding.attributes, market.likeness.weights, strict=True)
        ],
        "hasOptOut": coding.has_opt_out,
        "price": coding.names.index(price.name) if price else None,
        "curvePrices": market.curve_prices(price).tolist() if price else [],
        "draws": _rounded(market.draws, 2),
        "means": _rounded(market.means, 4),
        "roots": _rounded(market.roots, 3),
        "drawsForErrors": DRAWS_FOR_ERRORS,
        "leastIndependence": LEAST_INDEPENDENCE,
        "refinements": [_refinement(coding, refinement) for refinement in coding.refinements],
        "oneSign": {"knee": one_sign.knee, "stretch": one_sign.stretch, **vars(one_sign)},
        "pairings": [_pairing(coding, pairing) for pairing in market.pairings],
        "extremes": [_extreme(coding, extreme) for extreme in market.extremes],
        "mostProducts": max(MOST_PRODUCTS, len(products)),
        "chart": {"left": LEFT, "right": RIGHT, "top": TOP, "bottom": BOTTOM},
        "axisEnds": AXIS_ENDS,
    }


def _attribute(attribute: Attribute, products: pd.DataFrame) -> dict[str, Any]:
    """Describe an attribute. A field is `allowed` the range shown, and what the page opens on."""
    numbers = {
        "rows": attribute.rows.tolist(),
        "centre": attribute.centre,
        "range": attribute.values[:1] + attribute.values[-1:],
        "isOptional": attribute.is_optional,
    }
    if attribute.levels:
        return numbers
    values = [*attribute.values, *products[attribute.name].dropna()]
    return numbers | {"allowed": [min(values), max(values)]}


def _pairing(coding: Coding, pairing: Pairing) -> dict[str, Any]:
    given = coding.attribute(pairing.given)
    return {
        "given": coding.names.index(pairing.given),
        "level": pairing.level if given.levels else given.values[pairing.level],
        "name": coding.names.index(pairing.name),
        "shown": pairing.shown,
        "mayLack": pairing.may_lack,
    }


def _extreme(coding: Coding, extreme: Extreme) -> dict[str, Any]:
    levels = coding.attribute(extreme.name).levels
    return {
        "attribute": coding.names.index(extreme.name),
        "level": None if extreme.level is None else levels.index(extreme.level),
        "wins": extreme.wins,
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
