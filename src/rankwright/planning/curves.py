"""This module turns the analyses of a few simulated surveys into the power at any sample size.

A test's statistic t = estimate / se is taken to be normal. A few surveys measure its mean and
spread too roughly, so those are tied to what one huge survey gives, the *limit*:

    mean of t = (1 + a / n) × limit / se(n)        spread of t = 1 + b / √n

The two numbers a and b, and the way in which se falls with n, are shared by terms of one kind. A
term departs from that pattern only as far as the surveys show that terms do.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

from rankwright.arrays import Array
from rankwright.survey.gate import least_z

# Beyond this the power is nearly 1, so a term says little about the t that matters.
SURE_T = 3.0


@dataclass(frozen=True)
class PowerCurves:
    """This holds what the power follows from. The tables have a row for each simulated size.

    Attributes:
        sizes: The simulated sizes, in rising order.
        limits: The value that each term's estimate approaches as the sample grows.
        log_errors: The log of each term's mean standard error times √n.
        departures: How far each term's mean t is from the shared pattern.
        bias: The a of the module's formula.
        excess_spread: Its b.
    """

    sizes: Array
    limits: Array
    log_errors: Array
    departures: Array
    bias: float
    excess_spread: float

    @classmethod
    def fit(cls, runs: pd.DataFrame, limits: "pd.Series[float]") -> "PowerCurves":
        """Fit the curves to rows of `respondents`, `term`, `value`, `se` and `luck`.

        `luck` is a control variate: any number that goes with the value and has a mean of zero.
        """
        runs = runs.assign(t=runs["value"] / runs["se"]).reset_index(drop=True)
        runs["steady_t"] = _without_luck(runs)
        by_cell = runs.groupby(["respondents", "term"])

        def table(column: str, statistic: str) -> Array:
            cells = by_cell[column].agg(statistic).unstack().reindex(columns=limits.index)
            return np.asarray(cells.to_numpy(float))

        sizes = np.unique(runs["respondents"])
        n = sizes[:, None]
        counts = np.nan_to_num(table("t", "count"))
        errors = table("se", "mean")
        noise = np.nanmean((table("se", "std") / errors) ** 2, axis=1, keepdims=True)
        observed = np.log(errors * np.sqrt(n))
        by_size = np.nanmean(observed, axis=1, keepdims=True)
        pattern = by_size + _mean(observed - by_size, counts / noise, axis=0)
        log_errors = pattern + _shrunk(observed - pattern, noise / counts.clip(1))

        z = limits.to_numpy() * np.sqrt(n) / np.exp(log_errors)
        units = np.maximum(np.abs(z) / SURE_T, 1)
        excess = (table("steady_t", "mean") - z) / units
        noise = _mean((table("steady_t", "std") / units) ** 2, counts - 1, axis=0) / counts.clip(1)
        bias = _slope(z / units / n, excess, 1 / noise)
        departures = units * _shrunk(excess - bias * z / units / n, noise)
        spreads = table("t", "std") * _unbiasing(counts)
        excess_spread = _slope(n**-0.5, spreads - 1, (counts - 1) / units**8)
        return cls(sizes, limits.to_numpy(), log_errors, departures, bias, excess_spread)

    def errors(self, sizes: Array) -> Array:
        """Return the standard error of each term (a column) at each size (a row)."""
        return np.asarray(np.exp(self._at(sizes, self.log_errors)) / np.sqrt(sizes[:, None]))

    def power(self, sizes: Array) -> Array:
        """Return the chance that each term's two-sided test at 5% is significant."""
        n = sizes[:, None]
        mean = (1 + self.bias / n) * self.limits / self.errors(sizes)
        mean += self._at(sizes, self.departures)
        spread = 1 + self.excess_spread / np.sqrt(n)
        return np.asarray(ndtr((mean - least_z()) / spread) + ndtr((-mean - least_z()) / spread))

    def _at(self, sizes: Array, table: Array) -> Array:
        """Interpolate a table by 1 / √n. Beyond its ends it stays level."""
        return np.column_stack(
            [np.interp(-(sizes**-0.5), -(self.sizes**-0.5), own) for own in table.T]
        )


def _without_luck(runs: pd.DataFrame) -> "pd.Series[float]":
    """Return each t less the part of it that its `luck` explains, by a slope for each term."""
    cells = [runs["respondents"], runs["term"]]
    luck = runs["luck"] / runs["se"].groupby(cells).transform("mean")
    centred = luck - luck.groupby(cells).transform("mean")
    products, squares = (
        (centred * other).groupby(runs["term"]).transform("sum") for other in (runs["t"], centred)
    )
    return runs["t"] - (products / squares).fillna(0) * luck


def _mean(values: Array, weights: Array, axis: int | None = None) -> Array:
    """Return a weighted mean that skips NaN, as for an item that no small survey showed."""
    weights = np.where(np.isnan(values), 0, weights)
    return np.asarray(np.nansum(weights * values, axis) / weights.sum(axis))


def _slope(x: Array, y: Array, weights: Array) -> float:
    """Return the weighted least-squares slope of a line through the origin."""
    return float(_mean(x * y, weights) / _mean(x * x + 0 * y, weights))


def _shrunk(residuals: Array, noise: Array) -> Array:
    """Return the part of each row's residuals that is not noise, by empirical Bayes."""
    real = np.nanmean(residuals**2 - noise, axis=1, keepdims=True).clip(0)
    return np.asarray(np.nan_to_num(residuals * real / (real + noise)))


def _unbiasing(counts: Array) -> Array:
    """Return the factor by which a standard deviation of few values falls short."""
    return np.asarray(1 + 1 / (4 * (counts - 1).clip(1)))
