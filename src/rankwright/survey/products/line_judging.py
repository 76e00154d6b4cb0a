"""This module judges the best product lines on the replicates, which had no part in choosing them.

The best of many estimates is partly lucky, so it overstates what the line will earn. That is the
*optimiser's curse*. We measure it as a bootstrap does: each replicate picks its own best line, and
its *luck* is how much more it credits that line with than the replicates do on average.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.survey.products.line_search import RankedLines, ranked, variants
from rankwright.survey.products.product_lines import LineProblem
from rankwright.survey.products.shares import Shares, interval_of, shares_on

N_FINALISTS = 100
N_SOLUTIONS = 10


class JudgedLines(NamedTuple):
    """This holds the best lines, the best first.

    Attributes:
        figures: A row for each product of each line. It has the `share`, the product's part of the
            goal as `value`, the line's `total`, their intervals, and `chance_best`.
        luck: The part of each figure of the goal that was taken off for the optimiser's curse.
    """

    lines: Array
    figures: pd.DataFrame
    luck: float


def judge(problem: LineProblem, found: RankedLines) -> JudgedLines:
    challengers = np.concatenate([found.lines[:N_FINALISTS], _favourites(problem, found.lines[0])])
    lines, _, totals = ranked(problem, problem.distinct(challengers))
    replicates = problem.totals(lines, problem.market.replicate_buyers[1:])
    departures = replicates - replicates.mean(axis=0)
    picks = np.argmax(totals + departures, axis=1)
    luck = departures[np.arange(len(picks)), picks].mean()
    chances = np.bincount(picks, minlength=len(lines)) / len(picks)

    figures = _figures(problem, lines[:N_SOLUTIONS])
    n_products = len(problem.ours)
    part = max(luck, 0) / (figures["value"][:n_products].abs().sum() or 1)
    of_the_goal = figures.columns.drop("share")
    figures[of_the_goal] -= part * figures[of_the_goal].abs()
    figures["total"] = figures["value"].groupby(figures.index // n_products).transform("sum")
    figures["chance_best"] = np.repeat(chances[:N_SOLUTIONS], n_products)
    return JudgedLines(lines[:N_SOLUTIONS], figures, float(part))


def _favourites(problem: LineProblem, winner: Array) -> Array:
    """Return, for each replicate, the winner with every change that this replicate would make.

    Where many attributes are close calls, a replicate's best line is far down the estimate's list.
    """
    samples = problem.market.replicate_buyers[1:]
    favourites = np.tile(winner, (len(samples), 1, 1))
    for product, attribute in np.argwhere(problem.is_free):
        (varied,) = variants(problem, winner[None], product, [attribute])
        options = ranked(problem, varied)
        replicates = problem.totals(options.lines, samples)
        picks = np.argmax(options.totals + replicates - replicates.mean(axis=0), axis=1)
        favourites[:, product, attribute] = options.lines[picks, product, attribute]
    return favourites


def _figures(problem: LineProblem, lines: Array) -> pd.DataFrame:
    """Return the lines' shares as `shares_of` gives them, and the goal that follows from them."""
    ours = problem.products(lines)
    n_lines, n_products = lines.shape[:2]
    of_rivals = np.tile(len(ours) + np.arange(len(problem.rivals)), (n_lines, 1))
    shelves = np.hstack([np.arange(len(ours)).reshape(n_lines, n_products), of_rivals])
    everything = pd.concat([ours, problem.rivals]) if len(problem.rivals) else ours
    shares = shares_on(problem.market, everything, shelves)
    bounds = np.array(interval_of(problem.market, shares, everything, shelves))
    margins = problem.margins(ours).reshape(n_lines, n_products)
    own = Shares(*(part[..., :n_products] for part in shares))
    low, high = np.sort(bounds[..., :n_products] * margins, axis=0)
    # A level that always or never won widens the shares' intervals in a way that cannot cancel.
    is_widened = (bounds != shares.interval()).any(axis=(0, 2))
    total_low, total_high = np.where(
        is_widened, [low.sum(axis=1), high.sum(axis=1)], _interval_of_total(own, margins)
    )
    figures = {
        "share": own.values,
        "value": own.values * margins,
        "value_low": low,
        "value_high": high,
        "total_low": np.repeat(total_low, n_products),
        "total_high": np.repeat(total_high, n_products),
    }
    return pd.DataFrame({name: values.ravel() for name, values in figures.items()})


def _interval_of_total(shares: Shares, margins: Array) -> Array:
    """Return each line's interval. A total lies some proportion of the way between its bounds."""
    least, most = margins.min(axis=1, initial=0), margins.max(axis=1, initial=0)
    span = np.where(most > least, most - least, 1)
    proportions = Shares(*(((part * margins).sum(axis=-1) - least) / span for part in shares))
    return np.asarray(least + (most - least) * np.array(proportions.interval()))
