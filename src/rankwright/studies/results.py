"""One method's results on one data set of an experiment."""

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


class Results(NamedTuple):
    outcome: Outcome
    predictions: pd.DataFrame


def results_of(fold_maker: FoldMaker, contender: Contender, steps: Iterable[Step]) -> Results:
    """Run the method through the given steps of the fold_maker."""
    run = Run(fold_maker, learner_of(contender, fold_maker))
    scores = []
    tables = []
    for step in steps:
        answers = run.answers(step)
        scores += [line._asdict() for line in run.scored(answers)]
        tables += [answer.table() for answer in answers]
    if not scores:
        raise RankwrightError(NOTHING_TO_LEARN)
    outcome = Outcome(fold_maker.dataset, contender.name, scores, overlap=fold_maker.overlap)
    return Results(outcome, pd.concat(tables, ignore_index=True))
