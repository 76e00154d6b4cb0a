"""This module holds the test that every finding must pass: 5%, with Bonferroni's correction."""

from typing import Any

from scipy.special import ndtri

LEVEL = 0.05


def passes(p: Any, among: float = 1) -> Any:
    """Return whether a p-value is significant, if it is the smallest of `among` p-values."""
    return p < LEVEL / max(among, 1)


def least_z(among: float = 1) -> float:
    """Return the two-sided critical z value for the most extreme of `among` estimates."""
    return float(-ndtri(LEVEL / 2 / max(among, 1)))
