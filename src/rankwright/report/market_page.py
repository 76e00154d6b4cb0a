"""This module prepares the part of a survey's report that is about products.

A *coding* says how the options' attributes, such as brand and price, become coefficients.
"""

from typing import Any

import pandas as pd

from rankwright.fitting.attribute import Attribute
from rankwright.fitting.coding import Coding
from rankwright.report.interval_plots import IntervalPlot, range_plot
from rankwright.report.simulator_view import simulator_views
from rankwright.survey.findings.presentation import ProductPresentation
from rankwright.survey.labels import Labels
from rankwright.survey.privacy.results import Results


def market_views(results: Results) -> dict[str, Any]:
    """Return the template's variables for the sections on products, and for the simulator."""
    market, labels = results.market, results.labels
    assert market is not None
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
        **simulator_views(results),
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
