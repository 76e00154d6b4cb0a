from dataclasses import replace

import numpy as np
import pytest

from rankwright import experiment
from rankwright.experiments.fold_maker import FoldMaker
from rankwright.experiments.labels import LabelData
from rankwright.experiments.protocol import Protocol
from rankwright.papers.grbovic2012.protocol import RankerTasks
from rankwright.registry import LABEL_RANKING

FEATURES = np.random.default_rng(0).normal(size=(200, 2))
RANKS = (FEATURES @ np.random.default_rng(1).normal(size=(2, 4))).argsort().argsort() + 1
PROTOCOL = {"repeats": 2, "folds": 2, "missing": [0.3]}


def tasks(name):
    problem = LabelData(FEATURES, RANKS).as_problem()
    fold_maker = FoldMaker("made up", [problem], Protocol(**PROTOCOL), seed=1)
    return RankerTasks(fold_maker, name, LABEL_RANKING[name], {"n_clusters": 3})


def losses(of_tasks):
    return [line.loss for line in of_tasks.losses(of_tasks.fold_maker.steps())]


@pytest.mark.parametrize("name", [n for n, entry in LABEL_RANKING.items() if entry.shares_fit])
def test_sharing_a_fit_between_tasks_changes_no_loss(name):
    shared = tasks(name)
    assert losses(shared) == losses(replace(shared, entry=replace(shared.entry, shares_fit=False)))


def test_the_replication_gives_the_losses_of_an_experiment_with_its_protocol():
    scores = experiment({"made up": (FEATURES, RANKS)}, ["Lin-PL"], **PROTOCOL).scores
    assert losses(tasks("Lin-PL")) == scores["loss"].tolist()
    assert scores["loss"].nunique() == 4
