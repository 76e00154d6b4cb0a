"""What jobs inherit from the process that runs the workflow."""

import os
import shlex
import sys
from pathlib import Path


def prepare_environment(root: Path) -> None:
    source = root / "src"
    if source.is_dir():  # a checkout runs its own library, in a conda environment too
        _put_first("PYTHONPATH", str(source))
    # Snakemake hands this Python's path to the shell unquoted, so a space in it fails every job.
    if shlex.quote(sys.executable) != sys.executable:
        folder, sys.executable = os.path.split(sys.executable)
        _put_first("PATH", folder)
    # glibc otherwise returns each large temporary array to the system, and faults it in again.
    os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(2**25))
    os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(2**27))


def _put_first(variable: str, folder: str) -> None:
    paths = [folder, *os.environ.get(variable, "").split(os.pathsep)]
    os.environ[variable] = os.pathsep.join(filter(None, dict.fromkeys(paths)))
