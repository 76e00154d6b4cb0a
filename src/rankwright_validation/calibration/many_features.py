"""This module simulates a market whose products have many features, each of which matters a little.

With so many close calls, the best product by the estimates is mostly a lucky one.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import softmax

from rankwright.arrays import Array, stream

PRICES = [20, 30, 40, 50]
BASE_COST = 10
N_TASKS = 12
N_SHOWN = 3
N_RIVALS = 2


@dataclass(frozen=True)
class FeatureMarket:
    """This is one such market. A buyer has a worth for each level, and last for the price."""

    n_features: int
    n_levels: int

    @property
    def attributes(self) -> dict[str, list[str] | list[int]]:
        levels = [f"level {letter}" for letter in "abcdefgh"[: self.n_levels]]
        features = {f"feature {letter}": levels for letter in "abcdefghijkl"[: self.n_features]}
        return {**features, "price": PRICES}

    @cached_property
    def _mean_worths(self) -> Array:
        rng = stream(0, "mean worths")
        return np.asarray(rng.normal(0, 0.3, self.n_features * self.n_levels))

    @cached_property
    def _level_costs(self) -> Array:
        """A better level tends to cost more."""
        noise = stream(0, "level costs").uniform(0, 0.5, len(self._mean_worths))
        return np.asarray(2 * (self._mean_worths - self._mean_worths.min()) + noise)

    @property
    def costs(self) -> pd.DataFrame:
        *features, _ = self.attributes.items()
        names = [(name, level) for name, levels in features for level in levels]
        table = pd.DataFrame([*names, (None, None)], columns=["attribute", "level"])
        return table.assign(cost=[*self._level_costs, BASE_COST])

    def draw_buyers(self, count: int, rng: np.random.Generator) -> Array:
        worths = self._mean_worths + rng.normal(0, 0.4, (count, len(self._mean_worths)))
        return np.column_stack([worths, -0.08 * rng.lognormal(0, 0.4, count)])

    def draw_products(self, count: int, rng: np.random.Generator) -> pd.DataFrame:
        return pd.DataFrame(
            {name: rng.choice(each, count) for name, each in self.attributes.items()}
        )

    def on_sale(self, ours: list[str]) -> pd.DataFrame:
        """Return a market of our products, with blank attributes, and two rivals."""
        rivals = self.draw_products(N_RIVALS, stream(0, "rivals")).assign(price=35)
        rivals.index = pd.Index([f"rival {number + 1}" for number in range(N_RIVALS)])
        return rivals.reindex([*ours, *rivals.index]).rename_axis("product")

    def choices_of(self, buyers: Array, rng: np.random.Generator) -> pd.DataFrame:
        """Return a row for each product shown. In a task where none was wanted, none is chosen."""
        person, task, _ = np.indices((len(buyers), N_TASKS, N_SHOWN)).reshape(3, -1)
        products = self.draw_products(len(person), rng)
        utilities = (self._design(products) * buyers[person]).sum(axis=1).reshape(-1, N_SHOWN)
        with_none = np.pad(utilities, ((0, 0), (0, 1)))
        picks = (with_none + rng.gumbel(size=with_none.shape)).argmax(axis=1)
        chosen = 1 * (picks[:, None] == np.arange(N_SHOWN)).ravel()
        return (
            pd.DataFrame({"respondent": person, "task": task}).join(products).assign(chosen=chosen)
        )

    def true_profit(self, buyers: Array, product: pd.DataFrame) -> float:
        """Return what the one product in the table earns against the rivals, for each buyer."""
        design = self._design(pd.concat([product, self.on_sale([])]))
        share = softmax(np.pad(buyers @ design.T, ((0, 0), (0, 1))), axis=1)[:, 0].mean()
        return float(share * self.margin(product))

    def margin(self, product: pd.DataFrame) -> float:
        cost = BASE_COST + self._design(product)[0, :-1] @ self._level_costs
        return float(product["price"].iloc[0] - cost)

    def _design(self, products: pd.DataFrame) -> Array:
        *features, _ = self.attributes.items()
        dummies = [products[name].to_numpy()[:, None] == np.array(each) for name, each in features]
        return np.column_stack([*dummies, products["price"] - float(np.mean(PRICES))])
