"""This module finds which items the rankings connect, and which have no finite score."""

from dataclasses import dataclass

import numpy as np

from rankwright.arrays import Array
from rankwright.errors import listing
from rankwright.rankings.pairs import components


@dataclass(frozen=True)
class Links:
    """This describes the graph of who beat whom. Items are given by name.

    Attributes:
        groups: The sets of items that a chain of comparisons connects. Usually there is one.
        never_lost: The items that won every comparison.
        never_won: The items that lost every comparison.
        one_sided: The sets of several items that never lost, or never won, against the items
            outside the set.
    """

    groups: list[list[str]]
    never_lost: list[str]
    never_won: list[str]
    one_sided: list[list[str]]


def find_links(names: Array, counts: Array) -> Links:
    """Return the links between the items, given their `pair_counts`."""
    group = components(counts)
    has_won = counts.any(axis=1)
    has_lost = counts.any(axis=0)
    return Links(
        groups=[names[group == number].tolist() for number in np.unique(group)],
        never_lost=names[has_won & ~has_lost].tolist(),
        never_won=names[has_lost & ~has_won].tolist(),
        one_sided=_one_sided(names, counts),
    )


def _one_sided(names: Array, counts: Array) -> list[list[str]]:
    component = components(counts, strong=True)
    sets = []
    for number in np.flatnonzero(np.bincount(component) > 1):
        inside = component == number
        won = counts[inside][:, ~inside].any()
        lost = counts[~inside][:, inside].any()
        if won != lost and 2 * inside.sum() <= len(names):
            sets.append(names[inside].tolist())
    return sets


def link_warnings(links: Links) -> list[str]:
    """Return the warnings that `rankwright check` prints before anything is fitted."""
    causes = []
    if links.never_lost:
        causes.append(f"{listing(links.never_lost)} won every comparison")
    if links.never_won:
        causes.append(f"{listing(links.never_won)} lost every comparison")
    causes += [
        f"{listing(names)} always beat, or always lost to, the other items"
        for names in links.one_sided
    ]
    warnings = [
        f"Warning: {cause}. The rankings put no bound on such a score, so a weak prior will be "
        "used to keep it finite."
        for cause in causes[:10]
    ]
    if len(links.groups) > 1:
        examples = "; ".join(listing(group, 4) for group in links.groups[:5])
        warnings.append(
            f"Warning: the items fall into {len(links.groups)} groups that were never compared "
            f"with each other ({examples}). Places will hold within a group only."
        )
    return warnings
