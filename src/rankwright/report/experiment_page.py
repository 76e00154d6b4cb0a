"""This module writes an experiment's result files, including its figure and its report."""

import json
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from rankwright import __version__
from rankwright.experiments.problems import Facts
from rankwright.experiments.protocol import Condition, Protocol
from rankwright.experiments.significance import LEAST_DATASETS, datasets_needed, differing
from rankwright.files import write_csv, write_text
from rankwright.report.experiment_figures import average_ranks
from rankwright.report.experiment_latex import latex_table
from rankwright.report.experiment_table import score_tables_of
from rankwright.report.figures import save
from rankwright.report.pages import render
from rankwright.studies.design import RESULT_FILES
from rankwright.studies.summary import Tables


def save_results(
    folder: Path, title: str, protocol: Protocol, tables: Tables, facts: Sequence[Facts], seed: int
) -> None:
    """Write the `RESULT_FILES`. `facts` are those of the experiment's data sets."""
    for name in RESULT_FILES:
        if name.endswith(".csv"):
            write_csv(folder / name, tables.as_file(name.removesuffix(".csv")))
    figure = f"{folder}/critical_difference"
    save(average_ranks(tables), [f"{figure}.png", f"{figure}.pdf"])
    write_text(folder / "table.tex", latex_table(tables))
    page = render(
        "experiment.html",
        title=title,
        protocol=protocol,
        ordering=tables.ordering,
        tables=tables,
        is_damaged=tables.conditions != [Condition()],
        score_tables=score_tables_of(tables),
        different=differing(tables.tests),
        means=_for_reading(tables.overall[["method", *Condition._fields, "loss", "seconds"]]),
        choices=_for_reading(_count_chosen_settings(tables.tuning)),
        facts=dict(zip(tables.datasets, facts, strict=True)),
        figure=f"{figure}.png",
        fewest_to_test=LEAST_DATASETS,
        datasets_needed=datasets_needed,
        version=__version__,
        seed=seed,
    )
    write_text(folder / "report.html", page)


def _count_chosen_settings(tuning: pd.DataFrame) -> pd.DataFrame:
    """Count the folds in which each setting of a grid was chosen."""
    written = tuning.assign(chosen=tuning["chosen"].map(_as_arguments))
    folds = written.groupby(["dataset", "method", *Condition._fields, "chosen"], sort=False).size()
    return folds.rename("folds").reset_index()


def _as_arguments(setting: str) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in json.loads(setting).items())


def _for_reading(table: pd.DataFrame) -> pd.DataFrame:
    """Put a table's conditions into words, or drop them if the training data were undamaged."""
    conditions = [Condition(*values) for values in table[list(Condition._fields)].to_numpy()]
    table = table.drop(columns=["noise", "level"]).rename(columns={"missing": "training data"})
    table["training data"] = [condition.title for condition in conditions]
    if set(conditions) <= {Condition()}:
        table = table.drop(columns="training data")
    return table.rename(columns={"dataset": "data set"}).rename(columns=str.capitalize)
