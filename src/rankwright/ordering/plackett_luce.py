"""Plackett-Luce scores for items, with or without attributes.

    score of item i = β · (its attributes) + an effect of its own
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
    """A score for each item: its attributes' effects plus a shrunken effect of its own.

    Numeric attributes are not binned, and the penalties come from the training rankings.
    Without `items` this is the classical model, fitted by maximum likelihood.

    Args:
        link: "luce" reads a ranking as choices of the best item left. "both-ends" also reads it
            as rejections of the worst, which orders the lower places better. "probit" is
            Thurstone's model on pairs. "auto" is "both-ends" given attributes, unless the
            rankings are top-k; otherwise it is "luce".

    Attributes:
        scores_: The ranked items' scores.
        effects_: Each attribute's effect per unit or level.
        log_likelihood_: The value that the link gives the scores, under the weights as given.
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
        """The names in `items`, or else the ranked items, best first."""
        if items is not None:
            return super().order(items)
        self._require_fit()
        return self.names_[order_by(self.scores_.to_numpy())].tolist()

    def _scores(self, items: pd.DataFrame) -> Array:
        """An item that was never ranked is scored by its attributes."""
        numbers = self._item_numbers(items)
        new = numbers < 0
        if not self.terms_ and new.any():
            raise RankwrightError(f"Without attributes, {listing(items.index[new])} has no score.")
        own_effects = np.where(new, 0, self.own_effects_[numbers])
        return np.asarray(design_of(self.terms_, items) @ self.coefficients_ + own_effects)

    def leave_one_out(self, rankings: Rankings, items: pd.DataFrame, sets: Array) -> Array:
        """Every fold is fitted afresh, penalties included; small folds are fitted side by side."""
        design = self._design(rankings, self._aligned(rankings, items))
        orders = plain_orders(rankings)
        link = self._link(rankings)
        scores = np.zeros(sets.shape)
        unsolved = np.ones(len(sets), dtype=bool)
        if orders is not None and link != "probit" and BatchedFolds.suit(orders, design):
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
        """Set `terms_`, and give the ranked items' rows of the design."""
        self.terms_ = terms_of(table, with_reference=False)
        return design_of(self.terms_, table)[: rankings.n_items]

    def _link(self, rankings: Rankings) -> str:
        if self.link != "auto":
            return self.link
        return "both-ends" if self.terms_ and rankings.unranked == "not-shown" else "luce"

    def _groups(self) -> Array:
        """Each term's attribute, by number. An attribute's terms share a penalty."""
        return np.array([self.columns_.index(term.column) for term in self.terms_], dtype=int)

    def _solve(self, rankings: Rankings, design: Array) -> Array:
        """Set the coefficients, own effects and log-likelihood, and give the items' scores."""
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
