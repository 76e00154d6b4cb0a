"""This module merges item names that differ only in case, spacing or punctuation style."""

from dataclasses import replace

import numpy as np

from rankwright.errors import listing
from rankwright.readers import limits
from rankwright.readers.cells import folded
from rankwright.readers.entries import Entries


def merge_spellings(entries: Entries, on_ballots: bool = False) -> Entries:
    """Merge "Tuna" and "tuna" under the more common spelling, unless a ranking has both.

    A ballot may name one candidate twice, so with `on_ballots` they are merged even then.
    """
    alike: dict[str, list[int]] = {}
    for number, name in enumerate(entries.items):
        alike.setdefault(folded(name), []).append(number)
    if len(alike) == len(entries.items):
        return entries
    limits.refuse_above(limits.ITEMS, len(alike), "items", entries.table.source)
    uses = np.bincount(entries.item, minlength=len(entries.items))
    target = np.arange(len(entries.items))
    notes = []
    for spellings in alike.values():
        if len(spellings) == 1 or (not on_ballots and _share_a_ranking(entries, spellings)):
            continue
        commonest = spellings[int(uses[spellings].argmax())]
        target[spellings] = commonest
        others = listing(entries.items[index] for index in spellings if index != commonest)
        if len({entries.items[index] for index in spellings}) > 1:
            notes.append(f"Read {others} as '{entries.items[commonest]}'.")
        else:
            notes.append(f"Read {others} with and without a number as one candidate.")
    survivors, renumbered = np.unique(target, return_inverse=True)
    items = [entries.items[index] for index in survivors]
    return replace(entries, item=renumbered[entries.item], items=items).noting(*notes)


def _share_a_ranking(entries: Entries, items: list[int]) -> bool:
    holders = entries.ranking[np.isin(entries.item, items)]
    return bool(np.bincount(holders).max(initial=0) > 1)
