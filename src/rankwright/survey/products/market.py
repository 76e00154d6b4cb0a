"""This module defines market.npz: simulated buyers, from whom any product's share follows."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from rankwright.arrays import Array
from rankwright.files import Location
from rankwright.fitting.attribute import Attribute
from rankwright.fitting.coding import Coding
from rankwright.survey.checks.extremes import Extreme
from rankwright.survey.products.nests import Likeness
from rankwright.survey.products.pairings import Pairing
from rankwright.survey.storage import load_user_file

FILE_NAME = "market.npz"
FORMAT_VERSION = 2
NO_MARKET = "Shares of products need choices among products, or among items with a --price."
# An interval depends only on the differences between replicates, so fewer buyers suffice for it.
DRAWS_FOR_ERRORS = 500
CURVE_POINTS = 9


@dataclass(frozen=True)
class Market:
    """This holds the simulated buyers. None of them is a real respondent.

    A buyer's latent values are `means[0] + roots[0] @ draw`. They are the buyer's coefficients,
    except that `coding.one_sign` may keep the price's negative.

    Attributes:
        coding: How a product's attributes become the terms that the coefficients multiply.
        draws: One row for each buyer and one column for each coefficient. They have mean zero and
            unit covariance, but need not be normal.
        means: The buyers' mean latent values. The first row is the estimate. The others are
            *replicates*: estimates that other samples of respondents could have given.
        roots: The square roots of the buyers' covariance, for the estimate and each replicate.
        pairings: The features that the survey did not show in every combination.
        extremes: The levels that always or never won.
        item_attribute: In choices among named items, the attribute that names the item.
    """

    coding: Coding
    price: str | None
    draws: Array
    means: Array
    roots: Array
    pairings: list[Pairing] = field(default_factory=list)
    extremes: list[Extreme] = field(default_factory=list)
    item_attribute: str | None = None
    format_version: int = FORMAT_VERSION

    @property
    def price_attribute(self) -> Attribute | None:
        return next(
            (attribute for attribute in self.coding.attributes if attribute.name == self.price),
            None,
        )

    @property
    def buyers_differ(self) -> bool:
        return len(self.draws) > 1

    def buyers(self, replicate: int = 0, count: int | None = None) -> Array:
        """Return the coefficients of the first `count` buyers, with a row for each buyer."""
        latent = self.means[replicate] + self.draws[:count] @ self.roots[replicate].T
        return self.coding.one_sign.coefficients(latent)

    @cached_property
    def replicate_buyers(self) -> Array:
        """Some buyers' coefficients under the estimate and each replicate, in single precision."""
        samples = [self.buyers(number, DRAWS_FOR_ERRORS) for number in range(len(self.means))]
        return np.array(samples, np.float32)

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness.of(self.coding, self.replicate_buyers, self.item_attribute)

    def curve_prices(self, price: Attribute) -> Array:
        """Return the prices of a price curve: evenly spaced, and wherever it bends or ends."""
        prices = list(np.linspace(price.values[0], price.values[-1], CURVE_POINTS))
        if self.coding.refinements_of(price.name, "curve"):
            prices += price.values
        for pairing in self.pairings:
            if pairing.name == price.name:
                prices += pairing.shown
        return np.unique(prices)


def load_market(location: Location) -> Market:
    """Load the market from the folder that `analyze` wrote, or from its market.npz."""
    return load_user_file(location, FILE_NAME, Market, FORMAT_VERSION, NO_MARKET)
