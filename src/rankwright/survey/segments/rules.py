"""This module finds rules on the covariates for who is in a segment, such as "age above 40"."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy

from rankwright.arrays import Array
from rankwright.fitting.design import Term, design_of, terms_of
from rankwright.rankings.folds import hold_out
from rankwright.survey.gate import passes

N_LEAVES = 5
# A further condition must raise a rule's correlation with its segment by this much.
COST = 0.03
FEWEST_PEOPLE = 40
MOST_PEOPLE = 20_000


@dataclass(frozen=True)
class RuleCondition:
    """This says that a category is `level`, or that a quantity is above `threshold`.

    If `is_above` is false, it says the opposite.
    """

    column: str
    level: str | None
    threshold: float
    is_above: bool


@dataclass(frozen=True)
class Rule:
    """This holds the conditions that point to a segment, and how they did on held-out people.

    Attributes:
        inside: The share of the people who meet the conditions that are in the segment.
        outside: The share of the other people that are in the segment.
        base: How many people meet the conditions.
    """

    segment: int
    conditions: list[RuleCondition]
    inside: float
    outside: float
    base: int


def find_rules(
    covariates: pd.DataFrame, segments: Array, weights: Array, rng: np.random.Generator
) -> list[Rule]:
    """Grow a RankTree on half the people, and take for each segment the node that suits it best.

    That rule is kept if the other half confirms it, by Fisher's test with Bonferroni's correction.

    Args:
        covariates: A row for each person. People with a missing value are left out.
        segments: Each person's segment, numbered from 1.
        weights: Each person's weight.
    """
    from rankwright.label_ranking.trees.rank_tree import RankTree  # it loads scikit-learn

    usable = rng.permutation(np.flatnonzero(covariates.notna().all(axis=1)))[:MOST_PEOPLE]
    if len(usable) < FEWEST_PEOPLE:
        return []
    held_out, training = (usable[half] for half in hold_out(len(usable), len(usable) // 2, rng))
    terms = [
        Term(term.column, term.level, 0, 1) for term in terms_of(covariates, with_reference=False)
    ]
    features = design_of(terms, covariates)
    # Each person ranks their own segment above the others.
    is_member = segments[:, None] == np.arange(1, segments.max() + 1)
    tree = RankTree(None, N_LEAVES, random_state=0).fit(features[training], 2 - is_member[training])

    candidates = [
        (path, _meets(path, covariates)) for path in _paths(tree, terms, features[training])
    ]
    rules = []
    for segment, belongs in enumerate(is_member.T, 1):
        merits = [
            _correlation(meets[training], belongs[training]) - COST * len(path)
            for path, meets in candidates
        ]
        if not merits:
            break
        conditions, meets = candidates[int(np.argmax(merits))]
        counts = np.bincount(2 * meets[held_out] + belongs[held_out], minlength=4).reshape(2, 2)
        p = scipy.stats.fisher_exact(counts, alternative="greater").pvalue
        if passes(p, among=is_member.shape[1]):
            inside, outside = (
                float(np.average(belongs[held_out], weights=weights[held_out] * side))
                for side in (meets[held_out], ~meets[held_out])
            )
            if inside > outside:
                rules.append(Rule(segment, conditions, inside, outside, int(meets[held_out].sum())))
    return rules


def _correlation(first: Array, second: Array) -> float:
    spread = first.std() * second.std()
    return (
        float((np.mean(first & second) - first.mean() * second.mean()) / spread) if spread else 0.0
    )


def _paths(tree: Any, terms: list[Term], features: Array) -> Iterator[list[RuleCondition]]:
    """Yield the conditions on the way to each node of the tree.

    A threshold is the highest observed value below the tree's cut.
    """
    nodes = tree.tree_.tree_
    scaled = tree.scaler_.transform(features)

    def below(
        node: int, path: dict[tuple[int, bool], RuleCondition]
    ) -> Iterator[list[RuleCondition]]:
        if path:
            yield list(path.values())
        if nodes.children_left[node] < 0:
            return
        feature = int(nodes.feature[node])
        threshold = float(features[scaled[:, feature] <= nodes.threshold[node], feature].max())
        level = None if terms[feature].level is None else str(terms[feature].level)
        for child, is_above in ((nodes.children_left, False), (nodes.children_right, True)):
            condition = RuleCondition(str(terms[feature].column), level, threshold, is_above)
            yield from below(child[node], path | {(feature, is_above): condition})

    return below(0, {})


def _meets(conditions: list[RuleCondition], covariates: pd.DataFrame) -> Array:
    meets = np.ones(len(covariates), dtype=bool)
    for condition in conditions:
        column = covariates[condition.column]
        if condition.level is None:
            meets &= (column > condition.threshold).to_numpy() == condition.is_above
        else:
            meets &= (column.astype(str) == condition.level).to_numpy() == condition.is_above
    return meets
