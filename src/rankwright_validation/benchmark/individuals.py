"""This module measures how well own scores and segments predict answers that were hidden."""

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
    """Holds orders in which some items are hidden from the fit.

    Attributes:
        orders: The complete orders, as person × place.
        is_hidden: Which entries of `orders` are hidden.
        shown: A survey of the entries that are not hidden.
    """

    orders: Array
    is_hidden: Array
    shown: Survey

    def share_wrong(self, scores: Array) -> float:
        """Return the share of pairs with a hidden item that person × item scores order wrongly."""
        predicted = -np.take_along_axis(scores, self.orders, axis=1)
        places = np.indices(self.orders.shape)[1] + 1.0
        every = kendall_losses(places, predicted)
        seen = kendall_losses(np.where(self.is_hidden, np.nan, places), predicted)
        return float((every.wrong - seen.wrong).sum() / (every.ordered - seen.ordered).sum())


def hide_items(orders: Array, rng: np.random.Generator) -> HiddenItems:
    """Hide `N_HIDDEN` random items of each order, and make a survey of the rest."""
    is_hidden = rng.random(orders.shape).argsort(axis=1) < N_HIDDEN
    shown = orders[~is_hidden].reshape(len(orders), -1)
    rankings = Rankings.from_order_array(shown, range(orders.max() + 1))
    return HiddenItems(orders, is_hidden, Survey(rankings))


def own_scores(survey: Survey, seed: int) -> Array:
    """Return the person × item scores that individuals.csv holds."""
    tastes = fit_tastes(survey, seed)
    return consensus_scores(survey) if tastes is None else tastes.own_scores(survey).scores


def consensus_scores(survey: Survey) -> Array:
    return np.tile(fit_scores(survey.rankings).scores, (len(survey.people), 1))


def segment_scores(survey: Survey, seed: int) -> Array:
    """Return for each person (a row) the items' scores in their segment by taste."""
    nobody = np.zeros(len(survey.people), dtype=bool)
    segmentation = find_segments(survey, nobody, None, "taste", seed)
    table = segmentation.estimates.pivot(index="segment", columns="item", values="score")
    scores: Array = table[survey.item_names].to_numpy()[segmentation.members["segment"] - 1]
    return scores


def against_the_consensus(sushi: Sushi, seed: int) -> Iterator[BenchmarkRow]:
    """Compare each predictor with the consensus on both SUSHI sets, hiding three items of ten."""
    for name, orders in (("A", sushi.orders_a), ("B", sushi.orders_b)):
        hidden = hide_items(orders, stream(seed, "hidden items", name))
        with_covariates = replace(hidden.shown, respondents=_covariates(sushi))
        predictors: dict[str, Callable[[], Array]] = {
            "Own scores": partial(own_scores, hidden.shown, seed),
            "Own scores with covariates": partial(own_scores, with_covariates, seed),
            "Segments by taste": partial(segment_scores, hidden.shown, seed),
        }
        consensus = _score_and_time(hidden, partial(consensus_scores, hidden.shown))
        for title, predict in predictors.items():
            job = f"{title}, SUSHI {name}"
            yield benchmark_row(
                job,
                "the consensus",
                "hidden pairs wrong",
                _score_and_time(hidden, predict),
                consensus,
            )


def _covariates(sushi: Sushi) -> pd.DataFrame:
    return sushi.respondents[["gender", "age", "early_side", "now_side"]].reset_index(drop=True)


def _score_and_time(hidden: HiddenItems, predict: Callable[[], Array]) -> Timed[float]:
    scores, seconds = timed(predict)
    return Timed(hidden.share_wrong(scores), seconds)
