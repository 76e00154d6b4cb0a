"""This module turns utilities into chances of being chosen, so that a copy gains nothing.

In a plain logit each product has a random error of its own, so a product that is listed twice gets
two tries. Here products that are nearly the same share most of their error, as in a nested logit.
The two most alike form a nest, then the next two products or nests, and so on. A nest of two worths
a and b counts as much as one product of worth

    (a^(1/λ) + b^(1/λ))^λ

where λ is their *independence*. At 1 that is a + b, the plain logit. Near 0 it is the larger of the
two, and each buyer takes the better one.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.fitting.attribute import Attribute
from rankwright.fitting.coding import Coding

# Two products are independent once their squared gap in utility reaches this share of the one
# between two random products, or this size, whichever is less.
DISTINCT_SHARE = 0.05
DISTINCT_SQUARE = 0.5
ERRORS_TAKEN_OFF = 2
# At exactly zero, copies could not split their buyers.
LEAST_INDEPENDENCE = 1e-4
# No worth may round to zero, since its logarithm is needed.
LEAST_UTILITY = -60.0


@dataclass(frozen=True)
class Likeness:
    """This says how much independence a difference in each attribute gives two products.

    Attributes:
        weights: The independence from another level, from lacking the attribute, or from the whole
            range of a quantity. A part of that range gives the square of that part.
    """

    coding: Coding
    weights: Array

    @classmethod
    def of(cls, coding: Coding, samples: Array, item_attribute: str | None = None) -> Self:
        """Weigh each attribute by the mean square of what it is clearly worth to the buyers.

        Buyers are fitted with some spread of tastes even for an attribute that nobody cares about,
        so two standard errors are taken off that spread. Named items, such as a bus and a train,
        are never copies of each other.

        Args:
            samples: Buyers' coefficients under the estimate, and then under each replicate.
        """
        squares, at_random = [], 0.0
        for attribute in coding.attributes:
            worths = coding.profile(attribute.name).astype(samples.dtype) @ samples.mT
            at_random += 2 * float(worths[0].var(axis=0).mean())
            on_average = _squared_gaps(attribute, worths.mean(axis=2))
            estimate, *replicates = _squared_gaps(attribute, worths).mean(axis=1) - on_average
            clear_spread = max(estimate - ERRORS_TAKEN_OFF * np.std(replicates), 0)
            squares.append(float(on_average[0] + clear_spread))
        distinct = min(DISTINCT_SHARE * at_random, DISTINCT_SQUARE)
        weights = np.array(squares) / (distinct or 1.0)
        is_item = np.array(coding.names) == item_attribute
        return cls(coding, np.where(is_item, 1.0, weights))

    def places(self, products: pd.DataFrame) -> Array:
        """Return each level's number, and each quantity in units of its range. A blank is NaN."""
        columns = []
        for attribute in self.coding.attributes:
            column = products[attribute.name]
            if attribute.levels:
                codes = pd.Categorical(column, attribute.levels).codes
                columns.append(np.where(codes < 0, np.nan, codes))
            else:
                columns.append(column.to_numpy(float, na_value=np.nan) / np.ptp(attribute.values))
        return np.column_stack(columns)

    def independence(self, places: Array) -> Array:
        """Return λ for each pair of products, given `places` by market, product and attribute."""
        n_markets, n_products, _ = places.shape
        total = np.zeros((n_markets, n_products, n_products))
        for number, attribute in enumerate(self.coding.attributes):
            first, second = places[:, :, None, number], places[:, None, :, number]
            gaps = (first - second) ** 2
            if attribute.levels:
                gaps = gaps.clip(max=1)
            gaps = np.where(np.isnan(gaps), np.isnan(first) != np.isnan(second), gaps)
            total += self.weights[number] * gaps
        return total.clip(LEAST_INDEPENDENCE, 1)


def _squared_gaps(attribute: Attribute, worths: Array) -> Array:
    """Return the mean squared gap between two levels, or a quantity's squared range, on axis 1."""
    if attribute.levels:
        return np.asarray(2 * worths.var(axis=1, ddof=1))
    return np.asarray(np.ptp(worths, axis=1) ** 2)


def nested_chances(utilities: Array, independence: Array) -> Array:
    """Return each buyer's chance of choosing each option, in several markets at once.

    Args:
        utilities: The utilities by market, option and buyer.
        independence: λ by market and pair of products. Any further option, such as "none of
            these", is independent of all.
    """
    worths = np.exp((utilities - utilities.max(axis=1, keepdims=True)).clip(min=LEAST_UTILITY))
    n_markets, n_products, _ = independence.shape
    markets = np.arange(n_markets)
    nest = np.tile(np.arange(n_products), (n_markets, 1))
    while True:
        between = np.where(nest[:, :, None] == nest[:, None, :], 1, independence[markets])
        least = between.min(axis=(1, 2))
        has_pair = least < 1
        if not has_pair.any():
            worths /= worths.sum(axis=1, keepdims=True)
            return np.asarray(worths)
        markets, nest, least = markets[has_pair], nest[has_pair], least[has_pair]
        closest = between[has_pair].reshape(len(markets), -1).argmin(axis=1)
        first, second = (
            np.take_along_axis(nest, product[:, None], 1) for product in divmod(closest, n_products)
        )
        _join(worths, markets, [nest == first, nest == second], least)
        nest = np.where(nest == second, first, nest)


def _join(worths: Array, markets: Array, nests: list[Array], independence: Array) -> None:
    """Scale the worths of two nests in each of the `markets`, to sum to that of their joint nest.

    A nest that wins a share q of the two is scaled by q^(1 − λ).
    """
    members = [np.nonzero(is_member) for is_member in nests]
    first, second = (
        np.add.reduceat(worths[markets[rows], products], np.flatnonzero(np.diff(rows, prepend=-1)))
        for rows, products in members
    )
    lambdas = independence[:, None].astype(worths.dtype)
    lead = np.log(first / second) / lambdas
    beyond_the_better = np.log1p(np.exp(-np.abs(lead).clip(max=-LEAST_UTILITY)))
    for (rows, products), own_lead in zip(members, (lead, -lead), strict=True):
        log_share = (np.minimum(own_lead, 0) - beyond_the_better).clip(min=LEAST_UTILITY)
        worths[markets[rows], products] *= np.exp((1 - lambdas) * log_share)[rows]
