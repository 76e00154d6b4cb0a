"""This module words the checks of the model for the page."""

from typing import NamedTuple

import pandas as pd

from rankwright.survey.checks import assumptions
from rankwright.survey.labels import Labels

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


def check_rows(table: pd.DataFrame, labels: Labels) -> list[CheckRow]:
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
