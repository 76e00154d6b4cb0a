"""Answers that one person typed. As items, they would put that person's words in the report.

They lose their names, but are not merged. As one item they could outrank a listed one, or change
who wins an election.
"""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from rankwright.arrays import Array
from rankwright.errors import listing
from rankwright.rankings.data import Rankings
from rankwright.rankings.people import heads_of, people_who_saw
from rankwright.readers.account import Responses
from rankwright.readers.cells import folded
from rankwright.readers.reading import has_names_in_cells
from rankwright.survey.labels import OTHER
from rankwright.survey.privacy.rare_values import WORDS_IN_A_SENTENCE

# Among fewer people than this, a listed item is often picked by only one.
FEWEST_PEOPLE = 15
# If this share of the rankings hold all the commoner items, then people were not shown subsets.
NEARLY_ALL = 0.9


def hide_typed_answers(responses: Responses, listed: Collection[str]) -> Responses:
    """Rename the items that one person seems to have typed, as "(other 1)", "(other 2)" and so on.

    Args:
        listed: The names that the user gave a label, and which are therefore the survey's own.
    """
    rankings, account = responses.rankings, responses.account
    if account.kind not in ("ranking", "ballots") or not has_names_in_cells(
        account.reading.get("roles", {})
    ):
        return responses
    is_typed = _typed(
        rankings, {*map(folded, [*listed, *responses.labels, responses.opt_out or ""])}
    )
    typed = [str(rankings.items[number]) for number in np.flatnonzero(is_typed).tolist()]
    if not typed:
        return responses
    new_names = {text: f"(other {number})" for number, text in enumerate(typed, 1)}
    new_names = new_names if len(typed) > 1 else {typed[0]: OTHER}
    items = tuple(new_names.get(str(item), item) for item in rankings.items)
    quoting = [note for note in account.notes if any(listing([text]) in note for text in typed)]
    note = (
        f"Answers that only one person gave may be their own words, and are shown as 'other': "
        f"{len(typed):,}. To show one by name, list it in --labels or --items."
    )
    account = replace(
        account,
        notes=[*(other for other in account.notes if other not in quoting), note],
        private_notes=[
            *account.private_notes,
            *quoting,
            f"Shown as 'other': {listing(typed, 30)}.",
        ],
    )
    return replace(responses, rankings=replace(rankings, items=items), account=account)


def _typed(rankings: Rankings, listed: set[str]) -> Array:
    """Return a mask of the items that one person named, and that nothing shows to be listed."""
    # Nobody has named a write-in that stood after an overvote.
    is_lone = people_who_saw(replace(rankings, unranked="not-shown")) <= 1
    if is_lone.all() or not is_lone.any():
        return np.zeros_like(is_lone)
    names = [folded(str(name)) for name in rankings.items]
    # "item 17" beside "item 3" is a code, however few picked it.
    patterns = np.array([re.sub(r"\d+", "0", name) for name in names])
    is_doubtful = is_lone & ~np.isin(patterns, patterns[~is_lone]) & ~np.isin(names, list(listed))
    if heads_of(rankings).sum() >= FEWEST_PEOPLE and not _were_subsets_shown(rankings, is_lone):
        return np.asarray(is_doubtful)
    n_words = np.array([len(str(name).split()) for name in rankings.items])
    is_sentence = (n_words >= WORDS_IN_A_SENTENCE) & (n_words > n_words[~is_lone].max())
    return np.asarray(is_doubtful & is_sentence)


def _were_subsets_shown(rankings: Rankings, is_lone: Array) -> bool:
    """Return whether the survey chose each person's items, so that some are rare by design."""
    is_whole = rankings.lengths >= np.sum(~is_lone)
    return rankings.unranked == "not-shown" and bool(is_whole.mean() < NEARLY_ALL)
