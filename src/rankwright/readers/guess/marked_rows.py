"""This module recognises layouts `choices` and `maxdiff` with a row for each item shown."""

from dataclasses import replace

import numpy as np

from rankwright.arrays import Array
from rankwright.readers.cells import parse_rank
from rankwright.readers.doubts import Advice
from rankwright.readers.guess import products
from rankwright.readers.guess.codes import numbers_by_group
from rankwright.readers.guess.evidence import RankPatterns
from rankwright.readers.guess.proposal import Proposal, ProposalStrength, Scene, roles, with_words
from rankwright.readers.guess.row_answers import (
    PickedRows,
    marked_answers,
    numbered_answers,
    with_worst,
)
from rankwright.readers.guess.row_groups import (
    are_regular,
    is_constant,
    likeliest_items,
    respondent_of,
    share_well_marked,
    task_keys,
)
from rankwright.readers.layouts.groups import groups_of
from rankwright.readers.reading import Reading
from rankwright.readers.tables.table import Column, names_of
from rankwright.readers.tables.values import holds_amounts
from rankwright.readers.words import BEST, ITEM, RANK, RESPONDENT, TASK, THING, WORST, Words

_SURELY_RANKS = Words("rank ranks ranking rang")
_MOST_UNKNOWN = 10
_MANY_TASKS = 20


def propose(scene: Scene) -> list[Proposal]:
    """Propose a reading for each column that marks or names the row picked in each task."""
    rank = scene.table.find(RANK)
    if rank and rank.is_numeric and _SURELY_RANKS.match(rank.header):
        return []  # beside ranks, a mark is only the winner or a covariate
    answers = marked_answers(scene)
    unknown = [answer for answer in answers if not answer.has_known_header][:_MOST_UNKNOWN]
    proposals = _numbered(scene)
    numbered = {name for proposal in proposals for name in proposal.names}
    for answer in [answer for answer in answers if answer.has_known_header] + unknown:
        if answer.columns[0].name not in numbered and not _marks_the_first(rank, answer):
            others = [column for column in scene.table.columns if column not in answer.columns]
            proposals += _with_keys(scene, task_keys(others, answer.signs), answer)
    return proposals


def proposal_of(
    scene: Scene, keys: list[Column], item: Column | None, answer: PickedRows
) -> Proposal:
    """Propose tasks that consist of the rows with the same `keys`, with this answer."""
    tasks = groups_of(keys)
    given = roles(respondent=respondent_of(scene, keys, tasks), task=keys, item=item)
    reading = with_words(Reading(answer.layout, {**given, **answer.roles}), answer.words)
    names = [column.name for column in answer.columns]
    proposal = Proposal(reading, ProposalStrength.NAMED, names, scene.table.columns)
    # Files prepared for a logit model list each task twice: a 1 marks the best in one copy and the
    # worst in the other. Detect that, and ask.
    for column in scene.table.columns:
        ends = column.values if len(column.values) == 2 else ()
        if (
            any(map(BEST.match, ends))
            and any(map(WORST.match, ends))
            and is_constant(column, tasks)
        ):
            return proposal.doubting(
                f"column '{column.name}' says that each task stands twice, for its best and for "
                "its worst. Give each task once, with 1 for the best and -1 for the worst."
            )
    return proposal.doubting(answer.doubt, *answer.advice)


def _numbered(scene: Scene) -> list[Proposal]:
    """Propose picks given as an option's number, or counts of picks.

    Unlike marks, these do not show which rows form a task, so the keys need recognisable headers.
    """
    keys = list(filter(None, [scene.respondent([]), scene.table.find(TASK)]))
    if not keys or 2 * len(keys[-1].values) > len(scene.table) + 1:
        return []
    tasks = groups_of(keys)
    if np.mean(np.bincount(tasks) > 1) < 0.9:
        return []
    answers = [
        answer
        for column in scene.free
        if column not in keys
        for answer in numbered_answers(scene, column, tasks)
        if "counts" in answer.roles or share_well_marked(tasks, answer.signs) >= 0.8
    ]
    ends = sorted(
        (answer for answer in answers if "option" in answer.roles),
        key=lambda answer: "worst" in answer.roles,
    )
    if ["worst" in end.roles for end in ends] == [False, True]:
        answers = [with_worst(*ends)]
    return [proposal for answer in answers for proposal in _with_keys(scene, keys, answer)]


def _marks_the_first(rank: Column | None, answer: PickedRows) -> bool:
    """Return whether every marked row has rank 1.

    If so, a column with a header such as "position" holds ranks, and the mark only repeats the
    winner.
    """
    if rank is None or not rank.is_numeric or rank in answer.columns:
        return False
    return bool(np.all(rank.mapped(parse_rank)[answer.signs > 0] == 1))


def _may_be_places(column: Column, tasks: Array) -> bool:
    """Return whether a column could rank each task's rows, and so be the real answer."""
    is_open = column.is_numeric and not THING.occur_in(column.header)
    return is_open and RankPatterns(numbers_by_group(column, tasks)).is_plain


def _with_keys(scene: Scene, keys: list[Column], answer: PickedRows) -> list[Proposal]:
    if not keys:
        return []
    tasks = groups_of(keys)
    all_headers_known = answer.has_known_header and all(
        (RESPONDENT | TASK).occur_in(key.header) for key in keys
    )
    if not (all_headers_known or are_regular(tasks)):
        return []  # among many columns, some split the rows like tasks by chance
    is_sure = all_headers_known or (answer.has_known_header and tasks.max() >= _MANY_TASKS)
    others = [column for column in scene.free if column not in (*keys, *answer.columns)]
    items = likeliest_items(others, tasks)
    has_names = bool(items) and not holds_amounts(items[0])
    if (
        all_headers_known
        or (is_sure and not has_names)
        or (answer.has_known_header and scene.options.layout == "products")
    ):
        described = products.in_rows(scene, proposal_of(scene, keys, None, answer), items)
        if described:
            return [described]
    if not items:
        return []
    if not (answer.has_known_header or scene.options.layout or "counts" in answer.roles):
        has_enough_evidence = has_names and np.count_nonzero(answer.signs > 0) >= 5
        is_dummy = len(np.unique(items[0].codes[answer.signs > 0])) < 2  # for one of the items
        if (
            is_dummy
            or not has_enough_evidence
            or any(_may_be_places(column, tasks) for column in others)
        ):
            return []
    proposal, *rivals = (proposal_of(scene, keys, item, answer) for item in items[:8])
    if not is_sure:
        proposal = replace(
            proposal, strength=ProposalStrength.HINTED if answer.doubt else ProposalStrength.FITS
        )
    advice = [
        Advice(f"If '{item.name}' names the item", candidate.spelled_out)
        for item, candidate in zip(items, [proposal, *rivals], strict=False)
    ]
    advice += [products.AS_PRODUCTS] if len(others) > len(items[:1]) else []
    empty = [column for column in scene.free if column.is_empty and ITEM.match(column.header)]
    if empty:
        return [proposal.doubting(f"column '{empty[0].name}' is empty.", *advice)]
    if rivals:
        return [proposal.doubting(f"any of {names_of(items)} could name the item.", *advice)]
    if not has_names and not THING.occur_in(items[0].header):
        return [proposal.doubting("no column surely names the item.", *advice)]
    return [proposal]
