"""How well own scores and segments predict what each person said of answers hidden from them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.experiments.trial import Timed
from rankwright.fitting.estimation import fit_scores
from rankwright.papers.sushi import Sushi
from rankwright.rankings.data import Rankings
from rankwright.rankings.distances import kendall_losses
from rankwright.survey.data import Survey
from rankwright.survey.individuals.tastes import fit_tastes
from rankwright.survey.segments.segmentation import find_segments
from rankwright_validation.benchmark.timing import BenchmarkRow, benchmark_row, timed

N_HIDDEN = 3


class HiddenItems(NamedTuple):
    """Person × place `orders`, which of their entries are hidden, and a survey of the others."""

    orders: Array
    is_hidden: Array
    shown: Survey

    def share_wrong(self, scores: Array) -> float:
        """Of the pairs with a hidden item, by person × item scores."""
        predicted = -np.take_along_axis(scores, self.orders, axis=1)
        places = np.indices(self.orders.shape)[1] + 1.0
        every = kendall_losses(places, predicted)
        seen = kendall_losses(np.where(self.is_hidden, np.nan, places), predicted)
        return float((every.wrong - seen.wrong).sum() / (every.ordered - seen.ordered).sum())


def hide_items(orders: Array, rng: np.random.Generator) -> HiddenItems:
    is_hidden = rng.random(orders.shape).argsort(axis=1) < N_HIDDEN
    shown = orders[~is_hidden].reshape(len(orders), -1)
    rankings = Rankings.from_order_array(shown, range(orders.max() + 1))
    return HiddenItems(orders, is_hidden, Survey(rankings))


def own_scores(survey: Survey, seed: int) -> Array:
    """Person × item, as in individuals.csv."""
    tastes = fit_tastes(survey, seed)
    return consensus_scores(survey) if tastes is None else tastes.own_scores(survey).scores


def consensus_scores(survey: Survey) -> Array:
    return np.tile(fit_scores(survey.rankings).scores, (len(survey.people), 1))


def segment_scores(survey: Survey, seed: int) -> Array:
    """Person × item: the scores of each person's segment by taste."""
    found = find_segments(survey, np.zeros(len(survey.people), dtype=bool), None, "taste", seed)
    by_segment = np.array([segment.scores for segment in found.segments])
    scores: Array = by_segment[found.members["segment"] - 1]
    return scores


def against_the_consensus(sushi: Sushi, seed: int) -> Iterator[BenchmarkRow]:
    """On both SUSHI sets, with three of each person's ten items hidden."""
    for name, orders in (("A", sushi.orders_a), ("B", sushi.orders_b)):
        hidden = hide_items(orders, stream(seed, "hidden items", name))
        helped = replace(hidden.shown, respondents=_covariates(sushi))
        predictors: dict[str, Callable[[], Array]] = {
            "Own scores": partial(own_scores, hidden.shown, seed),
            "Own scores with covariates": partial(own_scores, helped, seed),
            "Segments by taste": partial(segment_scores, hidden.shown, seed),
        }
        plain = _judged(hidden, partial(consensus_scores, hidden.shown))
        for title, predict in predictors.items():
            job = f"{title}, SUSHI {name}"
            yield benchmark_row(
                job, "the consensus", "hidden pairs wrong", _judged(hidden, predict), plain
            )


def _covariates(sushi: Sushi) -> pd.DataFrame:
    return sushi.respondents[["gender", "age", "early_side", "now_side"]].reset_index(drop=True)


def _judged(hidden: HiddenItems, predict: Callable[[], Array]) -> Timed[float]:
    scores, seconds = timed(predict)
    return Timed(hidden.share_wrong(scores), seconds)
