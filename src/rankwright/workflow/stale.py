"""This module finds the stale and the damaged results that Snakemake's dates would miss."""

import hashlib
import json
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from zipfile import is_zipfile

from rankwright.workflow.folder import SURVEY_FILES, digest
from rankwright.workflow.sources import LIBRARY, VALIDATION, module_of

STAMPS = Path(".snakemake/sources")


def stamp_of(files: Iterable[Path]) -> str:
    """Return a file that lists some source files, and is named after their content.

    A job has it as an input in their place, and Snakemake reruns a job whose inputs have other
    names. So an edit or an upgrade is noticed whatever the files' dates are. It also spares
    Snakemake a hundred inputs for each job.
    """
    from rankwright.files import write_text

    by_name = {
        module_of(file) or file.name: _digest_of(file, file.stat().st_ctime_ns) for file in files
    }
    contents = json.dumps(by_name, indent=0, sort_keys=True)
    # Snakemake lists a folder only once and would miss a later file, so each has its own folder.
    stamp = STAMPS / hashlib.sha256(contents.encode()).hexdigest()[:16] / "sources.json"
    if not stamp.exists():
        write_text(stamp, contents)
        os.utime(stamp, (1, 1))  # so that it is never newer than a result
    return str(stamp)


def modules_in(stamps: Iterable[str]) -> list[str]:
    """Return the modules of ours that some stamps list."""
    packages = (f"{LIBRARY.name}.", f"{VALIDATION.name}.")
    return [
        name
        for stamp in stamps
        for name in json.loads(Path(stamp).read_bytes())
        if name.startswith(packages)
    ]


@cache
def _digest_of(file: Path, changed: int) -> str:
    return digest(file)


def delete_damaged_steps(results: Path) -> None:
    """Delete each stored step that was cut short, so that Snakemake makes it again."""
    for path in results.rglob("[!.]*.npz"):
        if path.name not in SURVEY_FILES and not is_zipfile(path):
            path.unlink(missing_ok=True)
