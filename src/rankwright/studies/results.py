"""One method's results on one data set of an experiment."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from rankwright.errors import RankwrightError
from rankwright.experiments.dealing import Dealer, Step
from rankwright.experiments.problems import NOTHING_TO_LEARN
from rankwright.experiments.run import Run
from rankwright.studies.contenders import learner_of
from rankwright.studies.design import Contender
from rankwright.studies.outcomes import Outcome


class Results(NamedTuple):
    outcome: Outcome
    predictions: pd.DataFrame


def results_of(dealer: Dealer, contender: Contender, steps: Iterable[Step]) -> Results:
    """Run the method through the given steps of the dealer."""
    run = Run(dealer, learner_of(contender, dealer))
    scores = []
    tables = []
    for step in steps:
        answers = run.answers(step)
        scores += [line._asdict() for line in run.scored(answers)]
        tables += [answer.table() for answer in answers]
    if not scores:
        raise RankwrightError(NOTHING_TO_LEARN)
    outcome = Outcome(dealer.dataset, contender.name, scores, overlap=dealer.overlap)
    return Results(outcome, pd.concat(tables, ignore_index=True))
