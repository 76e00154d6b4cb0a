"""This module judges what Sect. 4.1 claims about the artificial data.

Each claim is tested in each of our draws, as the paper tested it in its one draw. A claim that one
method is ahead is tested one-sided, and a claim that two do not differ is tested two-sided.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.experiments.significance import chance_of_rho
from rankwright.papers.kamishima2007.draws import Margin, Pool, Pools
from rankwright.papers.kamishima2007.grid import NOISE_OF_TABLE, PAPER_GRID
from rankwright.papers.kamishima2007.t_tests import TTests, against_cc, lead_over_cc
from rankwright.papers.verdicts import SIGNIFICANCE, claim

METHODS = ["CC", "BSC", "TR"]
EXHAUSTIVE = "CC exhaustive"


def claims(pools: Pools, figures: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Yield the claims, if the paper's three methods ran on its grid. `figures` are its tables."""
    pool = pools.clean
    if pool.grid != PAPER_GRID or not set(METHODS) <= set(pool.methods):
        return
    by_length = [Margin(length=length) for length in PAPER_GRID["lengths"]]
    by_number = [Margin(n_orders=count) for count in PAPER_GRID["n_orders"]]
    yield _rises(pool, by_length, "ρ rises with the length of the orders")
    yield _rises(pool, by_number, "ρ rises with the number of orders")
    yield _better_than_chance(pool)
    yield from _differences_from_cc(pool)
    yield _lead_is_constant(pool)
    yield from _noise_harms_alike(pools.noisy, figures)


def _mean_rho(pool: Pool, margin: Margin) -> Array:
    """Return a method × draw array of mean ρ."""
    return np.array([pool.mean(pool.rho(method), margin) for method in METHODS])


def _rises(pool: Pool, margins: list[Margin], text: str) -> pd.DataFrame:
    rise = np.diff([_mean_rho(pool, margin) for margin in margins], axis=0).min(axis=(0, 1))
    return claim(text, rise > 0, "the smallest rise in ρ, for any method", rise, pool.n_draws)


def _better_than_chance(pool: Pool) -> pd.DataFrame:
    chance = chance_of_rho(_mean_rho(pool, Margin(length=10)).min(axis=0), 10)
    text = "At length 10 all methods beat a random order at 1%"
    evidence = "the chance that a random order reaches the lowest mean ρ"
    return claim(text, chance < 0.01, evidence, chance, pool.n_draws)


def _differences_from_cc(pool: Pool) -> Iterator[pd.DataFrame]:
    def lead(text: str, method: str, margins: list[Margin], *, ahead: bool) -> pd.DataFrame:
        direction = 1 if ahead else -1
        tests = [against_cc(pool, method, margin) for margin in margins]
        weakest = tests[0]._replace(t=np.min([direction * test.t for test in tests], axis=0))
        holds = (weakest.t > 0) & (weakest.p / 2 < SIGNIFICANCE)
        evidence = f"the paired t of {method} against CC"
        return claim(text, holds, evidence, direction * weakest.t, pool.n_draws)

    bsc = against_cc(pool, "BSC", Margin())
    evidence = "the paired t of BSC against CC"
    yield claim("CC and BSC do not differ", bsc.p >= SIGNIFICANCE, evidence, bsc.t, pool.n_draws)
    yield lead("TR beats CC overall", "TR", [Margin()], ahead=True)
    yield lead("TR beats CC at lengths 5 and 10", "TR", [Margin(5), Margin(10)], ahead=True)
    yield lead("CC beats TR at length 3", "TR", [Margin(3)], ahead=False)
    if EXHAUSTIVE in pool.methods:
        yield lead("Greedy search beats exhaustive search", EXHAUSTIVE, [Margin()], ahead=False)


def _lead_is_constant(pool: Pool) -> pd.DataFrame:
    many, few = (lead_over_cc(pool, "TR", Margin(n_orders=count)) for count in (50, 10))
    tests = TTests(*pool.t_values(many - few))
    text = "TR's lead over CC does not depend on the number of orders"
    evidence = "the paired t of the lead with 50 orders against that with 10"
    return claim(text, tests.p >= SIGNIFICANCE, evidence, tests.t, pool.n_draws)


def _noise_harms_alike(pool: Pool, figures: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Judge the claim that noise harms all methods alike.

    It holds if the methods' ratios of noisy to noiseless ρ are no further apart than the paper's
    own ratios, plus the tolerance.
    """
    ratios = figures[figures["row"].str.endswith("ratio to noiseless")].dropna(subset="published")
    if ratios.empty:
        return
    noiseless = _mean_rho(pool, Margin())
    excesses = []
    for (table, column), theirs in ratios.groupby(["table", "column"]):
        noise = (NOISE_OF_TABLE[str(table)], float(str(column).partition("%")[0]) / 100)
        ours = [pool.mean(pool.rho(method, *noise)) for method in METHODS] / noiseless
        allowed = np.ptp(theirs["published"]) + theirs["tolerance"].max()
        excesses.append(np.ptp(ours, axis=0) - allowed)
    excess = np.max(excesses, axis=0)
    evidence = "how much further apart the methods' ratios are than the paper's and the tolerance"
    yield claim("Noise harms all methods alike", excess <= 0, evidence, excess, pool.n_draws)
