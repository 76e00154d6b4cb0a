"""This module writes an analysis as files: tables, summary.json, reading.yaml and the models."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from rankwright.files import Location, write_csv, write_json, write_text
from rankwright.readers.reading import reading_text
from rankwright.survey.answers import TABLES, Answers
from rankwright.survey.findings.listing import list_findings
from rankwright.survey.labels import base_of
from rankwright.survey.model import save_model
from rankwright.survey.offers import completions
from rankwright.survey.privacy.results import BY_PERSON, Results
from rankwright.survey.products import market
from rankwright.survey.storage import save_result
from rankwright.survey.workbook import write_workbook

# The fields of the account that `Results` has emptied, or that stand elsewhere in the summary.
_NOT_IN_SUMMARY = ("notes", "private_notes", "reading", "first_ranking", "first_row", "absence")
_SCALES = [f"{scale}{end}" for scale in ("rating", "share") for end in ("", "_low", "_high")]
_FIRST_IN_SHEETS = {
    "items": ["item", "label", *(f"adjusted_{scale}" for scale in _SCALES), *_SCALES],
    "groups": ["column", "group", "letter", "respondents", "item", "label", *_SCALES, "above"],
}


def export_results(answers: Answers, location: Location) -> None:
    """Write every file but the report. One that does not suit this survey is left empty."""
    folder = Path(location)
    _write_for_the_analyst(answers, folder)
    _write_to_pass_on(Results(answers), folder)


def _write_for_the_analyst(answers: Answers, folder: Path) -> None:
    for name in sorted(BY_PERSON):
        _write_table(folder / f"{name}.csv", answers.table(name))
    write_text(folder / "reading.yaml", reading_text(answers.reading.reading))
    _write_arrays(folder / completions.FILE_NAME, answers.completions)


def _write_to_pass_on(results: Results, folder: Path) -> None:
    for name in TABLES:
        if name not in BY_PERSON:
            _write_table(folder / f"{name}.csv", results.table(name))
    write_workbook(folder / "tables.xlsx", sheets_of(results))
    write_json(folder / "summary.json", summarise(results))
    _write_arrays(folder / market.FILE_NAME, results.market)
    if model := results.model():
        save_model(folder / "model.json", model)
    else:
        write_text(folder / "model.json", "")


def _write_table(path: Path, table: pd.DataFrame) -> None:
    if len(table.columns):
        write_csv(path, table)
    else:
        write_text(path, "")


def _write_arrays(path: Path, result: object) -> None:
    if result is None:
        write_text(path, "")
    else:
        save_result(path, result)


def sheets_of(results: Results) -> dict[str, pd.DataFrame]:
    """Return the workbook's tables: with labels, with shares first, and with a filter's base."""
    labels = results.labels
    sheets = {}
    for name, table in results.tables.items():
        if name in _FIRST_IN_SHEETS:
            table = table.assign(label=table["item"].map(labels.item))
            first = [column for column in _FIRST_IN_SHEETS[name] if column in table]
            table = table[[*first, *table.columns.drop(first)]]
        elif labels.items and "item" in table:
            table = table.assign(label=table["item"].map(labels.item, "ignore"))
        if results.reading.where:
            table = table.assign(base=base_of(results.reading, labels))
        sheets[name] = table
    return sheets


def summarise(results: Results) -> dict[str, Any]:
    """Return the contents of summary.json."""
    read = {
        key: value for key, value in asdict(results.reading).items() if key not in _NOT_IN_SUMMARY
    }
    dropped = [
        {"reason": entry["reason"], "count": entry["count"]} for entry in read.pop("dropped")
    ]
    return {
        "log_likelihood": results.log_likelihoods,
        "n_segments": results.segments.count,
        **(_on_the_items(results) if "items" in results.design.kinds else {}),
        "held_out": results.held_out and asdict(results.held_out),
        "base": base_of(results.reading, results.labels),
        "read": read,
        "dropped": dropped,
        "notes": [*results.notes, *results.people.notes],
        "findings": [
            {"kind": finding.kind, "text": str(finding)} for finding in list_findings(results)
        ],
    }


def _on_the_items(results: Results) -> dict[str, Any]:
    return {
        "weak_prior": results.order.has_weak_prior,
        "never_won": results.order.links.never_won,
        "never_lost": results.order.links.never_lost,
        "groups": [rows["item"].tolist() for _, rows in results.table("items").groupby("group")],
    }
