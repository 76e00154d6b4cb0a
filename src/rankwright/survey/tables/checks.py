"""This module makes checks.csv, which says what was tested of the model, and curves.csv."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from rankwright.survey.answers import Answers
from rankwright.survey.checks.assumptions import (
    ABSENCE,
    JOINT,
    NO_ACTION,
    NO_CAMPS,
    NO_INTERACTION,
    NO_POSITION,
    ONE_SIGN,
    ONE_TASTE,
    SKEW,
    SOMETIMES_LOSES,
    SOMETIMES_WINS,
    STRAIGHT_LINE,
)
from rankwright.survey.checks.check import Check
from rankwright.survey.gate import passes
from rankwright.survey.products import curves

COLUMNS = ["assumption", "about", "statistic", "p", "action", "p_adjusted", "clear", "level"]

_ASSUMPTIONS = {
    "curve": (STRAIGHT_LINE, "fitted a curve"),
    "interaction": (NO_INTERACTION, "fitted the interaction"),
    "absence": (ABSENCE, "fitted the worth of not having it"),
    "sign": (ONE_SIGN, "let some people prefer a higher price"),
    "skew": (SKEW, "made the effect {shape}"),
}


def checks_table(answers: Answers) -> pd.DataFrame:
    """Return a row for each assumption that was tested. It is `clear` if it was found to fail."""
    rows = [*map(_row_of, answers.model.checks), *_other_rows(answers)]
    table = pd.DataFrame(rows, columns=COLUMNS)
    return table.astype({"statistic": float, "p": float, "p_adjusted": float, "clear": bool})


def curves_table(answers: Answers) -> pd.DataFrame:
    checks = answers.model.checks
    if fit := answers.partworths:
        table = curves.curves_table(fit.market.coding, fit.coefficients, checks)
        unbounded = [extreme.name for extreme in fit.market.extremes]
        return table.assign(se=table["se"].mask(table["attribute"].isin(unbounded)))
    if coefficients := answers.adjusted.coefficients:
        return curves.curves_table(answers.modelled.coding_without_position, coefficients, checks)
    return pd.DataFrame(columns=curves.COLUMNS)


def _row_of(check: Check) -> dict[str, Any]:
    assumption, action = _ASSUMPTIONS[check.kind]
    is_clear = bool(passes(check.p_adjusted))
    if check.kind == "curve" and not is_clear:
        action = "stayed close to the line"
    return {
        "assumption": assumption,
        "about": JOINT.join(check.names),
        "statistic": check.statistic,
        "p": check.p,
        "action": action.format(shape=check.shape) if check.is_acted_on else NO_ACTION,
        "p_adjusted": check.p_adjusted,
        "clear": is_clear and (check.is_acted_on or check.kind == "skew"),
        "level": None,
    }


def _other_rows(answers: Answers) -> Iterator[dict[str, Any]]:
    """Yield the levels that always or never win, and the checks that other steps made."""
    for extreme in answers.model.extremes:
        assumption = SOMETIMES_LOSES if extreme.wins else SOMETIMES_WINS
        action = "left its size open"
        row = _row(assumption, extreme.name, extreme.comparisons, extreme.p, action, is_clear=True)
        yield row | {"level": extreme.level}
    for test in answers.position.tests.dropna(subset="p").to_dict("records"):
        is_held = answers.survey.holds_positions
        action = "allowed for it" if is_held else NO_ACTION
        yield _row(
            NO_POSITION, "place on the screen", test["statistic"], test["p"], action, is_held
        )
    if halves := answers.variety.split_half:
        action = "gave each person their own taste" if halves.is_shown else NO_ACTION
        yield _row(ONE_TASTE, "respondents", halves.t, halves.p, action, halves.is_shown)
    if camps := answers.segments.distinctness:
        action = "reported the segments as camps" if camps.is_distinct else NO_ACTION
        yield _row(NO_CAMPS, "segments", camps.statistic, camps.p, action, camps.is_distinct)


def _row(
    assumption: str, about: str, statistic: float, p: float, action: str, is_clear: bool
) -> dict[str, Any]:
    return dict(
        zip(COLUMNS, (assumption, about, statistic, p, action, p, is_clear, None), strict=True)
    )
