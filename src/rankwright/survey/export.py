"""A finished analysis as files: the tables, summary.json, reading.yaml and model.json."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from rankwright.files import Location, write_csv, write_json, write_text
from rankwright.readers.reading import reading_text
from rankwright.survey.answers import QUESTIONS, TABLES, Answers
from rankwright.survey.consensus.scores import Consensus
from rankwright.survey.drivers.attributes import AttributeEffects
from rankwright.survey.drivers.covariates import Predictor
from rankwright.survey.findings.listing import list_findings
from rankwright.survey.labels import base_of
from rankwright.survey.model import Model, SegmentModel, save_model
from rankwright.survey.offers import completions
from rankwright.survey.products import market
from rankwright.survey.storage import save_result
from rankwright.survey.workbook import write_workbook

# These name people or their rows, or stand elsewhere in the summary.
_NOT_TO_PASS_ON = ("notes", "private_notes", "reading", "first_ranking", "first_row", "absence")
_SCALES = [f"{scale}{end}" for scale in ("rating", "share") for end in ("", "_low", "_high")]
_FIRST_IN_SHEETS = {
    "items": ["item", "label", *_SCALES],
    "groups": ["column", "group", "letter", "respondents", "item", "label", *_SCALES, "above"],
}
_BY_PERSON = [name for question in QUESTIONS.values() for name in question.by_person]


def tables_to_pass_on(answers: Answers) -> dict[str, pd.DataFrame]:
    """By the name of their file, without its ending."""
    tables = {name: answers.table(name) for name in TABLES if name not in _BY_PERSON}
    return {name: table for name, table in tables.items() if len(table.columns)}


def sheets_of(answers: Answers) -> dict[str, pd.DataFrame]:
    """The workbook's tables: with labels, the client's scale first, and a filter's base."""
    labels = answers.survey.labels
    sheets = {}
    for name, table in tables_to_pass_on(answers).items():
        if name in ("items", "groups"):
            table = table.assign(label=table["item"].map(labels.item))
            first = [column for column in _FIRST_IN_SHEETS[name] if column in table]
            table = table[[*first, *table.columns.drop(first)]]
        elif labels.items and "item" in table:
            table = table.assign(label=table["item"].map(labels.item, "ignore"))
        if answers.reading.where:
            table = table.assign(base=base_of(answers.reading, labels))
        sheets[name] = table
    return sheets


def summarise(answers: Answers) -> dict[str, Any]:
    """summary.json."""
    read = asdict(answers.reading)
    dropped = [{"reason": line["reason"], "count": line["count"]} for line in read.pop("dropped")]
    for key in _NOT_TO_PASS_ON:
        del read[key]
    if answers.reading.layout == "judge-columns":  # a column left out may be named after a judge
        read["ignored_columns"] = []
    return {
        **_on_the_fit(answers),
        "base": base_of(answers.reading, answers.survey.labels),
        "read": read,
        "dropped": dropped,
        "notes": [*answers.notes, *answers.individuals.notes],
        "findings": [
            {"kind": finding.kind, "text": str(finding)} for finding in list_findings(answers)
        ],
    }


def assemble_model(
    consensus: Consensus,
    attributes: AttributeEffects,
    predictor: Predictor | None,
    segments: SegmentModel | None,
) -> Model:
    items = consensus.items
    return Model(
        items=items["item"].tolist(),
        scores=items["score"].to_numpy(),
        se=items["se"].to_numpy(),
        groups=items["group"].to_numpy(),
        attributes=attributes.model,
        covariates=predictor.model if predictor else None,
        segments=segments,
    )


def _on_the_fit(answers: Answers) -> dict[str, Any]:
    n_segments = len(answers.segments.segments)
    if answers.survey.has_products:
        fits = {"attributes": answers.partworths.log_likelihood}
        return {"log_likelihood": fits, "n_segments": n_segments}
    consensus = answers.consensus
    best_first = consensus.items.sort_values("place", kind="stable")
    return {
        "log_likelihood": {
            "consensus": consensus.log_likelihood,
            "attributes": answers.attributes.log_likelihood,
            "covariates": answers.covariates.log_likelihood,
        },
        "n_segments": n_segments,
        "weak_prior": consensus.prior,
        "never_won": consensus.links.never_won,
        "never_lost": consensus.links.never_lost,
        "groups": [part["item"].tolist() for _, part in best_first.groupby("group")],
    }


def export_results(answers: Answers, location: Location) -> None:
    """Write every file but the report. One that does not suit this survey is left empty."""
    folder = Path(location)
    for name in TABLES:
        table = answers.table(name)
        if len(table.columns):
            write_csv(folder / f"{name}.csv", table)
        else:
            write_text(folder / f"{name}.csv", "")
    write_workbook(folder / "tables.xlsx", sheets_of(answers))
    write_json(folder / "summary.json", summarise(answers))
    write_text(folder / "reading.yaml", reading_text(answers.reading.reading))
    if answers.partworths:
        save_result(folder / market.FILE_NAME, answers.partworths.market)
    else:
        write_text(folder / market.FILE_NAME, "")
    if answers.survey.has_products:
        write_text(folder / completions.FILE_NAME, "")
        write_text(folder / "model.json", "")
        return
    save_result(folder / completions.FILE_NAME, answers.completions)
    model = assemble_model(
        answers.consensus, answers.attributes, answers.predictor, answers.segments.model
    )
    save_model(folder / "model.json", model)
