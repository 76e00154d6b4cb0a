"""This module runs one method on one data set, and gathers its scores and predictions."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from rankwright.errors import RankwrightError
from rankwright.experiments.fold_maker import FoldMaker, Step
from rankwright.experiments.problems import NOTHING_TO_LEARN
from rankwright.experiments.run import Run
from rankwright.studies.contenders import learner_of
from rankwright.studies.design import Contender
from rankwright.studies.outcomes import Outcome


class MethodResults(NamedTuple):
    outcome: Outcome
    predictions: pd.DataFrame


def results_of(fold_maker: FoldMaker, contender: Contender, steps: Iterable[Step]) -> MethodResults:
    """Cross-validate the method over the given steps."""
    run = Run(fold_maker, learner_of(contender, fold_maker))
    scores = []
    tables = []
    for step in steps:
        predictions = run.predict(step)
        scores += [row._asdict() for row in run.score(predictions)]
        tables += [batch.table() for batch in predictions]
    if not scores:
        raise RankwrightError(NOTHING_TO_LEARN)
    outcome = Outcome(fold_maker.dataset, contender.name, scores, overlap=fold_maker.overlap)
    return MethodResults(outcome, pd.concat(tables, ignore_index=True))
