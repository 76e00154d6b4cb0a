"""Reading the labels: from `--labels`, from a column of labels, and from the question's text."""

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
    """The column `label` of a table of items, unless it sorts them into kinds."""
    for name, column in items.items():
        if folded(str(name)) == "label" and column.dropna().is_unique:
            return name
    return None


def labels_for(
    survey: Survey,
    account: Account,
    of_items: dict[Any, Any],
    given: dict[str, str],
    wording: str | None,
    notes: list[str],
) -> Labels:
    """Match the labels to the survey's items, columns and values.

    Args:
        of_items: The items' labels from a column of labels.
        given: The labels from `--labels`, by their codes.
        wording: The option `--wording`.
        notes: Gets notes that are for the analyst alone.
    """
    items = [*subject_of(survey).item_names, *survey.new_items.index]
    by_code = {_key(code): label for code, label in given.items()}
    for_items = {str(item): name_as_text(label) for item, label in of_items.items()}
    for_items |= {item: by_code[_key(item)] for item in items if _key(item) in by_code}
    shown = pd.Series([for_items.get(item, item) for item in items])
    if shown.duplicated().any():
        twice = listing(shown[shown.duplicated()].unique())
        raise RankwrightError(f"Several items have the label {twice}. Give each its own.")
    # Item 1's label is not wave 1's.
    free = by_code.keys() - set(map(_key, items))
    for_others = {
        name: by_code[_key(name)] for name in _other_codes(survey, account) if _key(name) in free
    }
    used = set(map(_key, [*items, *for_others]))
    if unknown := [code for code in given if _key(code) not in used]:
        notes.append(f"These codes have a label, but are not in the results: {listing(unknown)}.")
    labels = Labels(for_items, for_others)
    asked = _WORDING.search(question_of(account, labels).casefold())
    return replace(labels, wording=wording or (asked[1] if asked else labels.wording))


def _other_codes(survey: Survey, account: Account) -> Iterator[str]:
    """The question, the columns, and their values both bare and as COLUMN=VALUE."""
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
    others = [own for own in table.columns if own is not column]
    pairs = zip(keys_of(replace(table, columns=others)), column.values[column.codes], strict=True)
    return {code: label for code, label in pairs if label}
