"""This module reads scikit-lr 0.2.0's 16 sets for partial label ranking, which have ties."""

from rankwright.experiments.datasets import Request
from rankwright.experiments.labels import LabelData
from rankwright.papers.grbovic2012.kebi import read_member

FOLDER = "sklr/datasets/data/partial_label_ranking/ranks"


def load(request: Request) -> LabelData:
    return read_member(request.path, f"{FOLDER}/{request.name.removesuffix('-tied')}.csv")
