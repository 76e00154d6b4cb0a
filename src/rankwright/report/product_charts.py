"""This module describes the charts of a survey whose options can be put on a market."""

from collections.abc import Iterator

import pandas as pd

from rankwright.fitting.attribute import Attribute
from rankwright.report.chart import Chart, ChartPoint, Row, of_kinds, points_in
from rankwright.survey.findings.amounts import (
    PER_CENT,
    SCALES,
    heading_of,
    money_format,
    shown_value,
    unit_of,
)
from rankwright.survey.findings.presentation import ProductPresentation
from rankwright.survey.findings.products import best_and_worst
from rankwright.survey.findings.wording import Finding
from rankwright.survey.gate import passes
from rankwright.survey.privacy.results import Results
from rankwright.survey.products.market import Market
from rankwright.survey.products.scenario import Scenario
from rankwright.survey.products.shares import whole_percentages


def market_charts(results: Results, findings: list[Finding]) -> Iterator[Chart]:
    """Yield the shares in the user's own market, and each product's price curve."""
    scenario, market = results.scenario, results.market
    if scenario is None or market is None or not scenario.is_given:
        return
    yield _shares(results, market, scenario, findings)
    for number, finding in enumerate(of_kinds(findings, ["price curve"]), 1):
        product, price = finding.about["product"], str(market.price)
        curve = scenario.curves[scenario.curves["product"] == product].dropna(subset="share")
        rows = [
            Row(shown_value(results, price, value), points, x=value)
            for value, points in zip(curve["price"], points_in(curve, "share", 100), strict=True)
        ]
        yield Chart(
            name=f"price-curve-{number}",
            title=f"{results.labels.item(product)}: its share at each {results.labels.noun(price)}",
            heading=heading_of(results, price),
            measure="Share who would pick it",
            form=PER_CENT,
            rows=rows,
            note="Only this product's price changes.",
            shape="lines",
            findings=[finding],
        )


def _shares(results: Results, market: Market, scenario: Scenario, findings: list[Finding]) -> Chart:
    presentation = ProductPresentation(results)
    # As in the simulator, the whole percentages add up to 100.
    in_wholes = scenario.shares.assign(share=whole_percentages(scenario.shares["share"]) / 100)
    points = points_in(in_wholes, "share", 100)
    rows = [
        Row(
            results.labels.item(str(product)),
            shares,
            ", ".join(
                presentation.option_label(market.coding.attribute(str(attribute)), value)
                for attribute, value in values.dropna().items()
            ),
        )
        for (product, values), shares in zip(scenario.products.iterrows(), points, strict=False)
    ]
    rows += [Row("None of these", shares, is_faint=True) for shares in points[len(rows) :]]
    return Chart(
        name="market",
        title="Your market",
        heading="Product",
        measure="Share who would pick it",
        form=PER_CENT,
        rows=rows,
        note="The shares take no account of advertising, availability or rivals' reactions.",
        shape="bars",
        findings=of_kinds(findings, ["market"]),
        warning=" ".join(scenario.warnings),
    )


def product_charts(results: Results, findings: list[Finding]) -> Iterator[Chart]:
    """Yield what matters, what people would pay, and the part-worths."""
    market = results.market
    if market is None:
        return
    if len(results.table("importance")) > 1:
        yield _importance(results, findings)
    if len(results.table("willingness").dropna(subset="range")):
        yield _willingness(results, market, findings)
    yield _partworths(results, findings)


def _importance(results: Results, findings: list[Finding]) -> Chart:
    table = results.table("importance")
    labels = map(results.labels.noun, table["attribute"])
    return Chart(
        name="importance",
        title="What sways people's choices",
        heading="Attribute",
        measure="Share of influence",
        form=PER_CENT,
        rows=list(map(Row, labels, points_in(table, "importance", 100))),
        note=(
            "How much each attribute sways a person, on average, as a share of all of them. This "
            "holds for the options that were tested: a wider range of options would count for more."
        ),
        shape="bars",
        findings=of_kinds(findings, ["importance", "no clear importance", "one-sided"]),
    )


def _willingness(results: Results, market: Market, findings: list[Finding]) -> Chart:
    """Chart each attribute's best-liked option against its least liked, as the findings do."""
    presentation = ProductPresentation(results)
    table = results.table("willingness").dropna(subset="range").drop_duplicates("attribute")
    table = table.sort_values("range", ascending=False, kind="stable")
    is_clear = passes(results.table("importance").set_index("attribute")["p_holm"])
    attributes = list(map(market.coding.attribute, table["attribute"]))
    rows = [
        Row(
            presentation.change_label(attribute, *best_and_worst(results, attribute)),
            points,
            "" if is_clear[attribute.name] else "could be chance",
            is_faint=not is_clear[attribute.name],
        )
        for attribute, points in zip(attributes, points_in(table, "range"), strict=True)
    ]
    priced = [
        finding
        for name in table["attribute"]
        for finding in of_kinds(findings, ["part-worth"], attribute=name)
    ]
    return Chart(
        name="willingness",
        title="What people would pay",
        heading="Best-liked option, instead of the least liked",
        measure="Would pay extra",
        form=money_format(results),
        rows=rows,
        note=(
            f"Each amount is the rise in {results.labels.noun(str(market.price))} that would just "
            "cancel the gain for the average person. Where there are rivals, you can usually "
            f"charge less than that. {on_unnamed_money(results)}"
        ).strip(),
        shape="bars",
        findings=[*priced, *of_kinds(findings, ["average willingness", "does not apply"])],
    )


def on_unnamed_money(results: Results) -> str:
    """Return a sentence on the unit of money if the file gives none, or else an empty text."""
    price = results.market and results.market.price
    if not price or unit_of(results, price) or results.table("willingness").empty:
        return ""
    return (
        f"Amounts of money are in the same unit as the survey's {results.labels.noun(price)}. "
        "The survey's data do not name that unit."
    )


def other_levels(results: Results) -> list[Row]:
    """Return what each level is worth against the first, where an attribute has three or more."""
    market = results.market
    if market is None:
        return []
    table = results.table("willingness")
    table = table[table["value_low"] < table["value_high"]]
    presentation = ProductPresentation(results)
    attributes: list[Attribute] = list(map(market.coding.attribute, table["attribute"]))
    return [
        Row(presentation.change_label(attribute, level, attribute.levels[0]), points)
        for attribute, level, points in zip(
            attributes, table["level"], points_in(table, "value"), strict=True
        )
        if len(attribute.levels) > 2
    ]


def _partworths(results: Results, findings: list[Finding]) -> Chart:
    presentation = ProductPresentation(results)
    form = SCALES[presentation.scale]
    table = presentation.points(results.table("partworths"), "mean")
    rows = [
        Row(
            presentation.label(term),
            [ChartPoint(*ends)],
            aside="" if pd.isna(spread) else form(spread * presentation.span(term)),
        )
        for term, spread, *ends in table[["item", "sd", "value", "low", "high"]].to_numpy()
    ]
    people_differ = bool(table["sd"].notna().any())
    others = ("more part-worths", "no part-worth", "no willingness", "confounded")
    return Chart(
        name="partworths",
        title="What each option adds to a product's appeal",
        heading="Option",
        measure=presentation.measure,
        form=form,
        rows=rows,
        note=(
            "Further right is better liked, on average. An option such as a brand is measured from "
            "the average of its alternatives. Researchers call these figures part-worths."
        ),
        findings=[
            *of_kinds(findings, ["part-worth"], is_priced=False),
            *of_kinds(findings, others),
        ],
        aside="Spread between people" if people_differ else "",
    )
