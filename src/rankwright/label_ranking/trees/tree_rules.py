"""This module writes a decision tree as readable if/else rules."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from rankwright.arrays import Array

INDENT = "    "


class Scale(NamedTuple):
    """Holds what is needed to print thresholds in the features' original units.

    Attributes:
        means: Each feature's mean.
        spreads: Each feature's standard deviation.
        leeway: How far each node's standardised threshold can move before it crosses a row.
    """

    means: Array
    spreads: Array
    leeway: Array


def rules_text(
    nodes: Any, outcome_of: Array, outcomes: Sequence[str], names: Sequence[str], scale: Scale
) -> str:
    """Return the tree as nested if/else rules, omitting cuts that do not change the outcome.

    Args:
        nodes: The `tree_` of a scikit-learn tree that was fitted to standardised features.
        outcome_of: Each leaf's index in `outcomes`, and −1 for inner nodes.
        outcomes: The text of each outcome.
        names: The features' names.
        scale: Converts a threshold back to its feature's original units.
    """
    sole_outcome = outcome_of.copy()
    for node in np.flatnonzero(nodes.children_left >= 0)[::-1]:
        left = sole_outcome[nodes.children_left[node]]
        sole_outcome[node] = left if left == sole_outcome[nodes.children_right[node]] else -1

    def lines(node: int, depth: int, keyword: str) -> Iterator[str]:
        indent = INDENT * depth
        if sole_outcome[node] >= 0:
            yield indent + outcomes[sole_outcome[node]]
            return
        feature = nodes.feature[node]
        threshold = scale.means[feature] + scale.spreads[feature] * nodes.threshold[node]
        shown = _shortest(threshold, scale.spreads[feature] * scale.leeway[node])
        yield f"{indent}{keyword} {names[feature]} <= {shown}:"
        yield from lines(nodes.children_left[node], depth + 1, "if")
        right = nodes.children_right[node]
        if sole_outcome[right] >= 0:
            yield f"{indent}else:"
            yield from lines(right, depth + 1, "if")
        else:
            yield from lines(right, depth, "elif")

    return "\n".join(lines(0, 0, "if"))


def _shortest(value: float, leeway: float) -> str:
    """Format a threshold with the fewest digits that keep every training row on its side."""
    texts = (np.format_float_positional(value, n, fractional=False, trim="-") for n in range(1, 18))
    return next((text for text in texts if abs(float(text) - value) < leeway / 2), str(value))
