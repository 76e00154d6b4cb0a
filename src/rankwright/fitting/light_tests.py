"""This module has score tests for covariates that have too many effects to estimate.

They work like those of `score_tests`, but form no information matrix. The other covariates are
regressed out of the tested ones, and each target's gradient is scaled by its own spread.
Respondents, and any prompts, are split into random blocks, whose signs are flipped.
"""

import numpy as np
from scipy import sparse

from rankwright.arrays import Array
from rankwright.fitting.regression import Regression
from rankwright.fitting.score_tests import Flips, TestResult, clustered_p

MOST_BLOCKS = 500


class LightTests:
    """This tests covariates by the gradients of one fit that leaves them out.

    Args:
        simple: The regression without covariates. Each respondent must stand for one person.
        coefficients: The fit of that regression.
        features: One row for each ranking and one column for each term, starting with ones.
        rng: The generator that assigns the respondents to blocks.
    """

    def __init__(
        self, simple: Regression, coefficients: Array, features: Array, rng: np.random.Generator
    ) -> None:
        rankings = simple.rankings
        self.n_targets = simple.n_targets
        self.n_free = self.n_targets - round(np.trace(simple.flat(np.zeros(rankings.n_items, int))))
        self.features = features
        self.inverse = np.linalg.pinv(features.T * rankings.weights @ features, hermitian=True)
        by_entry = simple.likelihood.gradients(simple.utilities(coefficients)).listed
        gradients = (by_entry @ simple.targets).tocoo()
        self.ranking, target = gradients.coords
        values = rankings.weights[self.ranking] * gradients.data
        self.values = values / np.sqrt(np.bincount(target, values**2) + 1e-300)[target]
        self.target = target
        self.blocks = [
            rng.permutation(len(units.copies))[units.of_ranking] % MOST_BLOCKS
            for units in simple.clustering.divisions
        ]

    def of_terms(self, terms: Array) -> TestResult:
        """Test whether the features with these numbers change any score or part-worth."""
        variances, axes = np.linalg.eigh(self.inverse[np.ix_(terms, terms)])
        kept = variances > 1e-9 * variances.max()
        residualised = self.features @ (
            self.inverse[:, terms] @ axes[:, kept] / np.sqrt(variances[kept])
        )
        by_division = [self._inner_products(residualised, block) for block in self.blocks]
        statistic = float(by_division[0].sum())
        p = clustered_p(statistic, list(map(_flips_with, by_division)))
        return TestResult(statistic, int(kept.sum()) * self.n_free, p)

    def _inner_products(self, residualised: Array, block: Array) -> Array:
        """Return the inner products of the blocks' gradients, given each ranking's block."""
        n_blocks = block.max() + 1
        cells = (block[self.ranking], self.target)
        products = np.zeros((n_blocks, n_blocks))
        for values in residualised.T * np.sqrt(len(residualised)):
            parts = (self.values * values[self.ranking], cells)
            by_block = sparse.coo_array(parts, (n_blocks, self.n_targets)).toarray()
            products += by_block @ by_block.T
        return products


def _flips_with(products: Array) -> Flips:
    """Return short rows with these inner products, which are all that the test depends on."""
    squares, directions = np.linalg.eigh(products)
    return Flips(directions * np.sqrt(squares.clip(0)), np.ones(len(products)))
