"""This module compares us with choix and evalica on a million made-up paired comparisons."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.experiments.trial import Timed
from rankwright.files import Location, replacing
from rankwright.fitting.likelihood import Likelihood
from rankwright.options import InputOptions
from rankwright.ordering.plackett_luce import PlackettLuce
from rankwright.rankings.data import Rankings
from rankwright.survey.consensus.scores import find_consensus, fit_consensus
from rankwright.survey.inputs.loading import load_inputs
from rankwright_validation.benchmark.ordering import fitted_scores
from rankwright_validation.benchmark.peers import Peers
from rankwright_validation.benchmark.timing import BenchmarkRow, benchmark_row, best_of, timed

N_ITEMS = 200


def draw_pairs(n_pairs: int, seed: int) -> Array:
    """Draw pairs from the Bradley-Terry model, and return a row of (winner, loser) for each."""
    rng = stream(seed, "pairs")
    scores = rng.normal(size=N_ITEMS)
    first = rng.integers(N_ITEMS, size=n_pairs)
    second = (first + rng.integers(1, N_ITEMS, n_pairs)) % N_ITEMS
    pairs = np.column_stack([first, second])
    upset = scores[first] - scores[second] < rng.logistic(size=n_pairs)
    pairs[upset] = pairs[upset, ::-1]
    return pairs


def against_pair_packages(orders: Array, peers: Peers) -> Iterator[BenchmarkRow]:
    """Time only the fit, from item numbers in memory. Our likelihood judges each side's scores."""
    likelihood = Likelihood(Rankings.from_order_array(orders, range(N_ITEMS)))
    job = f"Bradley-Terry fit, {len(orders):,} pairs"
    for package, form in (("choix", "a list"), ("choix", "counts"), ("evalica", "a list")):
        peer = f"{package} on {form} of pairs"
        fit = _from_counts if form == "counts" else fitted_scores
        attempts = [partial(timed, partial(fit, orders, N_ITEMS))]
        if package in peers.versions:
            attempts.append(partial(peers.ask, peer, {"orders": orders}, n_items=N_ITEMS))
        sides = [Timed(likelihood(run.answer).value, run.seconds) for run in best_of(*attempts)]
        yield benchmark_row(job, peer, "log-likelihood", *sides)


def _from_counts(orders: Array, n_items: int) -> Array:
    """Count the pairs as we do for choix, and fit the counts as weighted pairs."""
    counts = np.bincount(orders[:, 0] * n_items + orders[:, 1], minlength=n_items**2)
    cells = np.flatnonzero(counts)
    pairs = Rankings.from_order_array(np.column_stack(np.divmod(cells, n_items)), range(n_items))
    return np.asarray(PlackettLuce().fit(pairs.reweighted(counts[cells].astype(float))).scores_)


def write_log(path: Location, orders: Array) -> None:
    """Write the duels as a CSV file of winners and losers."""
    names = [f"model {number}" for number in range(N_ITEMS)]
    winners, losers = (pd.Categorical.from_codes(side, pd.Index(names)) for side in orders.T)
    with replacing(path) as scratch:
        pd.DataFrame({"winner": winners, "loser": losers}).to_csv(scratch, index=False)


def from_file_to_errors(path: Location, seed: int) -> pd.DataFrame:
    """Do all that `analyze(path).items` does: read the file, fit, and compute standard errors."""
    survey = load_inputs(path, InputOptions()).survey
    return find_consensus(survey, fit_consensus(survey), seed).items
