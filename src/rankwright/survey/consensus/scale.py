"""This module puts scores on the scales that a client reads: shares of 100, and Elo ratings."""

import numpy as np
from scipy.special import expit

from rankwright.arrays import Array
from rankwright.fitting.covariance import Z_95
from rankwright.fitting.estimates import Estimates

# On Elo's scale a lead of 400 points wins ten duels for each that it loses.
RATING_PER_SCORE = 400 / np.log(10)
MEAN_RATING = 1000


def shares_of(scores: Array, groups: Array, counted: Array) -> Array:
    """Return the worths, scaled so that the `counted` items' sum to 100 in each linked group."""
    worths = np.exp(scores - scores.max())
    totals = np.bincount(groups, worths * counted)
    return np.asarray(100 * worths / np.where(totals > 0, totals, np.nan)[groups])


def share_columns(estimates: Estimates, groups: Array, counted: Array) -> dict[str, Array]:
    """Return the shares of the `counted` items, with 95% intervals. The other items get NaN.

    The intervals are by the delta method on the log odds.
    """
    scores = estimates.values
    shares = np.where(counted, shares_of(scores, groups, counted) / 100, np.nan)
    is_rival = (groups[:, None] == groups) & ~np.eye(len(scores), dtype=bool)
    rivals = is_rival * np.nan_to_num(shares)
    rivals_total = np.maximum(rivals.sum(axis=1), 1e-300)
    slopes = np.eye(len(scores)) - rivals / rivals_total[:, None]
    margins = Z_95 * estimates.contrast(slopes).errors
    log_odds = np.log(shares / rivals_total)
    return {
        "share": 100 * shares,
        "share_low": 100 * expit(log_odds - margins),
        "share_high": 100 * expit(log_odds + margins),
    }


def rating_columns(scores: Array, errors: Array) -> dict[str, Array]:
    ratings = MEAN_RATING + RATING_PER_SCORE * scores
    margins = Z_95 * RATING_PER_SCORE * errors
    return {"rating": ratings, "rating_low": ratings - margins, "rating_high": ratings + margins}
