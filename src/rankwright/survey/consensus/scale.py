"""This module puts scores on the scales that a client reads: shares of 100, and Elo ratings."""

import numpy as np
import pandas as pd
from scipy.special import expit

from rankwright.arrays import Array
from rankwright.fitting.covariance import Z_95
from rankwright.fitting.estimates import Estimates
from rankwright.survey.consensus.bounds import Bounds

# On Elo's scale a lead of 400 points wins ten duels for each that it loses.
RATING_PER_SCORE = 400 / np.log(10)
MEAN_RATING = 1000


def shares_of(scores: Array, groups: Array, counted: Array) -> Array:
    """Return the worths, scaled so that the `counted` items' sum to 100 in each linked group."""
    worths = np.exp(scores - scores.max())
    totals = np.bincount(groups, worths * counted)
    return np.asarray(100 * worths / np.where(totals > 0, totals, np.nan)[groups])


def share_log_odds(scores: Array, groups: Array, counted: Array) -> tuple[Array, Array]:
    """Return the log odds of each counted item's share, and their slopes (a row) by the scores."""
    shares = np.where(counted, shares_of(scores, groups, counted) / 100, np.nan)
    is_rival = (groups[:, None] == groups) & ~np.eye(len(scores), dtype=bool)
    rivals = is_rival * np.nan_to_num(shares)
    rivals_total = np.maximum(rivals.sum(axis=1), 1e-300)
    return np.log(shares / rivals_total), np.eye(len(scores)) - rivals / rivals_total[:, None]


def share_columns(
    estimates: Estimates, groups: Array, counted: Array, bounds: Bounds | None = None
) -> dict[str, Array]:
    """Return the shares of the `counted` items, with 95% intervals. The other items get NaN.

    The intervals are by the delta method on the log odds. An end that the rankings leave open, by
    the `bounds`, is 0 or 100.
    """
    log_odds, slopes = share_log_odds(estimates.values, groups, counted)
    margins = Z_95 * estimates.contrast(slopes).errors
    ends = (bounds or Bounds.closed(groups)).of_shares(counted)
    return {
        "share": 100 * expit(log_odds),
        "share_low": 100 * expit(log_odds - np.where(ends.has_floor, margins, np.inf)),
        "share_high": 100 * expit(log_odds + np.where(ends.has_ceiling, margins, np.inf)),
    }


def rating_columns(scores: Array, errors: Array, unbounded: "pd.Series[str]") -> dict[str, Array]:
    """Return the ratings with 95% intervals, which are endless on an `unbounded` side."""
    ratings = MEAN_RATING + RATING_PER_SCORE * scores
    margins = Z_95 * RATING_PER_SCORE * errors
    return {
        "rating": ratings,
        "rating_low": np.where(unbounded.isin(["below", "both"]), -np.inf, ratings - margins),
        "rating_high": np.where(unbounded.isin(["above", "both"]), np.inf, ratings + margins),
    }
