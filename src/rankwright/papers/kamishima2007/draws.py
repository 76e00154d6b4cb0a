"""The distribution of a figure over draws of the example sets.

A draw takes so many independent universes of each type of object. The universes of all our draws
therefore form a pool, from which far more draws can be put together than were run. The smaller
shapes also run in further, partial draws, which only serve to make each shape's mean more precise.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.experiments.protocol import NO_NOISE
from rankwright.papers.kamishima2007.grid import ExampleSetGrid, count_shapes, count_types

RECOMBINED_DRAWS = 10_000
# In place of a length or a number of orders.
ALL = 0
_JOB = ["method", "noise", "level"]


class Margin(NamedTuple):
    """The example sets of one length, of one number of orders, of both, or all of them."""

    length: int = ALL
    n_orders: int = ALL


EVERY_SET = Margin()


def in_whole_draws(scores: pd.DataFrame, grid: ExampleSetGrid) -> pd.DataFrame:
    """Keep the lines of those draws in which their job ran example sets of every shape."""
    shapes = scores["example_set"] % count_shapes(grid)
    jobs_draw = [scores[key] for key in (*_JOB, "draw")]
    whole: pd.DataFrame = scores[
        shapes.groupby(jobs_draw).transform("nunique") == count_shapes(grid)
    ]
    return whole


@dataclass(frozen=True)
class Pool:
    """The scores of some example sets, on all of which each method ran under each noise it has."""

    scores: pd.DataFrame
    grid: ExampleSetGrid
    seed: int

    @cached_property
    def n_draws(self) -> int:
        """How many whole draws there are."""
        return int(self._draws_by_shape.min())

    @property
    def methods(self) -> list[str]:
        return list(self.scores["method"].unique())

    def margins(self) -> Iterator[Margin]:
        """Yield the columns of Tables 3 and 5."""
        yield Margin()
        yield from (Margin(length=length) for length in self.grid["lengths"])
        yield from (Margin(n_orders=count) for count in self.grid["n_orders"])

    def rho(self, method: str, noise: str = NO_NOISE, level: float = 0.0) -> Array:
        """Return type × universe × length × number of orders: each example set's mean ρ.

        These are the whole draws, with each shape shifted to its mean over all its draws.
        """
        by_set = self._by_job[method, noise, level]
        shapes = (len(self.grid["lengths"]), len(self.grid["n_orders"]))
        by_draw = by_set.reshape(self.n_draws, count_types(self.grid), -1, *shapes)
        return np.concatenate(by_draw, axis=1)

    def within(self, values: Array, margin: Margin) -> Array:
        """Return the margin's part of values whose last axes are length and number of orders."""
        lengths = [margin.length in (ALL, length) for length in self.grid["lengths"]]
        counts = [margin.n_orders in (ALL, count) for count in self.grid["n_orders"]]
        return values[..., np.outer(lengths, counts)]

    def means(self, values: Array) -> Array:
        """Return each recombined draw's mean of type × universe × ... values, as draw × ..."""
        by_type = (own[picks].mean(axis=0) for own, picks in zip(values, self._picks, strict=True))
        return np.asarray(sum(by_type) / len(values))

    def mean(self, values: Array, margin: Margin = EVERY_SET) -> Array:
        """Return each recombined draw's mean over a margin of values that are laid out as `rho`."""
        return self.means(self.within(values, margin).mean(axis=-1))

    def effective_draws(self, values: Array, margin: Margin = EVERY_SET) -> float:
        """Return how many whole draws would give as precise a mean as the partial ones help to."""
        variances = self.within(values.var(axis=1).sum(axis=0), margin) + 1e-24
        return float(
            variances.sum() / (variances / self.within(self._draws_by_shape, margin)).sum()
        )

    def t_values(self, gaps: Array) -> tuple[Array, int]:
        """Return each recombined draw's paired t, and its degrees of freedom.

        Args:
            gaps: Type × universe × example set: the differences to test against zero.
        """
        count = count_types(self.grid) * self.grid["n_weight_sets"] * gaps.shape[-1]
        mean = self.means(gaps.mean(axis=-1))
        variance = self.means((gaps**2).mean(axis=-1)) - mean**2
        return mean * np.sqrt((count - 1) / np.maximum(variance, 1e-24)), count - 1

    @cached_property
    def _by_job(self) -> dict[object, Array]:
        shapes = [*_JOB, "length", "n_orders"]
        whole = in_whole_draws(self.scores, self.grid).sort_values("example_set")
        of_all = self.scores.groupby(shapes)["rho"].transform("mean")
        shifted = (
            whole["rho"] - whole.groupby(shapes)["rho"].transform("mean") + of_all[whole.index]
        )
        return {job: rho.to_numpy() for job, rho in shifted.groupby([whole[key] for key in _JOB])}

    @cached_property
    def _draws_by_shape(self) -> Array:
        """Length × number of orders: in how many draws that shape ran."""
        counts = self.scores.pivot_table("draw", "length", "n_orders", "nunique")
        return counts.reindex(index=self.grid["lengths"], columns=self.grid["n_orders"]).to_numpy()

    @cached_property
    def _picks(self) -> Array:
        """Type × place in a draw × recombined draw: which universes each of those draws takes.

        Every universe is taken equally often, so the mean over the draws is that of the pool.
        """
        per_draw = self.grid["n_weight_sets"]
        universes = np.tile(
            np.arange(self.n_draws * per_draw),
            (count_types(self.grid), math.ceil(RECOMBINED_DRAWS / self.n_draws)),
        )
        shuffled = stream(self.seed, "recombined draws").permuted(universes, axis=1)
        return shuffled.reshape(len(shuffled), per_draw, -1)


class Pools(NamedTuple):
    """The example sets that were run without noise, and those that were run with noise too."""

    clean: Pool
    noisy: Pool

    @classmethod
    def of(cls, scores: pd.DataFrame, grid: ExampleSetGrid, seed: int) -> Pools:
        """From the scores of the paper's own methods."""
        is_clean = scores["noise"] == NO_NOISE
        has_noise = scores["example_set"].isin(scores.loc[~is_clean, "example_set"].unique())
        return cls(Pool(scores[is_clean], grid, seed), Pool(scores[has_noise], grid, seed))

    def noise_jobs(self) -> list[tuple[str, str, float]]:
        """Return each method, kind of noise and level that was run."""
        jobs = self.noisy.scores[["method", "noise", "level"]].drop_duplicates()
        return list(jobs[jobs["noise"] != NO_NOISE].itertuples(index=False, name=None))
