"""Rules on the covariates that tell who is in a segment, where they hold on other people."""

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
    """A category is or is not `level`, or a quantity is above or at most `threshold`."""

    column: str
    level: str | None
    threshold: float
    is_above: bool


@dataclass(frozen=True)
class Rule:
    """Among held-out people, `inside` of those who meet it are in the segment, and `outside` of
    the others. `base` is how many meet it."""

    segment: int
    conditions: list[RuleCondition]
    inside: float
    outside: float
    base: int


def find_rules(
    covariates: pd.DataFrame, segments: Array, weights: Array, rng: np.random.Generator
) -> list[Rule]:
    """Grow a RankTree on half the people, and take for each segment the node that suits it best.

    That rule is kept if the other half bears it out, by Fisher's test with Bonferroni's correction.

    Args:
        covariates: A row for each person. Those with a gap in it are left out.
        segments: Each person's, numbered from 1.
        weights: Each person's.
    """
    from rankwright.label_ranking.trees.rank_tree import RankTree  # it loads scikit-learn

    usable = rng.permutation(np.flatnonzero(covariates.notna().all(axis=1)))[:MOST_PEOPLE]
    if len(usable) < FEWEST_PEOPLE:
        return []
    held, kept = (usable[part] for part in hold_out(len(usable), len(usable) // 2, rng))
    terms = [Term(t.column, t.level, 0, 1) for t in terms_of(covariates, with_reference=False)]
    features = design_of(terms, covariates)
    # Each person ranks their own segment above the others.
    is_member = segments[:, None] == np.arange(1, segments.max() + 1)
    tree = RankTree(None, N_LEAVES, random_state=0).fit(features[kept], 2 - is_member[kept])

    candidates = [(path, _meets(path, covariates)) for path in _paths(tree, terms, features[kept])]
    rules = []
    for segment, belongs in enumerate(is_member.T, 1):
        fits = [
            _correlation(meets[kept], belongs[kept]) - COST * len(path)
            for path, meets in candidates
        ]
        if not fits:
            break
        conditions, meets = candidates[int(np.argmax(fits))]
        counts = np.bincount(2 * meets[held] + belongs[held], minlength=4).reshape(2, 2)
        p = scipy.stats.fisher_exact(counts, alternative="greater").pvalue
        if passes(p, among=is_member.shape[1]):
            inside, outside = (
                float(np.average(belongs[held], weights=weights[held] * side))
                for side in (meets[held], ~meets[held])
            )
            if inside > outside:
                rules.append(Rule(segment, conditions, inside, outside, int(meets[held].sum())))
    return rules


def _correlation(some: Array, others: Array) -> float:
    spread = some.std() * others.std()
    return float((np.mean(some & others) - some.mean() * others.mean()) / spread) if spread else 0.0


def _paths(tree: Any, terms: list[Term], features: Array) -> Iterator[list[RuleCondition]]:
    """The conditions on the way to each node. A threshold is the highest value below the cut."""
    nodes = tree.tree_.tree_
    scaled = tree.scaler_.transform(features)

    def below(
        node: int, path: dict[tuple[int, bool], RuleCondition]
    ) -> Iterator[list[RuleCondition]]:
        if path:
            yield list(path.values())
        if nodes.children_left[node] < 0:
            return
        at = int(nodes.feature[node])
        threshold = float(features[scaled[:, at] <= nodes.threshold[node], at].max())
        level = None if terms[at].level is None else str(terms[at].level)
        for child, is_above in ((nodes.children_left, False), (nodes.children_right, True)):
            condition = RuleCondition(str(terms[at].column), level, threshold, is_above)
            yield from below(child[node], path | {(at, is_above): condition})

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
