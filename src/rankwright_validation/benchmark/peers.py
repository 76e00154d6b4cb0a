"""This module installs the peers in their own environment, and runs them in their own process."""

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
from typing import IO, NamedTuple, cast

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.experiments.trial import Timed
from rankwright.files import Location, read_arrays, read_json, write_arrays, write_json


def one_thread() -> dict[str, str]:
    """Return the environment for a peer's process, which limits it to one thread."""
    limits = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
    return os.environ | dict.fromkeys(limits, "1")


class Installation(NamedTuple):
    """Records the peers' Python, each installed peer's version, and why any other is absent."""

    python: str
    versions: dict[str, str]
    notes: list[str]

    def save(self, path: Location) -> None:
        write_json(path, self._asdict())

    @classmethod
    def load(cls, path: Location) -> "Installation":
        return cls(**read_json(path))


def _failure(*command: str) -> str | None:
    """Run a command, and return its last line of errors if it fails, or else None."""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 0:
        return None
    return done.stderr.strip().rpartition("\n")[2] or "failed"


def install_peers(python: str, pins: Location, folder: Location) -> Installation:
    """Make a new environment in `folder`, with each of the pinned peers that can be installed."""
    notes = []
    if not shutil.which(python) or _failure(python, "-c", ""):
        notes.append(f"'{python}' does not run; name a Python 3.13 as benchmark.python.")
        python = sys.executable
    home = Path(folder).absolute()
    if cause := _failure(python, "-m", "venv", "--clear", str(home)):
        raise RankwrightError(f"No environment for the peers could be made in {home}: {cause}")
    peers_python = str(home / "bin" / "python")
    versions = {}
    for pin in Path(pins).read_text().splitlines():
        if pin.startswith("#"):
            continue
        name, version = pin.split("==")
        # LightGBM's ranker needs scikit-learn, but does not ask for it.
        if cause := _failure(peers_python, "-m", "pip", "install", pin, "scikit-learn"):
            notes.append(f"{name} is absent: {cause}")
        else:
            versions[name] = version
    return Installation(peers_python, versions, notes)


@dataclass(frozen=True)
class Peers:
    """Sends tasks to the process in which the peers run.

    Attributes:
        versions: The version of each peer that is installed.
        worker: The process, which runs worker.py.
        exchange: The file through which arrays go to the worker and come back.
    """

    versions: dict[str, str]
    worker: "subprocess.Popen[str]"
    exchange: Path

    def ask(self, peer: str, arrays: dict[str, Array], **options: object) -> Timed[Array]:
        """Run a peer's task in the worker with `arrays` and `options`, and return its result."""
        write_arrays(self.exchange, arrays)
        print(json.dumps([peer, options, str(self.exchange)]), file=self.worker.stdin, flush=True)
        seconds = cast(IO[str], self.worker.stdout).readline()
        if not seconds:
            raise RankwrightError(f"{peer} failed, with the error above.")
        return Timed(read_arrays(self.exchange)["answer"], float(seconds))


@contextmanager
def started(installed: Installation) -> Iterator[Peers]:
    """Start the peers' worker, and limit both sides to one thread until it is closed."""
    from threadpoolctl import threadpool_limits

    command = [installed.python, "-I", "-Wignore", str(Path(__file__).with_name("worker.py"))]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            command,
            env=one_thread(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as worker,
        threadpool_limits(1),
    ):
        yield Peers(installed.versions, worker, Path(folder) / "exchange.npz")
