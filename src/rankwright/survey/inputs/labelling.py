"""This module reads the labels, from `--labels`, a column of labels and the question's text."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from rankwright.errors import RankwrightError, listing
from rankwright.fitting.design import is_quantity, levels_of
from rankwright.options import InputOptions
from rankwright.rankings.names import name_as_text
from rankwright.readers.account import Account
from rankwright.readers.cells import folded
from rankwright.readers.side_tables import keys_of, side_table
from rankwright.survey.data import Survey
from rankwright.survey.labels import CROSS, Labels, question_of
from rankwright.survey.subjects import subject_of

_WORDING = re.compile(
    r"\b(important|appealing|attractive|useful|relevant|convincing|urgent|serious|annoying)\b"
)


def label_column(items: pd.DataFrame) -> Any:
    """Return the name of the items' column of labels, or None.

    A column called "label" whose values repeat is an attribute, and not a column of labels.
    """
    for name, column in items.items():
        if folded(str(name)) == "label" and column.dropna().is_unique:
            return name
    return None


def labels_for(
    survey: Survey,
    account: Account,
    item_labels: dict[Any, Any],
    given: dict[str, str],
    wording: str | None,
    notes: list[str],
) -> Labels:
    """Match the labels to the survey's items, columns and values.

    Args:
        item_labels: The items' labels from a column of labels.
        given: The labels from `--labels`, by their codes.
        wording: The option `--wording`.
        notes: A note is appended on any unused labels. It is for the analyst alone.
    """
    items = [*subject_of(survey).item_names, *survey.new_items.index]
    by_code = {_key(code): label for code, label in given.items()}
    by_item = {str(item): name_as_text(label) for item, label in item_labels.items()}
    by_item |= {item: by_code[_key(item)] for item in items if _key(item) in by_code}
    shown = pd.Series([by_item.get(item, item) for item in items])
    if shown.duplicated().any():
        repeated = listing(shown[shown.duplicated()].unique())
        raise RankwrightError(f"Several items have the label {repeated}. Give each its own.")
    # A code that names an item labels nothing else: the label of item 1 is not that of wave 1.
    unclaimed_codes = by_code.keys() - set(map(_key, items))
    by_other_name = {
        name: by_code[_key(name)]
        for name in _other_codes(survey, account)
        if _key(name) in unclaimed_codes
    }
    used = set(map(_key, [*items, *by_other_name]))
    if unknown := [code for code in given if _key(code) not in used]:
        notes.append(f"These codes have a label, but are not in the results: {listing(unknown)}.")
    labels = Labels(by_item, by_other_name)
    adjective = _WORDING.search(question_of(account, labels).casefold())
    return replace(labels, wording=wording or (adjective[1] if adjective else labels.wording))


def _other_codes(survey: Survey, account: Account) -> Iterator[str]:
    """Yield the codes of the question, the columns and their values, also as COLUMN=VALUE."""
    yield from (account.question, account.reading.get("question", ""))
    cells = [(name, value) for name, values in account.where.items() for value in values]
    tables = (survey.items, survey.respondents, survey.occasions, survey.varying, survey.groupings)
    for name, column in (pair for table in tables for pair in table.items()):
        yield str(name)
        for level in [] if is_quantity(column) else levels_of(column):
            cells += zip(str(name).split(CROSS), str(level).split(CROSS), strict=False)
    for name, value in cells:
        yield from (name, value, f"{name}={value}")


def _key(code: str) -> str:
    return "=".join(map(folded, code.split("=", 1)))


def given_labels(options: InputOptions) -> dict[str, str]:
    """Return the labels in the file of `--labels`, by their codes."""
    if options.labels is None:
        return {}
    table = side_table(options.labels, options.encoding)
    if len(table.columns) < 2:
        raise table.error("labels need two columns: the code, and then its label.")
    column = next(iter(table.called("label")), table.columns[1])
    others = [other for other in table.columns if other is not column]
    pairs = zip(keys_of(replace(table, columns=others)), column.values[column.codes], strict=True)
    return {code: label for code, label in pairs if label}
