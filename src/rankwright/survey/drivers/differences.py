"""Which item differs between two groups?

Only gaps between scores mean anything, so an item's change is measured against the median change of
the items that both groups saw. Its error comes from each person's pull on the two groups' scores.
Whatever a person brings to both then cancels, so a panel is compared with itself.
"""

from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import stdtr

from rankwright.arrays import Array
from rankwright.fitting.covariance import DEGREES_FROM_THE_MODEL, incidence_of, widening
from rankwright.rankings.people import Units, head_counts
from rankwright.survey.consensus.scores import Fitted
from rankwright.survey.data import Survey

COLUMNS = ["column", "group", "other", "item", "difference", "se", "p", "p_holm"]
# What the other items say of how far people differ is worth at most so many degrees of freedom.
DEGREES_FROM_OTHER_ITEMS = 16


class GroupFit(NamedTuple):
    """One group's fit, laid out by the units and the items of the whole survey.

    Attributes:
        links: The number of each item's linked set; −1 if too few of the group saw it.
        model: The scores' covariance, if the model holds.
        gradients: Sparse unit × term. Times `to_scores`, a row is that unit's pull on the scores.
        people: For each item, how many units bear on it in effect.
        members: A mask of the units.
    """

    scores: Array
    links: Array
    model: Array
    gradients: Any
    to_scores: Array
    people: Array
    members: Array

    @classmethod
    def of(cls, part: Survey, fitted: Fitted, is_compared: Array, units: Units) -> "GroupFit":
        """The `part` has only the items that are compared, and `units` are those of its rows."""
        rankings = part.rankings
        cells = (units.of_ranking, np.arange(len(rankings)))
        adding = sparse.csr_array(
            (np.ones(len(rankings)), cells), (len(units.copies), len(rankings))
        )
        weights = units.per_copy(rankings.weights)
        # The fit absorbs a unit's share of its own pull (MacKinnon and White's HC2).
        leverages = np.minimum(adding @ weights / rankings.weights.sum(), 0.8)
        unbiased = weights / np.sqrt(1 - leverages[units.of_ranking])
        gradients, to_scores = part.tasks.pulls(fitted.fit, adding * unbiased)

        sampling = rankings.weights / head_counts(rankings)
        bearing = (adding * (weights * sampling)) @ incidence_of(rankings)
        people = (units.copies @ bearing) ** 2 / np.maximum(units.copies @ bearing**2, 1e-300)
        to_all = np.eye(len(is_compared))[is_compared]
        return cls(
            scores=fitted.fit.scores @ to_all,
            links=((fitted.fit.groups + 1) * part.is_well_seen @ to_all).astype(int) - 1,
            model=to_all.T @ fitted.covariance.model @ to_all,
            gradients=sparse.diags_array(np.sqrt(units.copies)) @ gradients,
            to_scores=to_scores @ to_all,
            people=np.broadcast_to(people, rankings.n_items) @ to_all,
            members=adding.sum(axis=1) > 0,
        )

    def covariance_with(self, other: "GroupFit") -> Array:
        """Of the two groups' scores, as their people's pulls show it."""
        products = (self.gradients.T @ other.gradients).toarray()
        return np.asarray(self.to_scores.T @ products @ other.to_scores)


def no_differences() -> pd.DataFrame:
    return pd.DataFrame(columns=COLUMNS).astype(dict.fromkeys(COLUMNS[4:], float))


def differences_among(fits: dict[str, GroupFit], items: Array, copies: Array) -> pd.DataFrame:
    """Each pair of groups once. One person's answers cannot show how far people differ."""
    fits = {name: fit for name, fit in fits.items() if copies @ fit.members > 1}
    own = {name: fit.covariance_with(fit) for name, fit in fits.items()}
    parts = []
    for group, other in combinations(fits, 2):
        first, second = fits[group], fits[other]
        common = _common_items(first, second)
        if len(common) > 1:
            found = _between(first, second, own[group] + own[other], common, copies)
            parts.append(found.assign(group=group, other=other, item=items[common]))
    return pd.concat(parts or [no_differences()], ignore_index=True).reindex(columns=COLUMNS)


def _common_items(first: GroupFit, second: GroupFit) -> Array:
    """The numbers of the most items that are linked to each other in both groups."""
    seen = np.flatnonzero((first.links >= 0) & (second.links >= 0))
    sets = first.links[seen] * len(second.links) + second.links[seen]
    return np.asarray(seen[sets == np.bincount(sets, minlength=1).argmax()])


def _between(
    first: GroupFit, second: GroupFit, apart: Array, common: Array, copies: Array
) -> pd.DataFrame:
    """`apart` is the sum of the groups' own covariances."""
    changes = (first.scores - second.scores)[common]
    among = np.ix_(common, common)
    models = [first.model[among], second.model[among]]
    measured = apart[among]
    is_paired = (first.members & second.members).any()
    if is_paired:
        across = first.covariance_with(second)[among]
        measured = measured - across - across.T

    weights = (models[0] + models[1]).diagonal() ** -0.5
    by_group = [_against_the_rest(model, weights) for model in models]
    by_model = by_group[0] + by_group[1]
    # Welch's degrees of freedom, but no more than the people give.
    degrees = by_model**2 / sum(
        variances**2 / np.maximum(fit.people[common] - 1, 0.5)
        for variances, fit in zip(by_group, (first, second), strict=True)
    )
    degrees = np.minimum(degrees, copies @ (first.members | second.members) - 1)
    excess, degrees = _moderated(_against_the_rest(measured, weights) / by_model, degrees)
    # Only the same people can agree better than the model allows, and only many can show it.
    towards_model = (degrees * excess + DEGREES_FROM_THE_MODEL) / (degrees + DEGREES_FROM_THE_MODEL)
    errors = np.sqrt(by_model * np.maximum(excess, towards_model if is_paired else 1))
    differences = changes - np.median(changes)
    columns = {
        "difference": differences,
        "se": errors * widening(degrees),
        "p": 2 * stdtr(degrees, -np.abs(differences) / errors),
    }
    return pd.DataFrame(columns)


def _against_the_rest(covariance: Array, weights: Array) -> Array:
    """The variance of each estimate less the others' weighted mean, which stands for the median."""
    own = covariance.diagonal()
    rest = weights.sum() - weights
    with_rest = covariance @ weights - own * weights
    of_rest = weights @ covariance @ weights - 2 * weights * with_rest - weights**2 * own
    variances = own - 2 * with_rest / rest + of_rest / rest**2
    return np.asarray(variances / 4 if len(weights) == 2 else variances)  # the median is halfway


def _moderated(excess: Array, degrees: Array) -> tuple[Array, Array]:
    """Few judges show an item's variance only roughly, so the items pool theirs (Smyth 2004)."""
    borrowed = np.minimum(degrees * (len(excess) - 2), DEGREES_FROM_OTHER_ITEMS)
    pooled = np.average(excess, weights=degrees)
    return (degrees * excess + borrowed * pooled) / (degrees + borrowed), degrees + borrowed


def both_ways(differences: pd.DataFrame) -> pd.DataFrame:
    """With each pair of groups from the other's side too."""
    mirrored = differences.rename(columns={"group": "other", "other": "group"})
    mirrored["difference"] = 0 - differences["difference"]
    return pd.concat([differences, mirrored], ignore_index=True)
