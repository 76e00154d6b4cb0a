"""This module describes the charts of the curves and interactions that the answers called for."""

from collections.abc import Iterator

import pandas as pd

from rankwright.fitting.covariance import Z_95
from rankwright.report.chart import Chart, ChartPoint, Row, Series, of_kinds
from rankwright.survey.checks import assumptions
from rankwright.survey.findings.amounts import MEASURES, SCALES, heading_of, shown_value
from rankwright.survey.findings.wording import Finding
from rankwright.survey.privacy.results import Results


def curve_charts(results: Results, findings: list[Finding]) -> Iterator[Chart]:
    """Yield a chart of each quantity that is not a plain line, and of each interaction."""
    checks, curves = results.table("checks"), results.table("curves")
    was_fitted = checks["action"] != assumptions.NO_ACTION
    curved = checks["about"][was_fitted & (checks["assumption"] == assumptions.STRAIGHT_LINE)]
    curves = curves[curves["given"].notna() | curves["attribute"].isin(curved)]
    by_chart = curves.groupby(["attribute", "given_attribute"], sort=False, dropna=False)
    for number, (_, rows) in enumerate(by_chart, 1):
        yield _chart(results, f"curve-{number}", rows, findings)


def _chart(results: Results, name: str, table: pd.DataFrame, findings: list[Finding]) -> Chart:
    labels = results.labels
    attribute, other = table[["attribute", "given_attribute"]].iloc[0]
    title = f"Appeal by {labels.noun(attribute)}"
    note = "Higher is better liked."
    series = []
    told = of_kinds(findings, ["curve"], attribute=attribute)
    if pd.notna(other):
        title += f", for each {labels.noun(other)}"
        note += f" The figures average zero for each {labels.noun(other)}, so compare how they "
        note += "change, and not how high they are."
        levels = enumerate(table["given"].unique(), 1)
        series = [Series(labels.value(level, other), str(number)) for number, level in levels]
        told = of_kinds(findings, ["interaction"], attributes=[attribute, other])
    has_levels = table["level"].notna().any()
    rows = []
    for option, lines in table.groupby("level" if has_levels else "value", sort=False):
        points = [
            ChartPoint(worth, worth - Z_95 * error, worth + Z_95 * error)
            for worth, error in lines[["partworth", "se"]].to_numpy()
        ]
        if has_levels:
            rows.append(Row(labels.value(str(option), attribute), points))
        else:
            value = lines["value"].iloc[0]
            rows.append(Row(shown_value(results, attribute, value), points, x=value))
    return Chart(
        name=name,
        title=title,
        heading=heading_of(results, attribute),
        measure=MEASURES["part-worth"],
        form=SCALES["part-worth"],
        rows=rows,
        note=note,
        shape="dots" if has_levels else "lines",
        series=series,
        findings=told,
    )
