"""This module recognises tasks in one row: columns of items shown, and columns of picks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from rankwright.readers.guess import duels, tricot
from rankwright.readers.guess.headers import families, place_of
from rankwright.readers.guess.offers import (
    ShownItems,
    alike_groups,
    holds_lists,
    names_in,
    numbered_offers,
    rows_differ,
    share_names,
)
from rankwright.readers.guess.option_columns import with_option_columns
from rankwright.readers.guess.pick_columns import picks_in
from rankwright.readers.guess.proposal import Proposal, ProposalStrength, Scene, roles, with_words
from rankwright.readers.picks import named_position
from rankwright.readers.reading import Reading, Roles
from rankwright.readers.tables.table import Column, names_of
from rankwright.readers.words import (
    ANSWER,
    BALLOT,
    BEST,
    DISPLAY_ORDER,
    DRAW,
    GOOD_END,
    LOSER,
    NEGATION,
    SCORE,
    SECOND_SIDE,
    THING,
    WINNER,
    WORST,
    Words,
    names_bad_end,
    tokens,
)

_LEAST_FIT = 0.8
_JUDGEMENT = GOOD_END | SCORE | Words("label y")
_PLAIN_RESULT = GOOD_END | LOSER | THING | NEGATION | Words("id side")
_VERDICT = ANSWER | Words("preference judgement judgment")
_FAVOURITE = Words("favourite favorite")
_ANSWER = Words("answer")
_TRIAL_END = Words("best pos")
_GOOD_TRAIT = Words("pos")
_BAD_TRAIT = Words("neg")
_END = BEST | WORST | LOSER | _GOOD_TRAIT | _BAD_TRAIT


@dataclass(frozen=True)
class TaskColumns:
    """This holds one task's columns: the items shown, and the picks of the best and the worst."""

    offer: ShownItems
    best: Column | None = None
    worst: Column | None = None

    @property
    def ends(self) -> list[Column]:
        """Return the columns that pick the best and the worst, which are the ranking's two ends."""
        return [column for column in (self.best, self.worst) if column]

    @property
    def roles(self) -> Roles:
        lone = "result" if len(self.offer.slots) == 2 else "chosen"
        picks = roles(**{"best" if self.worst else lone: self.best}, worst=self.worst)
        return {**self.offer.roles, **picks}


def propose(scene: Scene) -> list[Proposal]:
    """Propose readings that pair columns of items shown with columns of picks or scores."""
    offers = _offers(scene)
    tasks = _tasks(scene, offers) or list(_tasks_from_lists(scene))
    columns = [column for task in tasks for column in (*task.offer.slots, *task.ends)]
    is_series = len(tasks) > 1 and len(set(columns)) == len(columns)
    if is_series and share_names([task.offer.slots[0] for task in tasks]):
        return [_with_strength(scene, tasks)]
    proposals = [_with_strength(scene, [task]) for task in tasks]
    sides = [offer for offer in offers if len(offer.slots) == 2]
    # Scores are the result unless a column picks a side.
    has_pick = any(proposal.strength >= ProposalStrength.FITS for proposal in proposals)
    proposals += duels.by_scores(
        scene, sides, ProposalStrength.FITS if has_pick else ProposalStrength.NAMED
    )
    return proposals or _not_understood(scene, offers) or duels.without_result(scene, sides)


def proposal_of(scene: Scene, tasks: list[TaskColumns], layout: str | None = None) -> Proposal:
    """Return the proposal for tasks whose columns are known."""
    first = tasks[0]
    layout = layout or _layout(scene, tasks)
    if len(tasks) == 1 and "result" in first.roles and duels.holds_chances(first.ends[0]):
        reading = Reading("pairs", {**first.offer.roles, **roles(chance=first.best)})
        proposal = Proposal(reading, ProposalStrength.NAMED, [first.ends[0].name])
        return with_option_columns(scene, proposal, families(scene.table.columns))
    picks = []
    for task in tasks:
        ways = [picks_in(end, task.offer, scene, layout == "best-worst") for end in task.ends]
        # Items' numbers can pass for positions. If one end is a position, so is the other.
        if any(way.way == "position" for way in ways):
            ways = [picks_in(end, task.offer, scene, prefers_position=True) for end in task.ends]
        picks += ways
    reading = Reading(layout, separator=first.offer.separator)
    if len(tasks) > 1:
        reading = replace(reading, tasks=[task.roles for task in tasks])
    else:
        reading = reading.with_roles(first.roles)
    reading = with_words(reading, *(way.words for way in picks))
    proposal = Proposal(reading, ProposalStrength.NAMED, [column.name for column in first.ends])
    if layout == "best-worst":
        proposal = tricot.as_trial(scene, proposal, first.ends[0], trait_of(first.ends[0]))
    elif len(tasks) == 1 and first.offer.numbered:
        proposal = with_option_columns(scene, proposal, families(scene.table.columns))
    if picks[0].way == "verdict" and len(tasks) == 1:
        proposal = duels.with_draws(scene, proposal, DRAW.match)
    doubted = next((way for way in picks if way.doubt), None)
    return proposal.doubting(doubted.doubt, *doubted.advice) if doubted else proposal


def names_an_end(column: Column) -> bool:
    """Return whether the header says that the column picks the best or the worst."""
    is_named = (GOOD_END | _GOOD_TRAIT | _ANSWER).occur_in(column.header)
    is_named = (is_named or ANSWER.match(column.header)) and not BALLOT.match(column.header)
    return (is_named or _names_worst(column)) and place_of(column.label) is None


def task_of(offer: ShownItems, pick: Column) -> TaskColumns:
    """Pair the items shown with a pick, which is the best unless its header says the worst."""
    return TaskColumns(offer, worst=pick) if _names_worst(pick) else TaskColumns(offer, best=pick)


def _names_worst(column: Column) -> bool:
    return names_bad_end(column.header) or _BAD_TRAIT.occur_in(column.header)


def trait_of(column: Column) -> str:
    """Return the header without its word for best or worst: "taste" for "taste_best"."""
    return " ".join(word for word in tokens(column.header) if not _END.match(word))


def _layout(scene: Scene, tasks: list[TaskColumns]) -> str:
    first, *others = tasks
    asked = scene.options.layout
    width = len(first.offer.slots)
    if width == 2:
        return asked if asked in ("choices", "maxdiff") else "pairs"
    if first.worst is None:
        return "choices"
    is_trial = width == 3 and not others and first.best and not first.offer.separator
    is_usual = not asked and first.offer.numbered and _TRIAL_END.occur_in(first.ends[0].header)
    return "best-worst" if is_trial and (is_usual or asked == "best-worst") else "maxdiff"


def _offers(scene: Scene) -> list[ShownItems]:
    """Return every group of columns that could list a task's items."""
    columns = [
        column for column in scene.free if column.header and not tricot.holds_verdicts(column)
    ]
    offers = numbered_offers(columns)
    numbered = {name for offer in offers for names in offer.roles.values() for name in names}
    for group in alike_groups([column for column in columns if column.name not in numbered]):
        shown = [
            column
            for column in group
            if not names_an_end(column)
            and not any(_match(scene, column, offer) for offer in offers)
        ]
        if len(shown) > 2 and not rows_differ(shown):
            shown = [column for column in shown if not _repeats_others(column, shown)]
        if len(shown) > 1 and rows_differ(shown):
            shown.sort(key=lambda column: SECOND_SIDE.match(column.header))  # the `opponent`
            offers.append(replace(ShownItems.of(shown), numbered=False))
    return offers


def _repeats_others(column: Column, group: list[Column]) -> bool:
    others = [other.sampled for other in group if other is not column]
    is_named = named_position(column.sampled, others) >= 0
    is_pick = column.sampled.mapped(lambda text: bool(text) and not DRAW.match(text), bool)
    return bool(is_named.sum() >= 0.98 * is_pick.sum())


def _match(scene: Scene, column: Column, offer: ShownItems) -> tuple[object, ...] | None:
    """Return a sort key for how well a column's picks suit an offer, or None if they do not."""
    is_named = names_an_end(column)
    if _is_ranking(offer, column):
        return None
    if len(column.sampled.values) > 20 + sum(len(slot.values) for slot in offer.slots):
        return None
    is_judgement = len(offer.slots) == 2 and _JUDGEMENT.occur_in(column.header)
    if not (is_named or is_judgement) and (offer.is_numeric or column.is_numeric):
        return None
    picks = picks_in(column, offer, scene)
    if picks.way == "verdict":
        is_said = (is_named or is_judgement) and not DRAW.occur_in(column.header)
        if not is_said or duels.is_in_number_pair(scene, offer, column):
            return None
    elif picks.fit < _LEAST_FIT or (column.is_numeric and not is_named):
        return None
    stem = set.intersection(*(set(tokens(slot.header)) for slot in offer.slots))
    shared_numbers = {word for word in tokens(column.header) if word.isdecimal()} & stem
    return picks.way == "name" and not offer.is_numeric, len(shared_numbers), offer.likeness


def _is_ranking(offer: ShownItems, column: Column) -> bool:
    """Return whether the offer is really a ranking, beside which the column names one item."""
    places = [place_of(slot.label) for slot in offer.slots]
    if not all(places) or (len(places) == 2 and WINNER.occur_in(column.header)):
        return False
    return any(place and place.sure for place in places) or not names_an_end(column)


def _tasks(scene: Scene, offers: list[ShownItems]) -> list[TaskColumns]:
    """Assign each column of picks to the offers that it suits best."""
    shown = {slot.name for offer in offers for slot in offer.slots}
    picks: list[list[Column]] = [[] for _ in offers]
    for column in scene.free:
        matches = [] if column.name in shown else [_match(scene, column, offer) for offer in offers]
        top = max(filter(None, matches), default=())
        for offer_picks, match in zip(picks, matches, strict=False):
            offer_picks += [column] if match == top else []
    tasks = [
        task
        for offer, offer_picks in zip(offers, picks, strict=True)
        for task in _paired(scene, offer, offer_picks)
    ]
    # Numbers beside names are the same items' keys.
    return [task for task in tasks if not task.offer.is_numeric] or tasks


def _paired(scene: Scene, offer: ShownItems, picks: list[Column]) -> list[TaskColumns]:
    """Pair each best with its worst, even if its cells do not fit, so that they are reported."""
    named = list(filter(names_an_end, picks))
    if len(offer.slots) == 2:
        return [task_of(offer, column) for column in named or picks]
    if len(picks) == 2 and len({*map(_names_worst, named)}) == len(named):
        best, worst = sorted(picks, key=lambda end: (_names_worst(end), end not in named))
        return [TaskColumns(offer, best, worst)]
    ends = [column for column in scene.free if _END.occur_in(column.header)]
    by_trait = {(trait_of(column), _names_worst(column)): column for column in ends}
    tasks = []
    for column in named or picks:
        trait_ends = [by_trait.get((trait_of(column), is_bad)) for is_bad in (False, True)]
        task = TaskColumns(offer, *trait_ends) if column in trait_ends else task_of(offer, column)
        tasks += [] if task in tasks else [task]
    return tasks


def _tasks_from_lists(scene: Scene) -> Iterator[TaskColumns]:
    """Yield tasks in which one cell lists the items shown.

    If the pick is nearly always first in the list, the list is a ranking instead.
    """
    picks = [column for column in filter(names_an_end, scene.free) if not holds_lists(column)]
    for column in filter(holds_lists, scene.free if picks else []):
        sampled = ShownItems.listed(column.sampled).slots
        is_subset = len(set().union(*map(names_in, sampled))) > len(sampled)
        fitting_picks = []
        for pick in picks:
            positions = named_position(pick.sampled, sampled)
            is_spread = np.mean(positions == 0) < 0.7 and is_subset
            fits = np.sum(positions >= 0) >= _LEAST_FIT * max(1, pick.sampled.filled().sum())
            fitting_picks += (
                [pick] if fits and (is_spread or DISPLAY_ORDER.occur_in(column.header)) else []
            )
        if fitting_picks:
            yield from _paired(scene, ShownItems.listed(column), fitting_picks)


def _with_strength(scene: Scene, tasks: list[TaskColumns]) -> Proposal:
    """Return the tasks' proposal, with a strength that depends on how clear the headers are."""
    proposal = proposal_of(scene, tasks)
    offer = tasks[0].offer
    ends = tasks[0].ends
    # The `winner` is the result of a duel, but the `favourite` or `toss_winner` may not be.
    of_sides = {word for slot in offer.slots for word in tokens(slot.header)}
    words = set(tokens(ends[0].header)) - of_sides
    is_plain = all(_PLAIN_RESULT.match(word) and not _FAVOURITE.match(word) for word in words)
    if proposal.doubt:
        return proposal if is_plain else replace(proposal, strength=ProposalStrength.HINTED)
    if all(map(names_an_end, ends)):
        is_named = is_plain or len(offer.slots) > 2
        return proposal if is_named else replace(proposal, strength=ProposalStrength.FITS)
    picks = picks_in(ends[0], offer, scene)
    headers = {tokens(slot.header) for slot in offer.slots}
    has_words = max(map(len, ends[0].sampled.values)) > 1
    names_sides = bool(headers & set(map(tokens, ends[0].sampled.values)))
    is_clear = picks.way != "position" or (has_words and (offer.numbered or names_sides))
    if len(ends) == 1 and is_clear:
        note = f"Column '{ends[0].name}' was taken to say which item was preferred."
        return replace(proposal, strength=ProposalStrength.FITS).noting(note)
    doubt = (
        f"{names_of(ends)} may pick among {names_of(offer.slots)}, "
        "but it is unclear whether as the best or as the worst."
    )
    return replace(proposal, strength=ProposalStrength.HINTED).asking_roles(doubt)


def _not_understood(scene: Scene, offers: list[ShownItems]) -> list[Proposal]:
    """Propose an answer column whose words are unknown, so that the parser reports those words."""
    answers = [column for column in scene.free if _VERDICT.match(column.header)]
    answers = [column for column in answers if not column.is_empty]
    shown = [offer for offer in offers if not offer.is_numeric]
    shown = [
        offer
        for offer in shown
        if share_names(offer.slots) or (offer.numbered and offer.names_things)
    ]
    shown = [offer for offer in shown if answers and not _is_ranking(offer, answers[0])]
    if not shown:
        return []
    offer = max(shown, key=lambda offer: offer.likeness)
    return [proposal_of(scene, [task]) for task in _paired(scene, offer, answers)]
