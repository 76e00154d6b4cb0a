"""This module fits Plackett-Luce scores to items, with or without attributes.

    score of item i = β · (its attributes) + its own effect
    Pr(i is chosen from the items left) ∝ exp(score of i)

The likelihoods are in `fitting.likelihood` and `fitting.links`, the priors in `fitting.shrinkage`.
"""

from collections.abc import Callable, Hashable
from typing import Literal, Self

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import RankwrightError, listing
from rankwright.fitting.design import design_of, terms_of
from rankwright.fitting.estimation import fit_scores
from rankwright.fitting.likelihood import Likelihood
from rankwright.fitting.links import BothEndsLikelihood, ProbitLikelihood
from rankwright.fitting.optimiser import Curved
from rankwright.fitting.shrinkage import fit_shrunken
from rankwright.ordering.base import ScoringMethod, plain_orders, without_row
from rankwright.ordering.batched_leave_one_out import BatchedFolds
from rankwright.rankings.data import Rankings, order_by

LINKS: dict[str, Callable[[Rankings], Curved]] = {
    "luce": Likelihood,
    "both-ends": BothEndsLikelihood,
    "probit": ProbitLikelihood,
}


class PlackettLuce(ScoringMethod):
    """Scores each item as the sum of its attributes' effects and a shrunken effect of its own.

    Numeric attributes are not binned, and the ridge penalties are estimated from the training
    rankings. Without `items` this is the classical model, fitted by maximum likelihood.

    Args:
        link: How a ranking follows from the scores. "luce" treats it as repeated choices of the
            best remaining item. "both-ends" also treats it as repeated rejections of the worst,
            which orders the lower places better. "probit" is Thurstone's model on pairs. "auto"
            means "both-ends" if there are attributes and the rankings are not top-k, and otherwise
            "luce".

    Attributes:
        scores_: The ranked items' scores.
        effects_: The effect of one unit of each quantity, and of each level of a category.
        log_likelihood_: The link's log-likelihood at the scores, with the weights as given.
    """

    def __init__(self, link: Literal["auto", "luce", "both-ends", "probit"] = "auto") -> None:
        if link != "auto" and link not in LINKS:
            raise RankwrightError(f"link is one of {listing(['auto', *LINKS])}, not {link!r}.")
        self.link = link

    def fit(self, rankings: Rankings, items: pd.DataFrame | None = None) -> Self:
        """Learn from the rankings, and from the attributes if there is a table of `items`."""
        if items is None:
            items = pd.DataFrame(np.empty((rankings.n_items, 0)), pd.Index(list(rankings.items)))
        super().fit(rankings, items)
        if rankings.weight_kind == "sampling":  # the fit rescaled the weights
            likelihood = LINKS[self._link(rankings)](rankings)
            self.log_likelihood_ = likelihood(self.scores_.to_numpy()).value
        return self

    def order(self, items: pd.DataFrame | None = None) -> list[Hashable]:
        """Return the names in `items`, best first. By default, order the items that were ranked."""
        if items is not None:
            return super().order(items)
        self._require_fit()
        return self.names_[order_by(self.scores_.to_numpy())].tolist()

    def _scores(self, items: pd.DataFrame) -> Array:
        """Return the items' scores. An item that was never ranked is scored by its attributes."""
        numbers = self._item_numbers(items)
        new = numbers < 0
        if not self.terms_ and new.any():
            raise RankwrightError(f"Without attributes, {listing(items.index[new])} has no score.")
        own_effects = np.where(new, 0, self.own_effects_[numbers])
        return np.asarray(design_of(self.terms_, items) @ self.coefficients_ + own_effects)

    def leave_one_out(self, rankings: Rankings, items: pd.DataFrame, sets: Array) -> Array:
        """Refit every fold, including its penalties. Small folds are fitted in one batch."""
        design = self._design(rankings, self._aligned(rankings, items))
        orders = plain_orders(rankings)
        link = self._link(rankings)
        scores = np.zeros(sets.shape)
        unsolved = np.ones(len(sets), dtype=bool)
        if orders is not None and link != "probit" and BatchedFolds.can_fit(orders, design):
            batch = BatchedFolds(orders, design, both_ends=link == "both-ends").fit(self._groups())
            scores = np.take_along_axis(batch.scores[: len(sets)], sets, axis=1)
            unsolved = batch.needs_own_effects[: len(sets)]
        for row in np.flatnonzero(unsolved).tolist():
            scores[row] = self._solve(without_row(rankings, row), design)[sets[row]]
        return np.take_along_axis(sets, order_by(scores), axis=1)

    def _fit(self, rankings: Rankings, table: pd.DataFrame) -> None:
        design = self._design(rankings, table)
        self.scores_ = pd.Series(self._solve(rankings, design), self.names_)
        per_unit = self.coefficients_ / [term.scale for term in self.terms_]
        self.effects_ = pd.Series(per_unit, [term.name for term in self.terms_])

    def _design(self, rankings: Rankings, table: pd.DataFrame) -> Array:
        """Set `terms_`, and return the design matrix of the ranked items."""
        self.terms_ = terms_of(table, with_reference=False)
        return design_of(self.terms_, table)[: rankings.n_items]

    def _link(self, rankings: Rankings) -> str:
        if self.link != "auto":
            return self.link
        return "both-ends" if self.terms_ and rankings.unranked == "not-shown" else "luce"

    def _groups(self) -> Array:
        """Return the attribute number of each term. The terms of one attribute share a penalty."""
        return np.array([self.columns_.index(term.column) for term in self.terms_], dtype=int)

    def _solve(self, rankings: Rankings, design: Array) -> Array:
        """Set the coefficients, own effects and log-likelihood, and return the items' scores."""
        link = self._link(rankings)
        if link == "luce" and not self.terms_:
            fit = fit_scores(rankings)
            self.coefficients_ = np.zeros(0)
            self.own_effects_ = fit.scores
            self.log_likelihood_ = fit.log_likelihood
            return fit.scores
        likelihood = LINKS[link](rankings)
        self.coefficients_, self.own_effects_ = fit_shrunken(likelihood, design, self._groups())
        scores: Array = design @ self.coefficients_ + self.own_effects_
        self.log_likelihood_ = likelihood(scores).value
        return scores
