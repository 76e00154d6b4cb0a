"""This module estimates how a figure varies between draws of the example sets.

A draw has a fixed number of independent universes for each type of object (`grid.py` defines these
terms). So we pool the universes of all the draws that were run, and recombine them into far more
draws, much as a bootstrap does.

A *whole* draw has example sets of every shape. The smaller shapes also run in further, *partial*
draws, which serve only to make each shape's mean more precise.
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
# As a length or a number of orders, this stands for all of them.
ALL = 0
_JOB = ["method", "noise", "level"]


class Margin(NamedTuple):
    """Selects the example sets of one length, of one number of orders, of both, or all of them."""

    length: int = ALL
    n_orders: int = ALL


EVERY_SET = Margin()


def in_whole_draws(scores: pd.DataFrame, grid: ExampleSetGrid) -> pd.DataFrame:
    """Keep the rows of those draws in which a job ran example sets of every shape."""
    shapes = scores["example_set"] % count_shapes(grid)
    job_and_draw = [scores[key] for key in (*_JOB, "draw")]
    whole: pd.DataFrame = scores[
        shapes.groupby(job_and_draw).transform("nunique") == count_shapes(grid)
    ]
    return whole


@dataclass(frozen=True)
class Pool:
    """Holds scores on example sets, where each method and noise setting ran on the same sets."""

    scores: pd.DataFrame
    grid: ExampleSetGrid
    seed: int

    @cached_property
    def n_draws(self) -> int:
        """The number of whole draws."""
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
        """Return each example set's mean ρ, as type × universe × length × number of orders.

        The array covers the whole draws. Each shape's values are shifted so that their mean equals
        that shape's mean over all its draws, including the partial ones.
        """
        by_set = self._by_job[method, noise, level]
        shapes = (len(self.grid["lengths"]), len(self.grid["n_orders"]))
        by_draw = by_set.reshape(self.n_draws, count_types(self.grid), -1, *shapes)
        return np.concatenate(by_draw, axis=1)

    def within(self, values: Array, margin: Margin) -> Array:
        """Select a margin from values whose last two axes are length and number of orders."""
        lengths = [margin.length in (ALL, length) for length in self.grid["lengths"]]
        counts = [margin.n_orders in (ALL, count) for count in self.grid["n_orders"]]
        return values[..., np.outer(lengths, counts)]

    def means(self, values: Array) -> Array:
        """Average type × universe × ... values within each recombined draw, giving draw × ..."""
        by_type = (
            of_type[picks].mean(axis=0) for of_type, picks in zip(values, self._picks, strict=True)
        )
        return np.asarray(sum(by_type) / len(values))

    def mean(self, values: Array, margin: Margin = EVERY_SET) -> Array:
        """Return each recombined draw's mean over a margin of values that are laid out as `rho`."""
        return self.means(self.within(values, margin).mean(axis=-1))

    def effective_draws(self, values: Array, margin: Margin = EVERY_SET) -> float:
        """Return how many whole draws would give as precise a mean as all our draws do."""
        variances = self.within(values.var(axis=1).sum(axis=0), margin) + 1e-24
        return float(
            variances.sum() / (variances / self.within(self._draws_by_shape, margin)).sum()
        )

    def t_values(self, gaps: Array) -> tuple[Array, int]:
        """Return each recombined draw's paired t, and its degrees of freedom.

        Args:
            gaps: The differences to test against zero, as type × universe × example set.
        """
        count = count_types(self.grid) * self.grid["n_weight_sets"] * gaps.shape[-1]
        mean = self.means(gaps.mean(axis=-1))
        variance = self.means((gaps**2).mean(axis=-1)) - mean**2
        return mean * np.sqrt((count - 1) / np.maximum(variance, 1e-24)), count - 1

    @cached_property
    def _by_job(self) -> dict[object, Array]:
        """Each example set's shifted ρ, by method, kind of noise and level."""
        shapes = [*_JOB, "length", "n_orders"]
        whole = in_whole_draws(self.scores, self.grid).sort_values("example_set")
        mean_of_all_draws = self.scores.groupby(shapes)["rho"].transform("mean")
        shifted = (
            whole["rho"]
            - whole.groupby(shapes)["rho"].transform("mean")
            + mean_of_all_draws[whole.index]
        )
        return {job: rho.to_numpy() for job, rho in shifted.groupby([whole[key] for key in _JOB])}

    @cached_property
    def _draws_by_shape(self) -> Array:
        """The number of draws in which each shape ran, as length × number of orders."""
        counts = self.scores.pivot_table("draw", "length", "n_orders", "nunique")
        return counts.reindex(index=self.grid["lengths"], columns=self.grid["n_orders"]).to_numpy()

    @cached_property
    def _picks(self) -> Array:
        """The universes of each recombined draw, as type × position in the draw × draw.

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
    """Holds the pool of example sets run without noise, and the pool of those also run with it."""

    clean: Pool
    noisy: Pool

    @classmethod
    def of(cls, scores: pd.DataFrame, grid: ExampleSetGrid, seed: int) -> Pools:
        """Make both pools from the scores of the paper's own methods."""
        is_clean = scores["noise"] == NO_NOISE
        has_noise = scores["example_set"].isin(scores.loc[~is_clean, "example_set"].unique())
        return cls(Pool(scores[is_clean], grid, seed), Pool(scores[has_noise], grid, seed))

    def noise_jobs(self) -> list[tuple[str, str, float]]:
        """Return each method, kind of noise and level that was run."""
        jobs = self.noisy.scores[["method", "noise", "level"]].drop_duplicates()
        return list(jobs[jobs["noise"] != NO_NOISE].itertuples(index=False, name=None))
