"""Layouts that list the items best first: a column for each place, or a list in one cell."""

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
# From the least likely to stand inside a name to the most.
_SEPARATORS = (";", "|", "\n", " > ", ",", ">", " ")
_NUMBERED = re.compile(r"(?P<before>.*?)(?P<number>\d{1,4})(?P<after>\D*)", re.DOTALL)


@dataclass
class _PlaceColumns:
    """One question's columns by place. They are `named` as places, or else only numbered."""

    title: str
    named: bool
    by_place: dict[int, Column] = field(default_factory=dict)

    @property
    def columns(self) -> list[Column]:
        return [self.by_place[place] for place in sorted(self.by_place)]


def by_place(scene: Scene) -> list[Proposal]:
    blocks = [block for block in _blocks(scene.free) if len(block.by_place) > 1]
    found = [own for block in blocks if (own := _from_block(scene, block))]
    found += _under_one_header(scene)
    if scene.options.layout in (PLACES, "ballots") and not found:
        others = [own for own in scene.free if own.header and not RESPONDENT.match(own.header)]
        groups = [others] if scene.options.layout == PLACES else alike_groups(others)
        found = [
            places(own, ProposalStrength.HINTED) for own in groups if len(own) > 1 and _overlap(own)
        ]
    return found


def places(columns: list[Column], strength: ProposalStrength, *names: str) -> Proposal:
    reading = Reading(PLACES, roles(places=columns))
    return Proposal(reading, strength, names or ["the columns of places"])


def lacks_header(table: Table) -> bool:
    """Whether the first row is an order like the rest: its names recur in their own columns."""
    texts = [column for column in table.columns[:100] if not column.is_numeric and column.header]
    cells = {cell for column in texts for cell in column.sampled.values}
    places = [column for column in texts if column.header in cells]
    own_cells = {cell for column in places for cell in column.sampled.values}
    others = [column for column in table.columns if column not in places and column.header]
    are_cells = all(
        (parse_rank(own.header) is not None) == own.is_numeric and not NO_ITEM.match(own.header)
        for own in others
    )
    are_keys = all(own.is_numeric or len(own.values) == len(table) for own in others)
    recur = len(places) > 1 and all(column.header in own_cells for column in places)
    return recur and are_cells and are_keys and bool(table.columns[0].header)


def without_header(scene: Scene) -> list[Proposal]:
    """Any other column of such a table has to be explained."""
    columns = max(alike_groups(scene.free), key=len, default=[])
    # The last places may be mostly empty.
    columns += [own for own in scene.free if own not in columns and _overlap([own, *columns])]
    columns.sort(key=scene.table.columns.index)
    proposal = places(columns, ProposalStrength.NAMED).noting(
        "There is no header: each row is read as an order, best first."
    )
    numbers = [own.name for own in scene.free if own not in columns and own.is_numeric]
    numbers = [name for name in numbers if not scene.table.named(name).counts_rows]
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
    """Whether numbers could be items' codes, as under "Q [Word 1]" in a language not known here."""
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
    """Numbers are items only under headers that surely are places, or among ballots' marks."""
    sampled = [column.sampled for column in columns]
    if are_places(columns) or any(any(map(UNDERVOTE.match, own.values)) for own in sampled):
        return True
    is_name = [own.mapped(lambda text: parse_rank(text) is None, bool) for own in sampled]
    return bool(np.sum(is_name) > np.isfinite(sampled_numbers(columns)).sum())


def _blocks(columns: list[Column]) -> list[_PlaceColumns]:
    """KoboToolbox repeats "1st choice" for each question, after an empty column with its text."""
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
    if block.named and not is_shown:
        return replace(proposal, is_vouched_for=are_places(columns))
    if not rows_differ(columns) or (len(scene.table) > 1 and not share_names(columns)):
        return None
    # LimeSurvey's "Rank 1", in another language
    if is_asked_for or (first.question and not (THING | DISPLAY_ORDER).occur_in(first.label)):
        return proposal
    return replace(proposal, strength=ProposalStrength.LAST_RESORT).doubting(
        f"{names_of(columns)} name items, but not whether as places or only as they were shown.",
        Advice("If they are places, best first", proposal.spelled_out),
    )


def _under_one_header(scene: Scene) -> list[Proposal]:
    """ES&S names a contest above its first place, and leaves the later headers blank."""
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
    """Whether each column's cells recur in another."""
    cells = [set(column.sample()) - {""} for column in columns]
    return all(not own or any(own & other for other in cells if other is not own) for own in cells)


def in_one_cell(scene: Scene) -> list[Proposal]:
    return [proposal for column in scene.free if (proposal := listed(scene, column))]


def listed(scene: Scene, column: Column) -> Proposal | None:
    options = scene.options
    # KoboToolbox lists what was ticked in the order of ticking, beside a column for each option.
    has_ticks = any(other.name.startswith(f"{column.name}/") for other in scene.free)
    is_key = not column.header or RESPONDENT.match(column.header)
    if has_ticks or is_key or all(map(str.isalnum, column.sampled.values)):
        return None
    cells = [cell for cell in column.sample() if not is_missing(cell)]
    common = (mark for mark in _SEPARATORS if 3 * sum(mark in cell for cell in cells) > len(cells))
    separator = next(common, None)
    if separator is None or re.search(r"\d:\d\d", cells[0]):
        return None
    lists = [
        [name for tied in split_order(cell, separator) for name in tied][:30] for cell in cells
    ]
    is_asked_for = options.columns or (options.layout in ("list", "ballots") and separator != " ")
    reordered = _are_reordered(lists)
    if not is_asked_for and not (reordered and _name_items(lists, separator)):
        return None
    names = {name for own in lists for name in own}
    if not is_asked_for and ">" in separator and len(names) == 2 and all(map(slot_of, names)):
        return None  # "A>B" is a verdict on two sides
    is_telling = reordered and separator not in (" ", ",")
    strength = ProposalStrength.FITS if is_telling else ProposalStrength.HINTED
    reading = Reading("list", roles(order=column), separator=separator)
    proposal = Proposal(reading, strength, [column.name, column.label])
    is_display = len(tokens(column.header)) <= 3 and DISPLAY_ORDER.occur_in(column.header)
    if is_display and not options.columns:
        return replace(proposal, strength=ProposalStrength.LAST_RESORT).doubting(
            f"'{column.name}' seems to list what was shown, not an answer.",
            Advice("If it is an order, best first", proposal.spelled_out),
        )
    return proposal


def _are_reordered(lists: list[list[str]]) -> bool:
    """A "tick all that apply" answer lists items too, but always in the same sequence."""
    pairs = {pair for names in lists for pair in combinations(names, 2)}
    return any((second, first) in pairs for first, second in pairs if first != second)


def _name_items(lists: list[list[str]], separator: str) -> bool:
    """Unlike the words of a comment, items recur between the lists and not within them."""
    named = [name for names in lists for name in names]
    recur = 2 * len(set(named)) <= len(named) or separator in (";", " > ")
    return recur and 2 * sum(len(set(names)) == len(names) for names in lists) > len(lists)
