"""This module recognises items listed best first, in a column for each place or in one cell."""

import re
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from rankwright.readers.cells import is_missing, parse_rank
from rankwright.readers.doubts import Advice
from rankwright.readers.guess.codes import sampled_numbers
from rankwright.readers.guess.headers import Place, are_places, place_of
from rankwright.readers.guess.offers import alike_groups, rows_differ, share_names
from rankwright.readers.guess.proposal import Proposal, ProposalStrength, Scene, roles
from rankwright.readers.layouts.orders import split_order
from rankwright.readers.reading import Reading
from rankwright.readers.tables.table import Column, Table, names_of
from rankwright.readers.words import (
    DISPLAY_ORDER,
    NO_ITEM,
    RESPONDENT,
    THING,
    UNDERVOTE,
    slot_of,
    tokens,
)

PLACES = "place-columns"
# The separators that are least likely to occur inside a name come first.
_SEPARATORS = (";", "|", "\n", " > ", ",", ">", " ")
_NUMBERED = re.compile(r"(?P<before>.*?)(?P<number>\d{1,4})(?P<after>\D*)", re.DOTALL)


@dataclass
class _PlaceColumns:
    """This holds one question's columns by place.

    `named` is true if the headers speak of places, and false if they are only numbered.
    """

    title: str
    named: bool
    by_place: dict[int, Column] = field(default_factory=dict)

    @property
    def columns(self) -> list[Column]:
        return [self.by_place[place] for place in sorted(self.by_place)]


def by_place(scene: Scene) -> list[Proposal]:
    """Propose a reading for each group of columns that name the items in places 1, 2, ..."""
    blocks = [block for block in _blocks(scene.free) if len(block.by_place) > 1]
    proposals = [proposal for block in blocks if (proposal := _from_block(scene, block))]
    proposals += _under_one_header(scene)
    if scene.options.layout in (PLACES, "ballots") and not proposals:
        others = [
            column for column in scene.free if column.header and not RESPONDENT.match(column.header)
        ]
        groups = [others] if scene.options.layout == PLACES else alike_groups(others)
        proposals = [
            places(group, ProposalStrength.HINTED)
            for group in groups
            if len(group) > 1 and _overlap(group)
        ]
    return proposals


def places(columns: list[Column], strength: ProposalStrength, *names: str) -> Proposal:
    """Propose these columns as the places of an order, best first."""
    reading = Reading(PLACES, roles(places=columns))
    return Proposal(reading, strength, names or ["the columns of places"])


def lacks_header(table: Table) -> bool:
    """Return whether the first row is an order like the rest, since its names recur below it."""
    texts = [column for column in table.columns[:100] if not column.is_numeric and column.header]
    cells = {cell for column in texts for cell in column.sampled.values}
    places = [column for column in texts if column.header in cells]
    own_cells = {cell for column in places for cell in column.sampled.values}
    others = [column for column in table.columns if column not in places and column.header]
    are_cells = all(
        (parse_rank(column.header) is not None) == column.is_numeric
        and not NO_ITEM.match(column.header)
        for column in others
    )
    are_keys = all(column.is_numeric or len(column.values) == len(table) for column in others)
    recur = len(places) > 1 and all(column.header in own_cells for column in places)
    return recur and are_cells and are_keys and bool(table.columns[0].header)


def without_header(scene: Scene) -> list[Proposal]:
    """Propose a table of orders with no header, and ask about any column of numbers in it."""
    columns = max(alike_groups(scene.free), key=len, default=[])
    # The last places may be mostly empty.
    columns += [
        column for column in scene.free if column not in columns and _overlap([column, *columns])
    ]
    columns.sort(key=scene.table.columns.index)
    proposal = places(columns, ProposalStrength.NAMED).noting(
        "There is no header: each row is read as an order, best first."
    )
    numbers = [column.name for column in scene.free if column not in columns and column.is_numeric]
    numbers = [name for name in numbers if not scene.table.named(name).holds_row_numbers]
    if not numbers:
        return [proposal] if columns else []
    count, *others = numbers
    weighted = {"weight": count, "weight_kind": "frequency"} | (
        {"unused": others} if others else {}
    )
    return [
        proposal.doubting(
            f"there is no header, so it is unclear what the numbers in '{count}' are.",
            Advice("If they count those who gave the order", weighted),
            Advice("If they play no part", {"unused": numbers}),
        )
    ]


def may_be_places(columns: list[Column]) -> bool:
    """Return whether the numbers could be items' codes by place.

    For example, "Q [Word 1]" may mean "Rank 1" in a language that is not known here.
    """
    numbers = sampled_numbers(columns)
    highest = np.nanmax(numbers, initial=0)
    labels = [parse_rank(column.label) for column in columns]
    if None not in labels:
        return all((label or 0) <= highest for label in labels)
    blocks = _blocks(columns)
    if len(blocks) != 1 or sorted(blocks[0].by_place) != list(range(1, len(columns) + 1)):
        return False
    are_codes = all(cell.isdecimal() for column in columns for cell in column.sample() if cell)
    resumes_after_blank = (np.isnan(numbers[:, :-1]) & ~np.isnan(numbers[:, 1:])).any()
    if not are_codes or resumes_after_blank or not rows_differ(columns):
        return False
    first = columns[0]
    in_brackets = bool(first.question) and not first.code and not THING.occur_in(first.label)
    return in_brackets or highest > len(columns)


def hold_items(columns: list[Column]) -> bool:
    """Return whether the cells name items.

    Numbers count as items only under headers that surely are places, or beside undervotes.
    """
    sampled = [column.sampled for column in columns]
    if are_places(columns) or any(any(map(UNDERVOTE.match, column.values)) for column in sampled):
        return True
    is_name = [column.mapped(lambda text: parse_rank(text) is None, bool) for column in sampled]
    return bool(np.sum(is_name) > np.isfinite(sampled_numbers(columns)).sum())


def _blocks(columns: list[Column]) -> list[_PlaceColumns]:
    """Group numbered columns by question.

    KoboToolbox repeats "1st choice" for each question, after an empty column with its text.
    """
    blocks: list[_PlaceColumns] = []
    current: dict[tuple[str, str], _PlaceColumns] = {}
    for before, column in zip([None, *columns], columns, strict=False):
        named = place_of(column.label)
        place = named or _numbered(column.label)
        if place is None:
            continue
        key = (column.question, "" if named and column.question else place.question)
        if key not in current or place.number in current[key].by_place:
            heading = before.header if before and before.is_empty else ""
            current[key] = _PlaceColumns(
                column.question or place.question or heading, named is not None
            )
            blocks.append(current[key])
        current[key].by_place[place.number] = column
    return blocks


def _numbered(label: str) -> Place | None:
    match = _NUMBERED.fullmatch(label[-300:])
    if match is None:
        return None
    stem = f"{match['before']} {match['after']}".strip(" _.-")
    return Place(stem or label, int(match["number"]), sure=False)


def _from_block(scene: Scene, block: _PlaceColumns) -> Proposal | None:
    columns = block.columns
    first = columns[0]
    is_asked_for = scene.options.layout == PLACES
    proposal = places(
        columns, ProposalStrength.FITS, block.title or "the columns of places", first.code
    )
    if not (is_asked_for or hold_items(columns)):
        return None
    is_shown = len(tokens(first.header)) <= 4 and DISPLAY_ORDER.occur_in(first.header)
    if block.named and max(block.by_place) > len(columns) and not is_asked_for:
        return proposal.asking_roles(f"{names_of(columns)} are places, but one is missing.")
    if block.named and not is_shown:
        return replace(proposal, headers_say_ranks=are_places(columns))
    if not rows_differ(columns) or (len(scene.table) > 1 and not share_names(columns)):
        return None
    # LimeSurvey's "Rank 1", in another language
    if is_asked_for or (first.question and not (THING | DISPLAY_ORDER).occur_in(first.label)):
        return proposal
    return None  # they may be only in the order that they were shown


def _under_one_header(scene: Scene) -> list[Proposal]:
    """Propose ES&S's form, in which only a contest's first place has a header."""
    runs: list[list[Column]] = []
    for column in scene.free:
        if column.header:
            runs.append([column])
        elif runs:
            runs[-1].append(column)
    return [
        places(run, ProposalStrength.FITS, run[0].name)
        for run in runs
        if len(run) > 1 and hold_items(run) and share_names(run)
        if _are_reordered(
            [[name for name in row if not UNDERVOTE.match(name)] for row in _rows(run)]
        )
    ]


def _rows(columns: list[Column]) -> list[tuple[str, ...]]:
    return list(zip(*(column.sample() for column in columns[:30]), strict=True))


def _overlap(columns: list[Column]) -> bool:
    """Return whether each column shares some of its cells with another."""
    cells = [set(column.sample()) - {""} for column in columns]
    return all(
        not texts or any(texts & other for other in cells if other is not texts) for texts in cells
    )


def in_one_cell(scene: Scene) -> list[Proposal]:
    """Propose a reading for each column whose cells list items, best first."""
    return [proposal for column in scene.free if (proposal := listed(scene, column))]


def listed(scene: Scene, column: Column) -> Proposal | None:
    """Propose the column as layout `list`, or return None if its cells do not look like orders."""
    options = scene.options
    # KoboToolbox lists what was ticked in the order of ticking, beside a column for each option.
    has_ticks = any(other.name.startswith(f"{column.name}/") for other in scene.free)
    is_key = not column.header or RESPONDENT.match(column.header)
    if has_ticks or is_key or all(map(str.isalnum, column.sampled.values)):
        return None
    cells = [cell for cell in column.sample() if not is_missing(cell)]
    separator = separator_in(column)
    if separator is None or re.search(r"\d:\d\d", cells[0]):
        return None
    lists = [
        [name for tied in split_order(cell, separator) for name in tied][:30] for cell in cells
    ]
    is_asked_for = options.columns or (options.layout in ("list", "ballots") and separator != " ")
    reordered = _are_reordered(lists)
    if not is_asked_for and not (reordered and _name_items(lists, separator)):
        return None
    names = {name for order in lists for name in order}
    if not is_asked_for and ">" in separator and len(names) == 2 and all(map(slot_of, names)):
        return None  # "A>B" is a verdict on two sides
    is_telling = reordered and separator not in (" ", ",")
    strength = ProposalStrength.FITS if is_telling else ProposalStrength.HINTED
    reading = Reading("list", roles(order=column), separator=separator)
    proposal = Proposal(reading, strength, [column.name, column.label])
    is_display = len(tokens(column.header)) <= 3 and DISPLAY_ORDER.occur_in(column.header)
    return None if is_display and not options.columns else proposal


def separator_in(column: Column) -> str | None:
    """Return the text that separates the items in a column's cells, if any does."""
    cells = [cell for cell in column.sample() if not is_missing(cell)]
    common = (mark for mark in _SEPARATORS if 3 * sum(mark in cell for cell in cells) > len(cells))
    return next(common, None)


def _are_reordered(lists: list[list[str]]) -> bool:
    """Return whether some two items occur in both orders.

    A "tick all that apply" answer lists items too, but always in the same order.
    """
    pairs = {pair for names in lists for pair in combinations(names, 2)}
    return any((second, first) in pairs for first, second in pairs if first != second)


def _name_items(lists: list[list[str]], separator: str) -> bool:
    """Return whether the words are items, which recur between lists but not within one."""
    named = [name for names in lists for name in names]
    recur = 2 * len(set(named)) <= len(named) or separator in (";", " > ")
    return recur and 2 * sum(len(set(names)) == len(names) for names in lists) > len(lists)
