"""This module recognises layout `judge-columns`: a row per item or place, a column per judge."""

from collections import Counter
from dataclasses import replace

import numpy as np

from rankwright.arrays import Array
from rankwright.readers import limits
from rankwright.readers.cells import parse_rank
from rankwright.readers.doubts import Advice
from rankwright.readers.guess.evidence import RankPatterns
from rankwright.readers.guess.item_choice import choose_ranks, rank_patterns_in
from rankwright.readers.guess.offers import share_names
from rankwright.readers.guess.proposal import Proposal, ProposalStrength, Scene, roles
from rankwright.readers.reading import Reading
from rankwright.readers.tables.table import Column, names_of
from rankwright.readers.tables.values import holds_dates
from rankwright.readers.words import NO_ITEM, RANK, RESPONDENT, SUMMARY, THING, Words, tokens

LAYOUT = "judge-columns"
_NO_JUDGE = SUMMARY | Words("id no nr number row index final consensus")


def by_place(scene: Scene) -> list[Proposal]:
    """Propose a reading if the rows are places, and each judge's column names the items."""
    places = scene.table.find(RANK)
    if places is None or len(scene.table) > limits.ITEMS or not places.holds_row_numbers:
        return []
    judges = [column for column in scene.free if not column.is_numeric]
    name_each_once = all(np.sum(judge.values != "") == judge.filled().sum() for judge in judges)
    if len(judges) < 2 or not name_each_once or not share_names(judges):
        return []
    return [proposal_of(scene, places, judges)]


def by_item(scene: Scene) -> list[Proposal]:
    """Propose a reading if the rows are items, and each judge's column ranks them."""
    if not 2 <= len(scene.table) <= limits.ITEMS:
        return []
    texts = [column for column in scene.free if _may_name_items(scene, column)]
    judges, unsure = _judges(scene) if texts else ([], [])
    if len(judges) < 2:
        return []
    names = max(texts, key=lambda column: (THING.occur_in(column.header), _has_letters(column)))
    down = RankPatterns(_downwards(scene, judges))
    if scene.options.layout != LAYOUT and not _reads_downwards(scene, names, judges, down):
        is_square = len(judges) == len(scene.table) > 2 and down.plain.all()
        if not is_square or NO_ITEM.occur_in(names.header):
            return []
        return [
            proposal_of(scene, names, judges).doubting(
                "each row could be a ranking, and so could each column.",
                Advice("If the rows are the items", {"layout": LAYOUT}),
                Advice("If they are the respondents", {"layout": "item-columns"}),
            )
        ]
    # A text column that is named like the judges is included, so that the parser reports it.
    stems = {_stem(judge) for judge in judges if _stem(judge) != tokens(judge.header)} - {()}
    texts = [column for column in scene.free if column is not names and not column.is_numeric]
    proposal = proposal_of(scene, names, judges + [text for text in texts if _stem(text) in stems])
    if len(judges) == 2 and not down.is_plain:
        proposal = replace(proposal, strength=ProposalStrength.FITS)  # they could be scores
    if not unsure:
        return [proposal]
    return [
        proposal.doubting(
            f"each row is an item, but it is unclear whether the judges include "
            f"{names_of(unsure)}.",
            Advice("If not", proposal.spelled_out),
            Advice("If they do", proposal_of(scene, names, judges + unsure).spelled_out),
        )
    ]


def proposal_of(scene: Scene, side: Column, judges: list[Column]) -> Proposal:
    """Propose these judges' columns, where `side` holds each row's item or place."""
    role = "place" if side.is_numeric and not judges[0].is_numeric else "item"
    reading = Reading(LAYOUT, roles(**{role: side}, judges=judges))
    proposal = Proposal(reading, ProposalStrength.NAMED, ["the columns of judges"])
    return replace(proposal, explains=scene.table.columns)


def _may_name_items(scene: Scene, column: Column) -> bool:
    if len(column.values) < len(scene.table) or column.is_numeric:
        return False
    is_unlikely = RESPONDENT.match(column.header) or holds_dates(column)
    return scene.options.layout == LAYOUT or not is_unlikely


def _has_letters(column: Column) -> bool:
    return all(any(map(str.isalpha, name)) for name in column.values)


def _downwards(scene: Scene, judges: list[Column]) -> Array:
    """Return a judge × item array of ranks, with NaN for no rank."""
    numbers = np.array([column.mapped(parse_rank) for column in judges])
    numbers += scene.options.best == "zero"
    return np.where(numbers > 0, numbers, np.nan)


def _judges(scene: Scene) -> tuple[list[Column], list[Column]]:
    """Return the columns that surely hold a ranking from top to bottom, and those that may."""
    options = scene.options
    columns = [
        column
        for column in scene.free
        if column.is_numeric and tokens(column.header) and not column.is_empty
        if not (_NO_JUDGE.match(column.header) or SUMMARY.occur_in(column.header))
    ]
    if len(columns) < 2:
        return [], []
    down = RankPatterns(_downwards(scene, columns))
    numbers = np.nan_to_num(down.numbers)
    stems = [_stem(column) for column in columns]
    counts = Counter(stems)
    named_alike = np.array([counts[stem] > 1 or RESPONDENT.match("".join(stem)) for stem in stems])
    is_suspect = np.array([NO_ITEM.occur_in(column.header) for column in columns]) & ~named_alike
    in_range = 2 * (numbers > len(scene.table)).sum(axis=1) < (numbers > 0).sum(axis=1)
    is_whole = np.all(numbers % 0.5 == 0, axis=1)
    is_rated = options.layout == LAYOUT and options.best in ("highest", "lowest")
    possible = (in_range & is_whole & (numbers.max(axis=1) > 1)) | is_rated
    possible &= down.plain | ~is_suspect
    holds_row_numbers = np.array([column.holds_row_numbers for column in columns])
    if 2 * np.sum(named_alike & possible) > possible.sum():
        sure = named_alike
        possible &= named_alike | ~holds_row_numbers
    else:
        ties_are_usual = np.sum(down.valid & ~down.plain & possible) > 1
        sure = ((down.valid if ties_are_usual else down.plain) & ~holds_row_numbers) | is_rated
        sure &= ~is_suspect
    return (
        [columns[index] for index in np.flatnonzero(possible & sure)],
        [columns[index] for index in np.flatnonzero(possible & ~sure)],
    )


def _stem(column: Column) -> tuple[str, ...]:
    """Return the header without its number or letter: what "Judge A" and "Judge 12" share."""
    *opening, last = tokens(column.header) or ("0",)
    return tuple(opening) if last.isdecimal() or len(last) == 1 else (*opening, last)


def _reads_downwards(scene: Scene, names: Column, judges: list[Column], down: RankPatterns) -> bool:
    if not down.is_ranked or down.variety < 0.7:
        return False
    if THING.match(names.header) or all(RESPONDENT.occur_in(judge.header) for judge in judges):
        return True
    numeric = [column for column in scene.free if column.is_numeric and not column.is_empty]
    choice = choose_ranks(numeric, scene.options.best)
    if choice is None or not choice.items:
        return True
    across = rank_patterns_in(choice.items, scene.options.best)
    return down.is_plain and not across.is_plain and 2 * len(judges) > len(numeric)
