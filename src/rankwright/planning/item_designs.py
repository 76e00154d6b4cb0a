"""This module makes a design of items: it refuses an impossible one, and describes the result."""

from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from rankwright.arrays import Array
from rankwright.errors import RankwrightError, listing
from rankwright.planning.efficiency import item_efficiency
from rankwright.planning.item_search import linked_sets, meetings, search_items
from rankwright.planning.lists import prohibited_pairs, refuse_own_opt_out
from rankwright.planning.request import (
    DesignRequest,
    MadeDesign,
    counted,
    how_often,
    refuse_too_large,
)

MOST_ITEMS = 500
USUAL_SHOWN = 4
USUAL_SHOWINGS = 3
NONE_OF_THESE = "None of these"


def design_items(
    items: list[Any], request: DesignRequest, rng: np.random.Generator, *, none: bool, sparse: bool
) -> MadeDesign:
    n_items, versions = len(items), request.versions
    if n_items > MOST_ITEMS:
        raise RankwrightError(f"{n_items:,} items is past the limit of {MOST_ITEMS}.")
    refuse_own_opt_out(items)
    shown = request.shown or min(USUAL_SHOWN, max(n_items - 1, 2))
    tasks = request.tasks or ceil(USUAL_SHOWINGS * n_items / shown)
    refuse_too_large(versions, tasks, shown)
    _refuse_too_few(n_items, shown, tasks, versions, sparse)
    is_prohibited = prohibited_pairs(request.prohibit, items, request.encoding)
    _refuse_separate_sets(items, is_prohibited)

    found = search_items(is_prohibited, shown, tasks, versions, rng)
    if found is None:
        raise _no_room(items, is_prohibited, shown, tasks, rng)
    if linked_sets(found, n_items).max():
        raise RankwrightError("The versions that were found do not link all the items. Add some.")
    efficiency = item_efficiency(found.reshape(-1, shown), n_items)
    notes = _described(items, found, is_prohibited, efficiency)
    if none:
        found = np.pad(found, ((0, 0), (0, 0), (0, 1)), constant_values=n_items)
    names = pd.Series([*items, *[NONE_OF_THESE] * none], name="item")
    options = names.take(found.ravel()).reset_index(drop=True).to_frame()
    return MadeDesign(found.shape, options, notes, {"efficiency": efficiency})


def _fewest_tasks(n_items: int, shown: int) -> int:
    """Return how many tasks link all the items. Each adds all but one of its items to the chain."""
    return ceil((n_items - 1) / (shown - 1))


def _refuse_too_few(n_items: int, shown: int, tasks: int, versions: int, sparse: bool) -> None:
    if shown > n_items:
        raise RankwrightError(
            f"A task cannot show {shown} of {n_items} items. The nearest possible design shows "
            f"{n_items}."
        )
    fewest = _fewest_tasks(n_items, shown)
    if tasks >= fewest:
        return
    cause = f"{counted(tasks, 'task')} of {shown} cannot link {n_items} items"
    enough_versions = ceil(USUAL_SHOWINGS * n_items / (tasks * shown))
    if sparse and versions >= enough_versions:
        return
    if sparse:
        raise RankwrightError(
            f"{cause}, so the versions together must, by showing each item at least "
            f"{USUAL_SHOWINGS} times. The nearest possible design has {enough_versions} versions."
        )
    raise RankwrightError(
        f"{cause}, so one person's answers could not put them all on one scale. The nearest "
        f"possible designs have {fewest} tasks, or show {ceil((n_items - 1) / tasks) + 1} items in "
        "each. If only the overall scores matter, ask for a sparse design (--sparse) with at "
        f"least {enough_versions} versions."
    )


def _refuse_separate_sets(items: list[Any], is_prohibited: Array) -> None:
    n_sets, sets = connected_components(~is_prohibited)
    if n_sets > 1:
        smallest = np.flatnonzero(sets == np.bincount(sets).argmin())
        raise RankwrightError(
            f"The prohibitions keep {listing(items[number] for number in smallest)} from meeting "
            "any of the other items, so nothing could compare them. The nearest possible designs "
            "leave that out, or allow some of those pairs."
        )


def _no_room(
    items: list[Any], is_prohibited: Array, shown: int, tasks: int, rng: np.random.Generator
) -> RankwrightError:
    """Return the error for prohibitions that are too tight, with a design that they do allow."""
    nearest = "Allow some of those pairs."
    for fewer in range(shown - 1, 1, -1):
        enough = max(tasks, _fewest_tasks(len(items), fewer))
        if search_items(is_prohibited, fewer, enough, 1, rng) is not None:
            nearest = f"The nearest design that was found shows {fewer} in each of {enough} tasks."
            break
    n_barred = is_prohibited.sum(axis=1)
    return RankwrightError(
        f"No design was found that shows the items equally often, {shown} at a time, and keeps "
        f"the prohibited pairs apart: '{items[n_barred.argmax()]}' may not meet {n_barred.max()} "
        f"of the {len(items) - 1} others. {nearest}"
    )


def _described(
    items: list[Any], found: Array, is_prohibited: Array, efficiency: float
) -> list[str]:
    n_items = len(items)
    versions, tasks, shown = found.shape
    placed = np.zeros((versions, n_items, shown))
    np.add.at(placed, (np.arange(versions)[:, None, None], found, np.arange(shown)), 1)
    may_meet = np.triu(~is_prohibited, 1)
    pairs = f"each {'allowed ' * bool(is_prohibited.any())}pair meets"
    by_version = (meetings(version, n_items)[may_meet] for version in found)
    met = np.array([(counts.min(), counts.max()) for counts in by_version])
    notes = [
        f"The design has {counted(versions, 'version')} of {counted(tasks, 'task')}, which each "
        f"show {shown} of the {n_items} items, from '{items[0]}' to '{items[-1]}'.",
        f"In a version, each item is shown {how_often(placed.sum(axis=2))}, and "
        f"{how_often(placed)} in each position, and {pairs} {how_often(met)}.",
    ]
    if versions > 1:
        notes.append(
            f"Over all versions, each item is shown {how_often(placed.sum(axis=(0, 2)))}, and "
            f"{pairs} {how_often(meetings(found, n_items)[may_meet])}."
        )
    notes.append(
        f"Its D-efficiency is {np.floor(1000 * efficiency + 1e-6) / 1000:.1%} of that of a design "
        "in which every pair meets equally often."
    )
    if tasks < _fewest_tasks(n_items, shown):
        notes.append("No version links all the items, so people's own scores will be rough.")
    return notes
