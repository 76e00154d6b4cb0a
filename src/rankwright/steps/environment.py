"""What jobs inherit from the process that runs the workflow."""

import os
from pathlib import Path


def prepare_environment(root: Path) -> None:
    source = root / "src"
    if source.is_dir():  # a checkout runs its own library, in a conda environment too
        paths = [str(source), *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, dict.fromkeys(paths)))
    # glibc otherwise returns each large temporary array to the system, and faults it in again.
    os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(2**25))
    os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(2**27))
