"""This module finds the stale and the damaged results that Snakemake's dates would miss."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path
from zipfile import is_zipfile

from rankwright.workflow.folder import SURVEY_FILES, digest

STAMPS = Path(".snakemake/sources")


def stamp_of(files: Iterable[str]) -> str:
    """Return an empty file whose name follows from the content of some source files.

    The files of a new release may carry older dates than the results. As a further input, this one
    then has another name, and Snakemake reruns a job whose inputs have other names.
    """
    contents = "".join(sorted(digest(file) for file in files))
    stamp = STAMPS / hashlib.sha256(contents.encode()).hexdigest()[:16]
    if not stamp.exists():
        STAMPS.mkdir(parents=True, exist_ok=True)
        stamp.touch()
        os.utime(stamp, (1, 1))
    return str(stamp)


def delete_damaged_steps(results: Path) -> None:
    """Delete each stored step that was cut short, so that Snakemake makes it again."""
    for path in results.rglob("[!.]*.npz"):
        if path.name not in SURVEY_FILES and not is_zipfile(path):
            path.unlink(missing_ok=True)
