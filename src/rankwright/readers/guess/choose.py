"""This module runs the proposers and chooses among their proposals.

Each proposer sees the whole table, so their order does not matter.
"""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from os.path import commonprefix

import numpy as np

from rankwright.errors import RankwrightError, listing
from rankwright.readers.cells import folded
from rankwright.readers.doubts import Advice, Doubt
from rankwright.readers.guess import (
    ballots,
    duels,
    grids,
    items,
    judges,
    long,
    marked_rows,
    orders,
    product_columns,
    row_tasks,
    unlisted,
    wide,
)
from rankwright.readers.guess.products import AS_PRODUCTS
from rankwright.readers.guess.proposal import Proposal, ProposalStrength, Scene
from rankwright.readers.layouts.forms import parse

PROPOSERS: tuple[Callable[[Scene], list[Proposal]], ...] = (
    ballots.as_marks,
    duels.square,
    duels.winner_and_loser,
    grids.propose,
    items.propose,
    judges.by_item,
    judges.by_place,
    long.propose,
    marked_rows.propose,
    orders.by_place,
    orders.in_one_cell,
    product_columns.propose,
    row_tasks.propose,
    unlisted.duels_in_headers,
    unlisted.sawtooth,
    wide.propose,
)
_LONGEST_TITLE = 70
_MOST_LISTED = 30


def proposals_for(scene: Scene, has_header: bool = True) -> list[Proposal]:
    """Return the proposals for a table, from left to right.

    A proposal is left out if it is not in the layout asked for, or if a stronger one uses some of
    its columns.
    """
    proposers = PROPOSERS if has_header else (orders.without_header,)
    if scene.options.design is not None:
        proposers = (product_columns.propose, unlisted.sawtooth)
    proposals = [proposal for propose in proposers for proposal in propose(scene)]
    if layout := scene.options.layout:
        wanted: tuple[str, ...]
        wanted = (layout, *ballots.MAY_BE_BALLOTS) if layout == "ballots" else (layout,)
        wanted += ("products",) if layout in ("choices", "maxdiff", "long") else ()
        proposals = [proposal for proposal in proposals if proposal.reading.layout in wanted]
    unbeaten = [
        proposal
        for proposal in proposals
        if not any(
            other.strength > proposal.strength and other.claim & proposal.claim
            for other in proposals
        )
    ]
    position = {column.name: index for index, column in enumerate(scene.table.columns)}

    def from_the_left(proposal: Proposal) -> tuple[object, ...]:
        first = min((position.get(name, 0) for name in proposal.claim), default=0)
        return first, proposal.reading.layout, position.get(proposal.names[0], 0)

    return _with_unique_titles(sorted(unbeaten, key=from_the_left))


def choose(scene: Scene, proposals: list[Proposal]) -> Proposal:
    """Return the one proposal that fits the options, or raise an error that says how to choose.

    If the proposal `needs_roles`, the caller has to ask for them.
    """
    if scene.options.question:
        proposals = _matching(scene, proposals, scene.options.question)
    rivals = _without_copies(scene, _strongest(proposals))
    chosen, *others = [rival for rival in rivals if not rival.needs_roles] or rivals[:1]
    are_weak = all(rival.doubt and rival.strength < ProposalStrength.FITS for rival in rivals)
    if others and are_weak and not _are_one_question([chosen, *others]):
        return chosen.asking_roles("several columns may hold the answer, but none surely does.")
    if others:
        raise _ambiguity_error(scene, [chosen, *others])
    if len(rivals) > 1:  # the others are in too much doubt to be offered, or to be passed over
        return next(rival for rival in rivals if rival.needs_roles)
    if chosen.doubt and not chosen.needs_roles:
        raise scene.table.error(chosen.doubt, advice=chosen.advice)
    return chosen


def titles_of(scene: Scene, proposals: list[Proposal]) -> list[str]:
    """Return the titles of the table's questions."""
    rivals = _without_copies(scene, _strongest(proposals)) if proposals else []
    if len(rivals) > 1 and _are_one_question(rivals):
        raise _ambiguity_error(scene, rivals)
    return [rival.names[0] for rival in rivals]


def _strongest(proposals: list[Proposal]) -> list[Proposal]:
    """Return all the proposals that the data support, or else the strongest of the rest."""
    least = min(ProposalStrength.FITS, max(proposal.strength for proposal in proposals))
    return [proposal for proposal in proposals if proposal.strength >= least]


def _with_unique_titles(proposals: list[Proposal]) -> list[Proposal]:
    """Give each proposal a short, unique title as its first name."""
    strongest = _strongest(proposals) if proposals else []
    # Questions often differ only in their last words.
    opening = commonprefix([proposal.names[0] for proposal in strongest]).rpartition(" ")[0]  # noqa: RUF071
    opening = opening if len(opening) > _LONGEST_TITLE / 2 and len(strongest) > 1 else ""
    titles = [
        proposal.names[0].removeprefix(opening).strip()[:_LONGEST_TITLE] for proposal in proposals
    ]
    totals = Counter(titles)
    seen: Counter[str] = Counter()
    apart = []
    for proposal, title in zip(proposals, titles, strict=True):
        seen[title] += 1
        names = [title, *proposal.names]
        if totals[title] > 1:
            names = [
                f"{title} ({seen[title]})",
                *proposal.names,
                f"{proposal.names[0]} ({seen[title]})",
            ]
        apart.append(replace(proposal, names=names))
    return apart


def _matching(scene: Scene, proposals: list[Proposal], text: str) -> list[Proposal]:
    wanted = folded(text)
    exact = [proposal for proposal in proposals if wanted in map(folded, proposal.names)]
    partly = [
        proposal
        for proposal in proposals
        if wanted in folded(" / ".join(filter(None, proposal.names[1:])))
    ]
    if not exact and not partly:
        titles = listing((proposal.names[0] for proposal in _strongest(proposals)), _MOST_LISTED)
        raise scene.table.error(f"no ranking question matches '{text}'. There are {titles}.")
    # "Q1" is a part of "Q10" too.
    word = re.compile(rf"{re.escape(wanted)}(?!\d)")
    whole = [proposal for proposal in partly if word.search(folded(" / ".join(proposal.names)))]
    return exact or whole or partly


def _without_copies(scene: Scene, rivals: list[Proposal]) -> list[Proposal]:
    """Merge proposals that give the same rankings.

    A log may give its result twice: by side and by name, or as a winner and as scores.
    """
    kept: list[Proposal] = []
    for rival in rivals:
        original = next(
            (earlier for earlier in kept if _give_the_same(scene, earlier, rival)), None
        )
        if original is None:
            kept.append(rival)
        else:
            copied = [column for column in scene.table.columns if column.name in rival.claim]
            kept[kept.index(original)] = replace(original, explains=[*original.explains, *copied])
    return kept


def _give_the_same(scene: Scene, some: Proposal, other: Proposal) -> bool:
    is_comparable = not (some.doubt or other.doubt or some.reading.question)
    if not is_comparable or not some.claim & other.claim:
        return False
    try:
        first, second = (parse(scene.table, proposal.reading) for proposal in (some, other))
    except RankwrightError:
        return False
    if first.items != second.items or not np.array_equal(first.item, second.item):
        return False
    within = np.diff(first.ranking) == 0
    steps, other_steps = (np.sign(np.diff(entries.rank))[within] for entries in (first, second))
    return bool(within.any() and np.array_equal(steps, other_steps, equal_nan=True))


def _are_one_question(rivals: list[Proposal]) -> bool:
    answers = {rival.names[1] if len(rival.names) > 1 else rival.names[0] for rival in rivals}
    first, *others = rivals
    return all(first.claim & other.claim for other in others) and (
        len(answers) == 1 or len({rival.reading.layout for rival in rivals}) > 1
    )


def _ambiguity_error(scene: Scene, rivals: list[Proposal]) -> Doubt:
    """Return the error that asks the user to choose among several proposals."""
    table = scene.table
    first = rivals[0]
    if _are_one_question(rivals):
        doubts = [rival.doubt for rival in rivals if rival.doubt]
        advice = [piece for rival in rivals[:8] for piece in _advice_for(rival)]
        cause = (
            doubts[0] if len(doubts) == len(rivals) else "the columns can be read in several ways."
        )
        return table.error(cause, advice=advice)
    titles = listing((rival.names[0] for rival in rivals), _MOST_LISTED)
    message = (
        f"several questions hold rankings: {titles}. "
        "Choose with --question, or give --question all."
    )
    verdicts = [name for rival in rivals for name in rival.reading.roles.get("result", ())]
    if len(verdicts) == len(rivals) and len({re.sub(r"\d", "", name) for name in verdicts}) == 1:
        sides = {side: first.reading.roles.get(side, ()) for side in ("first", "second")}
        condition = "If they answer one question, as when a pair is judged once in each order"
        is_one_pair = all(sides.values()) and all(
            set(sides["first"]) <= rival.claim for rival in rivals
        )
        return table.error(
            message,
            advice=[Advice(condition, {"roles": {**sides, "result": verdicts}})] * is_one_pair,
        )
    is_apart = not first.doubt and not any(first.claim & rival.claim for rival in rivals[1:])
    return table.error(
        message, advice=[Advice("For the first", {"question": first.names[0]})] * is_apart
    )


def _advice_for(rival: Proposal) -> list[Advice]:
    """Return the options that would select a proposal."""
    if rival.doubt:
        return [
            Advice(piece.condition, {"layout": rival.reading.layout, **piece.options})
            for piece in rival.advice
        ]
    if rival.reading.layout == "products":
        return [AS_PRODUCTS]
    options = rival.spelled_out
    return [Advice(f"To read {listing(options['columns'])} as {options['layout']}", options)]
