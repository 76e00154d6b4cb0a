"""The parts of the analyst's report that show the curves, and say how far to trust the model."""

from typing import Any, NamedTuple

import pandas as pd

from rankwright.fitting.covariance import Z_95
from rankwright.report.line_charts import LineChart, line_chart
from rankwright.survey.checks import assumptions
from rankwright.survey.labels import Labels
from rankwright.survey.privacy.results import Results

QUESTIONS = {
    assumptions.STRAIGHT_LINE: "Does each further unit count as much as the last?",
    assumptions.NO_INTERACTION: "Is a feature worth the same beside any other?",
    assumptions.ABSENCE: "Is lacking a feature like having an average one?",
    assumptions.ONE_SIGN: "Does a higher price put everybody off?",
    assumptions.SOMETIMES_WINS: "Does every level sometimes win?",
    assumptions.SOMETIMES_LOSES: "Does every level sometimes lose?",
    assumptions.NO_POSITION: "Is it all the same where an option stands on the screen?",
    assumptions.ONE_TASTE: "Does everybody have the same taste?",
    assumptions.NO_CAMPS: "Do tastes shade into each other, with no separate camps?",
}


class CheckRow(NamedTuple):
    question: str
    about: str
    is_broken: bool
    action: str


class CrossTable(NamedTuple):
    """This holds the worth of each level of one category (a row) at each level of another."""

    title: str
    columns: list[str]
    rows: dict[str, list[float]]


def model_views(results: Results) -> dict[str, Any]:
    """Return the template's variables for the curves and the checks."""
    charts, grids = _curves(results)
    return {
        "held_out": results.held_out,
        "checks": _checks(results.table("checks"), results.labels),
        "curve_charts": charts,
        "curve_grids": grids,
    }


def _checks(table: pd.DataFrame, labels: Labels) -> list[CheckRow]:
    """Return a row for each check that changed something, and one for the rest of each kind."""
    rows = []
    table = table[table["assumption"] != assumptions.SKEW]  # a matter of method, not of trust
    for assumption, of_kind in table.groupby("assumption", sort=False):
        question = QUESTIONS[str(assumption)]
        about = of_kind["about"].map(lambda text: _labelled(text, labels))
        is_notable = of_kind["action"] != assumptions.NO_ACTION
        for check in of_kind.assign(about=about)[is_notable].to_dict("records"):
            rows.append(CheckRow(question, check["about"], check["clear"], check["action"]))
        if len(rest := about[~is_notable]):
            others = " other" if is_notable.any() else ""
            names = ", ".join(rest) if len(rest) <= 2 else f"{len(rest)}{others} cases"
            rows.append(CheckRow(question, names, False, assumptions.NO_ACTION))
    return rows


def _labelled(about: str, labels: Labels) -> str:
    return " and ".join(map(labels.name, about.split(assumptions.JOINT)))


def _curves(results: Results) -> tuple[list[LineChart], list[CrossTable]]:
    """Return a chart of each quantity that is not a plain line, and a table of each other pair."""
    labels, table = results.labels, results.table("checks")
    is_curved = (table["assumption"] == assumptions.STRAIGHT_LINE) & (
        table["action"] != assumptions.NO_ACTION
    )
    curves = results.table("curves")
    curves = curves[curves["given"].notna() | curves["attribute"].isin(table["about"][is_curved])]
    charts, grids = [], []
    for _, rows in curves.groupby(["attribute", "given_attribute"], sort=False, dropna=False):
        attribute, other = rows[["attribute", "given_attribute"]].iloc[0]
        title = labels.name(attribute)
        names = [""] * len(rows)
        if pd.notna(other):
            title += f", by {labels.name(other)}"
            names = [labels.value(level, other) for level in rows["given"]]
        if rows["level"].notna().any():
            by_level = rows.groupby("level", sort=False)["partworth"]
            cells = {
                labels.value(str(level), attribute): list(worths) for level, worths in by_level
            }
            grids.append(CrossTable(title, list(dict.fromkeys(names)), cells))
            continue
        worths, margins = rows["partworth"], Z_95 * rows["se"]
        points = {
            "x": rows["value"],
            "y": worths,
            "low": worths - margins,
            "high": worths + margins,
        }
        charts.append(line_chart(title, pd.DataFrame(points).assign(name=names)))
    return charts, grids
