"""This module finds the column that says which row was picked, where a task spans rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.readers.cells import folded, parse_rank, word_of
from rankwright.readers.doubts import Advice
from rankwright.readers.guess.codes import numbers_by_group
from rankwright.readers.guess.evidence import RankPatterns
from rankwright.readers.guess.offers import names_in, share_names
from rankwright.readers.guess.pick_columns import MOST_PICK_WORDS, by_position, marks_in
from rankwright.readers.guess.proposal import Scene, pooled, roles
from rankwright.readers.guess.row_groups import is_constant, share_distinct
from rankwright.readers.layouts.groups import positions_within
from rankwright.readers.layouts.task_rows import ROW_IN_TASK
from rankwright.readers.picks import PositionLabels, is_no_pick, named_position, position_number
from rankwright.readers.reading import Roles
from rankwright.readers.tables.table import Column
from rankwright.readers.words import (
    BEST,
    CHOSEN,
    COUNT,
    FIRST_SIDE,
    GOOD_END,
    LOSER,
    SECOND_SIDE,
    THING,
    WORST,
    Words,
    names_bad_end,
    slot_of,
    tokens,
)

_ANSWER = GOOD_END | WORST | LOSER | Words("value answer response y bw maxdiff")
_TALLY = COUNT | Words("n votes picks choices times")
_SAYS_CHOSEN = Words("chosen chose picked picks selected choices")
_MOST_OPTIONS = 50


@dataclass(frozen=True)
class PickedRows:
    """This is one way to read which rows were picked.

    Attributes:
        columns: The one or two columns that hold the answer.
        roles: The roles that a reading gives to them.
        signs: For each row, 1 if it is the best, −1 if it is the worst, and otherwise 0.
        words: The words that have each meaning.
        doubt: Why the user has to be asked, if so.
        advice: The options that would settle the doubt.
    """

    columns: list[Column]
    roles: Roles
    signs: Array
    words: Roles = field(default_factory=dict)
    doubt: str = ""
    advice: Sequence[Advice] = ()

    @property
    def layout(self) -> str:
        return "maxdiff" if (self.signs < 0).any() else "choices"

    @property
    def has_known_header(self) -> bool:
        """Return whether the header or the cells say that this is the answer."""
        column = self.columns[0]
        return names_answer(column) or any(map(BEST.occur_in, column.values[:9]))


def names_answer(column: Column) -> bool:
    """Return whether the column has a short header that speaks of an answer."""
    return len(tokens(column.header)) <= 3 and _ANSWER.occur_in(column.header)


def marked_answers(scene: Scene) -> list[PickedRows]:
    """Return the answers that can be understood without knowing which rows form a task."""
    columns = [column for column in scene.free if not column.question]
    worst = [column for column in columns if WORST.occur_in(column.header)]
    best = [column for column in columns if (BEST | CHOSEN).occur_in(column.header)]
    best = [column for column in best if column not in worst]
    if best and worst and (both := in_two(scene, best[0], worst[0])):
        return [both]
    # Beside a mark for the best, one that says "lost" only restates it.
    usable = [column for column in columns if not (best and names_bad_end(column.header))]
    answers = [answer for column in usable if (answer := in_one(scene, column))]
    items = [column for column in columns if THING.match(column.header) and column not in best]
    ends = [*best, *worst[:1]]
    by_item = (by_name(item, ends) for item in items if ends and len(best) <= 1)
    named = next(filter(None, by_item), None)
    return [*answers, named] if named else answers


def in_one(scene: Scene, column: Column) -> PickedRows | None:
    """Return the answer in one column of marks, if it holds marks."""
    marks = marks_in([column], scene)
    if marks is None:
        return None
    # In a few rows, any two or three texts fall into the pattern of marks by chance.
    if marks.doubt and not (names_answer(column) or scene.options.layout):
        return None
    if names_bad_end(column.header) and "worst" not in marks.words:  # a tick for the worst
        meanings = {
            text: "worst" if meaning == "best" else meaning
            for text, meaning in marks.meanings.items()
        }
        marks = replace(marks, meanings=meanings)
    signs = np.nan_to_num(marks.signs_in(column))
    doubt = marks.doubt and f"in column '{column.name}', {marks.doubt}"
    return PickedRows([column], roles(marks=column), signs, marks.words, doubt, marks.advice)


def in_two(scene: Scene, best: Column, worst: Column) -> PickedRows | None:
    """Return the answer if one column ticks the best and another ticks the worst."""
    good, bad = in_one(scene, best), in_one(scene, worst)
    if not good or not bad or good.doubt or bad.doubt or good.layout != "choices":
        return None
    if np.ptp(bad.signs) > 1:
        return None
    ticks = {
        "worst" if meaning == "best" else meaning: words for meaning, words in bad.words.items()
    }
    given = roles(best_marks=best, worst_marks=worst)
    return PickedRows(
        [best, worst], given, good.signs - np.abs(bad.signs), pooled(good.words, ticks)
    )


def by_name(item: Column, ends: list[Column]) -> PickedRows | None:
    """Return the answer if each row of a task repeats the name of the item that was picked."""
    best = ends[0]
    may_be_ticks = best.is_numeric and (len(best.values) < 3 or "0" in best.values)
    if may_be_ticks or not share_names([best, item]):
        return None
    is_best, *is_worst = (named_position(end, [item]) == 0 for end in ends)
    given = roles(best=best, worst=ends[1]) if is_worst else roles(chosen=best)
    blanks = [text for end in ends for text in end.values[:99] if is_no_pick(text)]
    blanks = [text for text in blanks if text not in item.values]
    if not is_worst and names_bad_end(best.header):
        return PickedRows(ends, roles(worst=best), -1.0 * is_best, {"": blanks})
    return PickedRows(ends, given, 1.0 * is_best - sum(is_worst), {"": blanks})


def numbered_answers(
    scene: Scene, column: Column, tasks: Array, is_named: bool = False
) -> Iterator[PickedRows]:
    """Yield the column read as the picked option's number, or as how many picked each option."""
    may_pick = is_named or names_answer(column)
    may_count = is_named or (_SAYS_CHOSEN | _TALLY).occur_in(column.header)
    if may_pick and (answer := _by_position_word(scene, column, tasks)):
        yield answer
        return
    if not (may_pick or may_count) or not column.is_numeric:
        return
    numbers = np.nan_to_num(column.mapped(parse_rank))
    if np.any((numbers < 0) | (numbers % 1 != 0)) or numbers.max() < 2:
        return
    positions = positions_within(tasks)
    of_task = pd.Series(numbers).groupby(tasks).transform("max").to_numpy()
    if _has_one_value_per_task(column, numbers, tasks):
        if may_pick and numbers.max() <= _MOST_OPTIONS:
            picked = {text for text in column.values if (parse_rank(text) or 0) > 0}
            option = _option_numbers(scene, column, picked, tasks)
            of_row = option.mapped(parse_rank) if option else positions
            blanks = [text for text in column.values if not (parse_rank(text) or 0) > 0]
            blanks = [text for text in blanks if option is None or text not in option.values]
            yield _of_option(column, option, of_row == of_task, {"": blanks})
    elif may_count and not have_one_pattern(column, tasks):
        answer = PickedRows([column], roles(counts=column), 1.0 * (numbers == of_task))
        advice = Advice("If it counts those who chose each option", {"layout": "choices"})
        doubted = replace(
            answer, doubt=f"it is unclear what '{column.name}' counts.", advice=[advice]
        )
        is_said = scene.options.layout == "choices" or _SAYS_CHOSEN.occur_in(column.header)
        yield answer if is_said else doubted


def _by_position_word(scene: Scene, column: Column, tasks: Array) -> PickedRows | None:
    """Return the answer in a column that gives the picked row's position as "B" or "Option 2"."""
    width = np.bincount(tasks).max()
    has_few_words = len(column.values) <= MOST_PICK_WORDS
    if not (2 <= width <= _MOST_OPTIONS and has_few_words):
        return None
    picks = by_position(column, PositionLabels(range(1, width + 1)), scene)
    words = [text for text, meaning in picks.meanings.items() if position_number(meaning)]
    is_understood = picks.fit >= 0.9 and "draw" not in picks.meanings.values()
    if not is_understood or all(word_of(text).isdecimal() for text in words):
        return None
    # "Home" need not be a task's first row, and "B" may be a name in another column.
    others = [other for other in scene.free if other is not column and not other.is_numeric]
    names_sides = any(map((FIRST_SIDE | SECOND_SIDE).occur_in, words))
    names = {*map(folded, words), *(slot.marker for slot in map(slot_of, words) if slot)}
    if names_sides or any(names & names_in(other) for other in others):
        return None
    numbers = column.mapped(lambda text: position_number(picks.meanings[text]) or 0)
    option = _option_numbers(scene, column, set(), tasks)
    counts_from_one = option is None or set(option.mapped(parse_rank)) == set(range(1, width + 1))
    if not counts_from_one or not _has_one_value_per_task(column, numbers, tasks):
        return None
    of_row = option.mapped(parse_rank) if option else positions_within(tasks)
    of_task = pd.Series(numbers).groupby(tasks).transform("max").to_numpy()
    return _of_option(column, option, of_row == of_task, picks.words)


def _of_option(pick: Column, option: Column | None, is_pick: Array, words: Roles) -> PickedRows:
    """Return the answer of a column that numbers the best or, by its header, the worst."""
    role, sign = ("worst", -1.0) if names_bad_end(pick.header) else ("chosen", 1.0)
    given = {role: [pick.name], "option": [option.name if option else ROW_IN_TASK]}
    return PickedRows([pick], given, sign * is_pick, words)


def with_worst(best: PickedRows, worst: PickedRows) -> PickedRows:
    """Return one answer from the number of the best option and that of the worst."""
    given = {**worst.roles, "best": best.roles["chosen"]}
    return PickedRows(
        [*best.columns, *worst.columns],
        given,
        best.signs + worst.signs,
        pooled(best.words, worst.words),
    )


def _has_one_value_per_task(column: Column, numbers: Array, tasks: Array) -> bool:
    """Return whether a task's number is repeated on all its rows, or is only on the first."""
    return is_constant(column, tasks) or not numbers[positions_within(tasks) > 1].any()


def have_one_pattern(column: Column, tasks: Array) -> bool:
    """Return whether every task has the same few numbers, as with ranks but not counts."""
    by_task = numbers_by_group(column, tasks)
    patterns = RankPatterns(by_task)
    return patterns.highest <= patterns.width and (patterns.has_one_pattern or patterns.is_plain)


def _option_numbers(scene: Scene, pick: Column, picked: set[str], tasks: Array) -> Column | None:
    """Return the column whose numbers the picks refer to: positions, or the items' own codes."""
    candidates = [
        column
        for column in scene.free
        if column is not pick and column.is_numeric and picked <= set(column.values)
        if (THING | Words("position pos")).occur_in(column.header)
        if share_distinct(column, tasks) == 1
    ]
    return min(candidates, key=lambda column: len(column.values), default=None)
