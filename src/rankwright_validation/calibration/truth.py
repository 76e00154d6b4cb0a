"""This module works out what is true of the whole population of a design."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from rankwright.arrays import Array, stream
from rankwright_validation.calibration.designs import Design
from rankwright_validation.calibration.simulate import (
    analysed,
    item_names,
    planted_scores,
    simulate,
)

# If a design breaks the model, the truth is taken from a sample of this many rankings.
POPULATION_RANKINGS = 100_000
LEAST_POPULATION = 10_000
POPULATION = 50_000


class Truth(NamedTuple):
    """This holds the true values that a survey's results are checked against.

    Attributes:
        scores: The score of each item.
        shares: The share of people who prefer one item to another, indexed by the pair.
        ranks: The ranks that a very large number of people (the rows) give all the items.
        weights: The weight of each of those people.
    """

    scores: "pd.Series[float]"
    shares: "pd.Series[float]"
    ranks: Array
    weights: Array

    def places(self, items: list[str]) -> Array:
        return np.asarray(self.ranks[:, self.scores.index.get_indexer(pd.Index(items))])

    def without(self, items: list[str]) -> "Truth":
        """Return the truth with these items moved to the end of everybody's order."""
        ranks = self.ranks.copy()
        ranks[:, self.scores.index.get_indexer(pd.Index(items))] = np.inf
        return self._replace(ranks=ranks.argsort(axis=1).argsort(axis=1) + 1) if items else self

    def share_where(self, holds: Array) -> float:
        return float(np.average(holds, weights=self.weights))

    def reach(self, menu: list[str], top: int) -> float:
        return self.share_where(self.places(menu).min(axis=1) <= top)


def find_truth(design: Design, seed: int) -> Truth:
    """Return the population's scores, head-to-head shares and orders, exactly or by simulation."""
    names = item_names(design)
    plain = replace(design, rare_item=False, late_item=False, counted=False)
    if design.prompts:  # in the population, every ranking has a new judge and a new prompt
        plain = replace(plain, rankings_each=1, prompts=POPULATION_RANKINGS)
    scores = pd.Series(planted_scores(design), names)
    if design.shares_one_model and not design.tiers and not design.normal_noise:
        pairs = pd.MultiIndex.from_product([names, names])
        shares = pd.Series(
            expit(np.subtract.outer(scores.to_numpy(), scores.to_numpy())).ravel(), pairs
        )
    else:
        size = max(LEAST_POPULATION, POPULATION_RANKINGS // plain.rankings_each)
        # A head-to-head describes those who saw both items, so a late item stays late.
        everyone = replace(plain, people=size, late_item=design.late_item)
        population = analysed(simulate(everyone, stream(seed, "population", design.title)))
        shares = population.head_to_head.pairs.set_index(["item", "other"])["observed"]
        if not design.shares_one_model or design.normal_noise:
            scores = population.consensus.items.set_index("item")["score"][names]
    size = min(POPULATION, 20 * POPULATION // design.items)
    in_full = replace(
        plain, people=size, rankings_each=1, shown=None, tiers=(), top=None, draw_margin=0
    )
    table = simulate(in_full, stream(seed, "population", design.title)).table
    ranks = table.sort_values(["ranking", "item"])["rank"].to_numpy().reshape(size, -1)
    weights = table["weight"].to_numpy()[:: design.items] if design.weight_mean else np.ones(size)
    return Truth(scores, shares, ranks, weights)
