"""This module recognises layout `item-columns`: a column per item, with ranks in the cells."""

from dataclasses import replace

import numpy as np

from rankwright.errors import listing
from rankwright.readers.cells import parse_rank
from rankwright.readers.doubts import Advice
from rankwright.readers.guess.codes import sampled_numbers
from rankwright.readers.guess.headers import are_places
from rankwright.readers.guess.item_choice import (
    ItemChoice,
    choose_points,
    choose_ranks,
    rank_patterns_in,
    sampled_ranks,
)
from rankwright.readers.guess.orders import may_be_places
from rankwright.readers.guess.proposal import Proposal, ProposalStrength, Scene, roles
from rankwright.readers.reading import Reading
from rankwright.readers.tables.table import Column, names_of
from rankwright.readers.words import DISPLAY_ORDER, NO_ITEM, RANK, tokens

LAYOUT = "item-columns"
_LOOSE = "the columns of numbers"


def propose(scene: Scene) -> list[Proposal]:
    """Propose readings in which a group of numeric columns holds the ranks of one item each."""
    groups: dict[tuple[str, str], list[Column]] = {}
    for column in scene.free:
        if column.is_numeric and not column.header.upper().endswith("_TEXT"):
            groups.setdefault((column.question, column.code), []).append(column)
    proposals = []
    for (question, code), columns in groups.items():
        if len(_with_ranks(scene, columns)) < 2:
            continue
        if question:
            proposals += _in_grid(scene, columns, [question, code])
        else:
            proposals += _among_loose(scene, columns)
    return proposals


def proposal_of(
    scene: Scene, items: list[Column], strength: ProposalStrength, *names: str
) -> Proposal:
    """Propose these columns as the items, with a note if their numbers may be ratings."""
    reading = Reading(LAYOUT, roles(items=items))
    proposal = Proposal(reading, strength, names or [_LOOSE])
    if not scene.options.best and rank_patterns_in(items, None).variety < 0.7:
        advice = Advice("If the numbers are ratings", {"best": "highest"})
        return proposal.noting(f"Most items tie with others, and 1 was read as best. {advice}")
    return proposal


def _user_says_answers(scene: Scene) -> bool:
    """Return whether the user says that the numbers are answers, even if they are not ranks."""
    return scene.options.best in ("highest", "lowest") or scene.options.layout == LAYOUT


def _with_ranks(scene: Scene, columns: list[Column]) -> list[Column]:
    if scene.options.best in ("highest", "lowest"):
        numbers = sampled_numbers(columns)
        ranks = np.where(np.isin(numbers, (0, -99)), np.nan, numbers)
    else:
        ranks = sampled_ranks(columns, scene.options.best)
    return [columns[index] for index in np.flatnonzero(~np.isnan(ranks).all(axis=0))]


def _in_grid(scene: Scene, columns: list[Column], names: list[str]) -> list[Proposal]:
    """Propose columns that the header groups as one question. They may be ranks or ratings."""
    if are_places(columns) and scene.options.layout != LAYOUT:
        return []
    patterns = rank_patterns_in(columns, scene.options.best)
    proposal = proposal_of(scene, columns, ProposalStrength.FITS, *names)
    if patterns.is_ranked or patterns.is_part_of_ranking or may_be_places(columns):
        return [_unless_other_numbers(scene, proposal, columns)]
    if _user_says_answers(scene):
        return [proposal]
    labels = listing((column.label for column in columns), 12)
    return [
        replace(proposal, strength=ProposalStrength.LAST_RESORT).doubting(
            f"{labels} hold ratings, points, marks or other numbers, not ranks.",
            Advice("If each row rates the items, the highest best", {"best": "highest"}),
            Advice("If the lowest is best", {"best": "lowest"}),
        )
    ]


def _among_loose(scene: Scene, columns: list[Column]) -> list[Proposal]:
    """Propose items among columns that only their numbers show to belong together."""
    options = scene.options
    is_asked_for = options.layout == LAYOUT
    ranked = _with_ranks(scene, columns)
    choice = choose_ranks(ranked, options.best)
    if choice is None or _may_be_ratings(scene, ranked, choice):
        return _as_points(scene, columns)
    if choice.items and not is_asked_for and (are_places(choice.items) or _are_flags(choice.items)):
        return []
    if is_asked_for:
        choice = ItemChoice([*choice.items, *choice.unsure], non_items=choice.non_items)
    choices = [choice]
    while len(choice.non_items) > 1:
        choice = choose_ranks(choice.non_items, options.best)
        if (
            choice is None
            or choice.unsure
            or not rank_patterns_in(choice.items, None).is_conclusive
        ):
            break
        choices.append(choice)
    return [_as_ranks(scene, columns, choice, len(choices) > 1) for choice in choices]


def _are_flags(columns: list[Column]) -> bool:
    """Return whether the only rank is 1 and one column always has it, unlike real favourites."""
    numbers = sampled_numbers(columns)
    return len(numbers) > 2 and not np.any(numbers > 1) and bool(np.all(numbers == 1, axis=0).any())


def _may_be_ratings(scene: Scene, columns: list[Column], choice: ItemChoice) -> bool:
    """Return whether these may be ratings. If some are negative, the rest can pass for ranks."""
    numbers = sampled_numbers(columns)
    if np.any((numbers >= -10) & (numbers < -1)):
        return len(choice.items) < 2 or not rank_patterns_in(choice.items, None).is_conclusive
    return bool(choice.unsure) and _user_says_answers(scene) and scene.options.layout != LAYOUT


def _as_ranks(
    scene: Scene, columns: list[Column], choice: ItemChoice, has_rivals: bool
) -> Proposal:
    chosen = {*choice.items, *_unpicked(scene, columns, choice.items)}
    items = [column for column in columns if column in chosen]
    if choice.unsure:
        return _doubt_about_columns(scene, columns, choice)
    # Two constants such as a version and a wave, or a category as 0 and 1, pass for ranks too.
    patterns = rank_patterns_in(items, scene.options.best)
    varies = any(len(column.values) > 1 for column in items) and patterns.highest > 1
    is_supported = varies and (len(items) > 2 or patterns.is_conclusive)
    names = [column.name for column in items] if has_rivals else []
    proposal = proposal_of(
        scene, items, ProposalStrength.FITS if is_supported else ProposalStrength.HINTED, *names
    )
    if choice.non_items and not has_rivals:
        proposal = proposal.noting(
            f"The rows are rankings only without {names_of(choice.non_items)}, so those are not "
            "items. If they are, name all the items with --columns."
        )
    return _unless_other_numbers(scene, proposal, items)


def _as_points(scene: Scene, columns: list[Column]) -> list[Proposal]:
    choice = choose_points([column for column in columns if not column.is_empty])
    if len(choice.items) < 2:
        return []
    proposal = proposal_of(scene, choice.items, ProposalStrength.LAST_RESORT)
    if not _user_says_answers(scene):
        if may_be_places(choice.items):
            return [_unless_other_numbers(scene, proposal, choice.items)]
        patterns = rank_patterns_in(choice.items, scene.options.best)
        is_part = patterns.is_part_of_ranking and patterns.highest < 2 * patterns.width
        return [proposal] if is_part and not choice.unsure else []
    if choice.unsure:
        return [_doubt_about_columns(scene, columns, choice)]
    return [replace(proposal, strength=ProposalStrength.HINTED)]


def _doubt_about_columns(scene: Scene, columns: list[Column], choice: ItemChoice) -> Proposal:
    everything = [column for column in columns if column in {*choice.items, *choice.unsure}]
    doubt = f"it is unclear whether the items include {names_of(choice.unsure)}."
    is_sure = len(choice.items) > 2 and rank_patterns_in(choice.items, None).is_conclusive
    proposal = proposal_of(
        scene, everything, ProposalStrength.FITS if is_sure else ProposalStrength.HINTED
    )
    if len(choice.unsure) > 2 or not (is_sure or (choice.items and _user_says_answers(scene))):
        return proposal.asking_roles(doubt)
    advice = Advice("If not", {"columns": [column.name for column in choice.items]})
    return proposal.doubting(f"{doubt} If they do, name all the items with --columns.", advice)


def _unless_other_numbers(scene: Scene, proposal: Proposal, items: list[Column]) -> Proposal:
    """Add a doubt if the numbers could be items' codes by place, or positions on the screen."""
    if scene.options.layout == LAYOUT:
        return proposal
    shared = set.intersection(*(set(tokens(column.header)) for column in items))
    if len(shared) <= 3 and any(map(DISPLAY_ORDER.match, shared)):
        doubt = f"{names_of(items)} seem to say how the items were shown, and not to be an answer."
        return replace(proposal, strength=ProposalStrength.LAST_RESORT).asking_roles(doubt)
    if not may_be_places(items):
        says_ranks = any(RANK.match(word) and word not in ("order", "position") for word in shared)
        return replace(proposal, headers_say_ranks=says_ranks)
    labels = [column.label for column in items]
    are_numbers = all(parse_rank(label) is not None for label in labels)
    return proposal.doubting(
        f"with the headers {listing(labels)} the numbers could be ranks of items or items by "
        f"place{', or the header row is missing' if are_numbers else ''}.",
        Advice("If each column is an item", {"layout": LAYOUT}),
        Advice("If it is a place", {"layout": "place-columns"}),
    )


def _unpicked(scene: Scene, columns: list[Column], items: list[Column]) -> list[Column]:
    """Return the columns among the items that nobody in the sample ranked. They are items too."""
    if not items:
        return []
    everything = scene.table.columns
    ranked = set(_with_ranks(scene, columns))
    codes = {text for column in items for text in column.sampled.values}
    leaves_items_out = bool(np.isnan(sampled_ranks(items, scene.options.best)).any())
    never_ranked = {
        column
        for column in columns
        if column not in ranked and column.header and not column.header.endswith("?")
        if not NO_ITEM.occur_in(column.header)
        if set(column.sampled.values) <= {"", "0", *codes}
    }
    first = everything.index(items[0])
    last = everything.index(items[-1])
    while leaves_items_out and first > 0 and everything[first - 1] in never_ranked:
        first -= 1
    while leaves_items_out and last + 1 < len(everything) and everything[last + 1] in never_ranked:
        last += 1
    among = set(everything[first : last + 1])
    return [column for column in never_ranked if column in among or not column.is_empty]
