"""This module lists the source files of an experiment's methods, and clears failed runs."""

import sys
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from rankwright.studies.design import Contender
from rankwright.studies.outcomes import Outcome
from rankwright.workflow.sources import source_files


def class_files(contender: Contender) -> list[Path]:
    """Return the source files of a method's class, or of its whole package if that is installed."""
    if contender.module_or_file.endswith(".py"):
        file = Path(contender.module_or_file)
        return sorted({file, *source_files([file], folders=[file.parent])})
    folders = [Path(contender.folder)] if contender.folder else []
    files = source_files(
        modules=[f"{contender.module_or_file}.{contender.class_name}"], folders=folders
    )
    if not files and (spec := find_spec(contender.module_or_file.partition(".")[0])):
        package_folders = map(Path, spec.submodule_search_locations or [])
        files = {file for folder in package_folders for file in folder.rglob("*.py")}
        files |= {Path(spec.origin)} if spec.has_location and spec.origin else set()
    return sorted(files)


def forget_failures(trials: Iterable[tuple[str, str]]) -> None:
    """Report each failed trial, and delete its files so that the next run tries it again.

    The cause may be gone by then although no code has changed, as when a package has been
    installed.

    Args:
        trials: The paths of each trial's outcome and predictions.
    """
    for outcome_file, predictions_file in trials:
        if Path(outcome_file).exists() and (outcome := Outcome.load(outcome_file)).error:
            print(f"rankwright: {outcome.failure_message}", file=sys.stderr)
            Path(outcome_file).unlink()
            Path(predictions_file).unlink(missing_ok=True)
