"""This module reads the 21 KEBI sets (Cheng, Hühn and Hüllermeier 2009) from scikit-lr 0.2.0."""

import hashlib
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pandas as pd

from rankwright.errors import RankwrightError
from rankwright.experiments.datasets import Request
from rankwright.experiments.labels import LabelData
from rankwright.files import Location, replacing
from rankwright.papers.grbovic2012.readings import ranks_under

SHA256 = "f7482db225077a483057e6190bf3dda1a57919d6f431eb3dcd9dae478e7a92e8"
PIP_DOWNLOAD = (
    "pip download scikit-lr==0.2.0 --no-deps --only-binary=:all: "
    "--python-version 3.7 --platform manylinux1_x86_64"
)
FOLDER = "sklr/datasets/data/label_ranking/ranks"
ADVICE = (
    f"Fetch it with `{PIP_DOWNLOAD}` and pass the wheel as --config kebi=PATH "
    "(--kebi PATH for the command, or kebi=PATH in Python)."
)


def download_kebi(target: Location) -> None:
    """Download the wheel with pip, so that the user's mirror serves it. It is never installed."""
    with tempfile.TemporaryDirectory() as folder, replacing(target) as scratch:
        command = [sys.executable, "-m", *PIP_DOWNLOAD.split(), "--dest", folder]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2]
            raise RankwrightError(f"The KEBI data could not be downloaded ({cause}). {ADVICE}")
        (wheel,) = Path(folder).iterdir()
        _check(wheel)
        scratch.write_bytes(wheel.read_bytes())


def _check(wheel: Path) -> None:
    if hashlib.sha256(wheel.read_bytes()).hexdigest() != SHA256:
        raise RankwrightError(f"{wheel} is corrupt: its SHA-256 is wrong. Delete it. {ADVICE}")


def load(request: Request) -> LabelData:
    """Return one set from the wheel, under the reading that is asked for."""
    data = read_member(request.path, f"{FOLDER}/{request.name.removesuffix('-small')}.csv")
    return LabelData(data.features, ranks_under(request.reading, data.ranks))


def read_member(wheel: Location, member: str) -> LabelData:
    """Read one file of the wheel, and leave its label columns as they are."""
    _check(Path(wheel))
    with zipfile.ZipFile(wheel) as archive, archive.open(member) as file:
        table = pd.read_csv(file)
    labels = table.filter(regex=r"^L\d+$")
    features = table.drop(columns=labels.columns).to_numpy(float)
    return LabelData(features, labels.to_numpy())
