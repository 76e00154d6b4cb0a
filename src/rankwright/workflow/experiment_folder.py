"""`rankwright experiment` uses this module to check an experiment and to copy out its results."""

from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import yaml

from rankwright.errors import RankwrightError
from rankwright.files import write_text
from rankwright.schemas import mistakes_in
from rankwright.studies.contenders import check_methods
from rankwright.studies.design import RESULT_FILES, BuiltIn, Experiment, files_of
from rankwright.studies.parsing import parse_experiment, read_experiment_file
from rankwright.studies.sources import prepare
from rankwright.workflow.folder import delete_published, publish, refuse_to_overwrite


class CheckedExperiment(NamedTuple):
    """Holds an experiment that has passed its checks.

    Attributes:
        content: The keys of its file.
        experiment: The parsed experiment.
        inputs: The user's data files.
        notes: Notes on how those files were read.
    """

    content: dict[str, Any]
    experiment: Experiment
    inputs: list[str]
    notes: list[str]

    def saved_in(self, folder: Path) -> str:
        """Save a copy of the experiment's file in the folder, and return its path.

        The keys cannot go into the config itself, since JSON would turn numeric keys into text.
        """
        copy = folder.absolute() / "experiment.yaml"
        write_text(copy, yaml.safe_dump(self.content, sort_keys=False))
        return str(copy)


def check_experiment(file: Path, out: Path, repeats: int | None) -> CheckedExperiment:
    """Refuse a mistake in the file, in its methods' arguments or in the user's data."""
    content = read_experiment_file(file)
    if repeats is not None:
        content["repeats"] = repeats
    with mistakes_in(file):
        experiment = parse_experiment(content)
    sources = experiment.datasets.values()
    inputs = [path for source in sources for path in files_of(source).values()]
    refuse_to_overwrite(out, inputs, [*experiment.prediction_files, *RESULT_FILES])
    # A user's module may do anything as it is imported, so it gets a process of its own.
    with ProcessPoolExecutor(1, get_context("fork")) as subprocess, suppress(BrokenExecutor):
        subprocess.submit(_check_methods, experiment, file).result()
    notes = [
        f"{source.name}: {note}"
        for source in sources
        if not isinstance(source, BuiltIn)
        for note in prepare(source, experiment.protocol.fewest_people, seed=0).facts.notes
    ]
    return CheckedExperiment(content, experiment, inputs, notes)


def _check_methods(experiment: Experiment, file: Path) -> None:
    with mistakes_in(file):
        check_methods(experiment)


def publish_experiment(results: Path, out: Path, checked: CheckedExperiment) -> int:
    """Copy the results to `out`, delete outdated predictions, and return the count of failures."""
    if not (results / RESULT_FILES[-1]).exists():  # as after a dry run
        raise RankwrightError("The workflow made no results.")
    made = [name for name in checked.experiment.prediction_files if (results / name).exists()]
    publish(results, out, checked.inputs, [*made, *RESULT_FILES])
    delete_published(out, set(out.glob("predictions/*/*.csv")) - {out / name for name in made})
    for folder in out.glob("predictions/*/"):
        with suppress(OSError):  # only an empty folder is removed
            folder.rmdir()
    return len(pd.read_csv(results / "failures.csv"))
