"""Answers that one person typed. As items, they would put that person's words in the report."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from rankwright.arrays import Array
from rankwright.errors import listing
from rankwright.rankings.data import Rankings
from rankwright.rankings.people import people_who_saw
from rankwright.readers.account import Responses
from rankwright.readers.cells import folded
from rankwright.survey.labels import OTHER

# With fewer people than this many smallest groups, a listed item is often picked by only one.
GROUPS_IN_A_SMALL_SURVEY = 3
# If this share of the rankings hold every other item, then people were not shown subsets.
NEARLY_ALL = 0.9


def pool_typed_answers(responses: Responses, listed: Collection[str], min_group: int) -> Responses:
    """Merge the items that one person seems to have typed into a single item, "(other)".

    Args:
        listed: The names that the user gave a label, and which are therefore the survey's own.
    """
    rankings, account = responses.rankings, responses.account
    if min_group < 2 or not _has_names_in_cells(responses):
        return responses
    is_typed = _typed(rankings, {*map(folded, [*listed, *responses.labels])}, min_group)
    if not is_typed.any():
        return responses
    typed = [str(rankings.items[number]) for number in np.flatnonzero(is_typed).tolist()]
    pooled = _merged(rankings, is_typed)
    quoting = [note for note in account.notes if any(f"'{text}'" in note for text in typed)]
    note = (
        f"Answers that only one person gave may be their own words, and are pooled as '{OTHER}': "
        f"{len(typed):,}. To keep one as an item, name it in --labels or --items."
    )
    account = replace(
        account,
        items=pooled.n_items,
        notes=[*(other for other in account.notes if other not in quoting), note],
        private_notes=[
            *account.private_notes,
            *quoting,
            f"Pooled as '{OTHER}': {listing(typed, 30)}.",
        ],
    )
    return replace(responses, rankings=pooled, account=account)


def _has_names_in_cells(responses: Responses) -> bool:
    """Whether people could have typed an item. Headers and the options of a task are the tool's."""
    roles = responses.account.reading.get("roles", {}).keys()
    in_cells = (
        bool(roles & {"places", "order"})
        or roles >= {"item", "rank"}
        or roles >= {"place", "judges"}
    )
    is_described = len(responses.positions) or not (
        responses.varying.empty and responses.anchors.empty
    )
    return in_cells and responses.account.kind in ("ranking", "ballots") and not is_described


def _typed(rankings: Rankings, listed: set[str], min_group: int) -> Array:
    """Return a mask of the items that one person named, and that nothing shows to be listed."""
    named_by = people_who_saw(replace(rankings, unranked="not-shown"))
    is_lone: Array = named_by == 1
    n_people = people_who_saw(replace(rankings, unranked="below"))[0]
    n_common = np.bincount(rankings.owners, named_by[rankings.listed] >= min_group, len(rankings))
    is_whole = n_common >= np.sum(named_by >= min_group) - (rankings.lengths - n_common)
    were_subsets = (
        rankings.unranked == "not-shown" and (is_whole & (n_common > 0)).mean() < NEARLY_ALL
    )
    if were_subsets or n_people < GROUPS_IN_A_SMALL_SURVEY * min_group:
        return np.zeros_like(is_lone)

    names = [folded(str(name)) for name in rankings.items]
    # "item 17" beside "item 3" is a code, however few picked it.
    patterns = np.array([re.sub(r"\d+", "0", name) for name in names])
    is_code = np.isin(patterns, patterns[~is_lone])
    return np.asarray(is_lone & ~is_code & ~np.isin(names, list(listed)))


def _merged(rankings: Rankings, is_typed: Array) -> Rankings:
    """Make one item of the typed ones. A ranking that holds several keeps the highest."""
    names = [OTHER if typed else name for name, typed in zip(rankings.items, is_typed, strict=True)]
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    item = np.array([numbers[name] for name in names])[rankings.listed]
    _, kept = np.unique(rankings.owners * len(numbers) + item, return_index=True)
    entries = (rankings.owners[kept], item[kept], rankings.places[kept])
    merged = Rankings.from_entries(*entries, tuple(numbers), len(rankings))
    return replace(
        rankings,
        items=merged.items,
        offsets=merged.offsets,
        listed=merged.listed,
        places=merged.places,
    )
