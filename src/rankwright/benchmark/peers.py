"""The other packages: installed apart from us, and asked through a process of their own."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, cast

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.files import Location, read_arrays, read_json, write_arrays

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def _failure(*command: str) -> str | None:
    """Run a command; its last line of errors if it fails."""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return (done.stderr.strip().rpartition("\n")[2] or "failed") if done.returncode else None


def install_peers(python: str, pins: Location, folder: Location) -> dict[str, Any]:
    """A new environment with each peer that installs, and the reason for each that does not."""
    notes, home = [], Path(folder).absolute()
    if not shutil.which(python) or _failure(python, "-c", ""):
        notes.append(f"'{python}' does not run; name a Python 3.13 as benchmark.python.")
        python = sys.executable
    if cause := _failure(python, "-m", "venv", "--clear", str(home)):
        raise RankwrightError(f"No environment for the peers could be made in {home}: {cause}")
    own_python, versions = str(home / "bin" / "python"), {}
    for pin in Path(pins).read_text().splitlines():
        if not pin.startswith("#"):
            name, version = pin.split("==")
            # LightGBM's ranker needs scikit-learn, but does not ask for it.
            if cause := _failure(own_python, "-m", "pip", "install", pin, "scikit-learn"):
                notes.append(f"{name} is absent: {cause}")
            else:
                versions[name] = version
    return {"python": own_python, "versions": versions, "notes": notes}


@dataclass(frozen=True)
class Peers:
    """`versions` has a key for each peer that is installed."""

    versions: dict[str, str]
    worker: "subprocess.Popen[str]"
    exchange: Path

    def ask(self, peer: str, arrays: dict[str, Array], **options: Any) -> tuple[Array, float]:
        """The answer of the peer's task in `worker.py`, and its CPU seconds."""
        write_arrays(self.exchange, arrays)
        print(json.dumps([peer, options, str(self.exchange)]), file=self.worker.stdin, flush=True)
        seconds = cast(IO[str], self.worker.stdout).readline()
        if not seconds:
            raise RankwrightError(f"{peer} failed, with the error above.")
        return read_arrays(self.exchange)["answer"], float(seconds)


@contextmanager
def started(record: Location) -> Iterator[Peers]:
    """From the file that holds what `install_peers` returned. Both sides get one thread."""
    from threadpoolctl import threadpool_limits

    installed = read_json(record)
    command = [installed["python"], "-I", "-Wignore", str(Path(__file__).with_name("worker.py"))]
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, env=os.environ | _ONE_THREAD, **pipes) as worker,
        threadpool_limits(1),
    ):
        yield Peers(installed["versions"], worker, Path(folder) / "exchange.npz")
