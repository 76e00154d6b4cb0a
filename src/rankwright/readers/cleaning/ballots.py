"""This module applies the rules by which ranked ballots are counted.

An undervote is skipped, a ballot stops at an overvote, and only the first mention of a candidate
counts.
"""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from rankwright.arrays import Array
from rankwright.readers.cells import word_of
from rankwright.readers.cleaning.spellings import merge_spellings
from rankwright.readers.entries import Entries
from rankwright.readers.layouts.orders import OVERVOTE, UNDERVOTE
from rankwright.readers.reading import Reading

_CANDIDATE_NUMBER = re.compile(r" \(\d+\)$")
# Clear Ballot numbers each line for a write-in.
_WRITE_IN = re.compile(r"(?i)write[- ]?in(?:[- ]?\d+)?")


def as_ballots(entries: Entries, reading: Reading) -> Entries:
    """Skip undervotes, end each ballot at an overvote, and keep a candidate's first mention."""

    def have_meaning(meaning: str, from_marks: str) -> Array:
        words = {from_marks, *map(word_of, reading.results.get(meaning, ()))}
        return np.array([word_of(name) in words for name in entries.items], dtype=bool)

    is_undervote = have_meaning("undervote", UNDERVOTE)
    is_overvote = have_meaning("overvote", OVERVOTE)[~is_undervote]
    marked = _up_to_overvotes(_without_undervotes(entries, is_undervote), is_overvote)
    counted = _first_mentions(merge_spellings(_with_plain_names(marked), on_ballots=True))
    return replace(counted, kind="ballots", unranked="below")


def _without_undervotes(entries: Entries, is_undervote: Array) -> Entries:
    undervoted = entries.ranking[is_undervote[entries.item]]
    rest = entries.without_items(is_undervote)
    if not len(undervoted):
        return rest
    return _noting(rest, f"Passed over {len(undervoted):,} undervotes,", undervoted)


def _up_to_overvotes(entries: Entries, is_overvote: Array) -> Entries:
    overvotes = is_overvote[entries.item] & ~np.isnan(entries.rank)
    if not overvotes.any():
        return entries.without_items(is_overvote)
    stop = np.full(len(entries.first_rows), np.inf)
    np.minimum.at(stop, entries.ranking[overvotes], entries.rank[overvotes])
    rest = entries.take(~(entries.rank >= stop[entries.ranking])).without_items(is_overvote)
    emptied = np.isfinite(stop) & (np.bincount(rest.ranking, minlength=len(stop)) == 0)
    rest = replace(rest, faults={**rest.faults, "an overvote before any candidate": emptied})
    return _noting(rest, "Stopped at an overvote", entries.ranking[overvotes])


def _with_plain_names(entries: Entries) -> Entries:
    """Give one name to "Ann Lee (5931)" and "Ann Lee", and one to all the write-in lines.

    Precincts within one export may differ in whether they add the number.
    """
    bare = [_CANDIDATE_NUMBER.sub("", name) for name in entries.items]
    counts = Counter(bare)
    known = set(entries.items)
    items = [
        short if short in known and counts[short] == 2 else name
        for short, name in zip(bare, entries.items, strict=True)
    ]
    write_ins = {name for name in items if _WRITE_IN.fullmatch(name)}
    if len(write_ins) > 1 or any(name[-1].isdecimal() for name in write_ins):
        items = ["Write-in" if name in write_ins else name for name in items]
    return replace(entries, items=items)


def _first_mentions(entries: Entries) -> Entries:
    keys = entries.ranking.astype(np.int64) * len(entries.items) + entries.item
    best_first = np.lexsort((entries.rank, keys))
    repeats = np.zeros(len(keys), dtype=bool)
    repeats[best_first[1:]] = np.diff(keys[best_first]) == 0
    if not repeats.any():
        return entries
    opening = f"Passed over {repeats.sum():,} repeats of a candidate already ranked,"
    return _noting(entries.take(~repeats), opening, entries.ranking[repeats])


def _noting(entries: Entries, opening: str, ballots: Array) -> Entries:
    """Add a note that counts these ballots, and a private note with the first few rows."""
    rows = entries.table.numbers[entries.first_rows[np.flatnonzero(np.bincount(ballots))]]
    more = ", ..." if len(rows) > 5 else ""
    where = f"{opening} in row {', '.join(map(str, rows[:5]))}{more}."
    entries = replace(entries, private_notes=[*entries.private_notes, where])
    return entries.noting(f"{opening} on {len(rows):,} ballots.")
