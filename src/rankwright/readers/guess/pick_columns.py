"""This module decides how a whole column picks: by name, by position, or by marks.

What a single cell can mean is defined in `readers.picks`.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from rankwright.arrays import Array
from rankwright.errors import listing
from rankwright.readers.cells import folded, word_of
from rankwright.readers.doubts import Advice
from rankwright.readers.guess.offers import ShownItems, names_in
from rankwright.readers.guess.proposal import Scene, words_by_meaning
from rankwright.readers.picks import (
    MARK_SIGNS,
    Meanings,
    PositionLabels,
    draw_or_no_pick,
    game_result_of,
    is_no_pick,
    mark_of,
    named_position,
    plain_mark_of,
    position_names,
    share_understood,
)
from rankwright.readers.reading import Roles
from rankwright.readers.tables.table import Column
from rankwright.readers.words import GOOD_END, slot_of, tokens

MOST_PICK_WORDS = 40
_MOST_MARKS = 8
# Which side won, given the mark of the first side.
_WINNER_BY_MARK = {"best": "first", "neither": "second", "worst": "second", "draw": "draw"}
_OTHER_SIDE = {"first": "second", "second": "first"}


@dataclass(frozen=True)
class PickMeanings:
    """This is one way to understand a column of picks.

    Attributes:
        meanings: The meaning of each word, other than the names of items.
        way: How the column picks. A "verdict" says whether one side of a duel won.
        fit: The share of the sampled picks that are understood.
        doubt: Why the user has to be asked, if so. Some of the meanings are then provisional.
        advice: The options that would settle the doubt.
    """

    meanings: Meanings
    way: Literal["name", "position", "verdict", "mark"]
    fit: float = 1.0
    doubt: str = ""
    advice: Sequence[Advice] = ()

    @property
    def words(self) -> Roles:
        return words_by_meaning(self.meanings)

    def signs_in(self, column: Column) -> Array:
        """Return 1 for each best mark, −1 for a worst, 0 for neither, and NaN for no answer."""
        signs = {word: MARK_SIGNS.get(self.meanings[word] or "", np.nan) for word in column.values}
        return column.mapped(signs.__getitem__, np.float32)


def picks_in(
    column: Column, offer: ShownItems, scene: Scene, prefers_position: bool = False
) -> PickMeanings:
    """Return the way of picking among the `offer` that explains most of the column."""
    named = _by_name(column, offer, scene)
    if len(column.values) > MOST_PICK_WORDS or "item" in map(scene.stated.get, names_in(column)):
        return named
    headers = [slot.header for slot in offer.slots]
    labels = PositionLabels.from_headers(headers, offer.numbered, column)
    placed = by_position(column, labels, scene)
    verdicts = _as_verdicts(column, offer, scene) if "first" in offer.roles else None
    if verdicts and named.fit < 0.9:
        return verdicts
    if placed.fit != named.fit:
        return max(named, placed, key=lambda picks: picks.fit)
    if prefers_position or names_in(column) & scene.stated.keys():
        return placed
    return _unless_ambiguous(column, offer, named, placed)


def by_position(column: Column, labels: PositionLabels, scene: Scene) -> PickMeanings:
    """Return the column understood as positions in the task."""
    meanings = _meanings(column, labels.meaning_of, scene)
    return PickMeanings(meanings, "position", _fit(column, meanings))


def marks_in(columns: Sequence[Column], scene: Scene) -> PickMeanings | None:
    """Return the columns understood as marks, or None if their words cannot be marks."""
    counts: Counter[str] = Counter()
    for column in columns:
        if len(column.values) > _MOST_MARKS:
            return None
        counts.update(dict(zip(column.values, np.bincount(column.codes).tolist(), strict=True)))
    best_mark = word_of(scene.options.best_mark or "")
    meanings = {text: scene.stated.get(word_of(text), mark_of(text)) for text in counts}
    if None in meanings.values() and not best_mark and _hold_game_results(columns):
        meanings = {text: scene.stated.get(word_of(text), game_result_of(text)) for text in counts}
    if None not in meanings.values() and best_mark not in set(map(word_of, counts)) - {""}:
        return PickMeanings(meanings, "mark") if "best" in meanings.values() else None
    unmarked = {
        text: meaning
        for text, meaning in meanings.items()
        if meaning not in ("best", "worst", None)
    }
    marks = [text for text, _ in counts.most_common() if text not in unmarked]
    candidates = list(marks)
    if (not unmarked or len(marks) == 3) and len(marks) > 1:
        # Most items shown are neither best nor worst.
        commonest = next(text for text in marks if word_of(text) != best_mark)
        marks.remove(commonest)
        unmarked[commonest] = "neither"
    return _with_best_mark(unmarked, marks, candidates, scene) if 1 <= len(marks) <= 2 else None


def _with_best_mark(
    unmarked: dict[str, str], marks: list[str], candidates: list[str], scene: Scene
) -> PickMeanings:
    """Return one or two marks as the best and the worst. Only the user can say which is best."""
    options = scene.options
    are_numbers = len(marks) == 2 and all(word_of(mark).isdecimal() for mark in marks)
    named = [mark for mark in marks if word_of(mark) == word_of(options.best_mark or "")]
    if are_numbers:
        marks = sorted(marks, key=lambda mark: float(word_of(mark)))
        named = named or {"lowest": marks[:1], "highest": marks[1:]}.get(options.best or "", [])
    marks = sorted(marks, key=lambda mark: mark not in named)
    meanings: Meanings = {**unmarked}
    meanings.update(zip(marks, ("best", "worst"), strict=False))
    if named:
        return PickMeanings(meanings, "mark")
    if are_numbers:
        low, high = marks
        advice = [
            Advice(f"If {high} does", {"best": "highest"}),
            Advice(f"If {low} does", {"best": "lowest"}),
        ]
    else:
        asked = marks if len(candidates) > 2 else candidates
        advice = [Advice(f"If '{mark}' does", {"best_mark": mark}) for mark in asked]
    doubt = f"it is unclear which of {listing(candidates)} marks the best."
    return PickMeanings(meanings, "mark", doubt=doubt, advice=advice)


def _hold_game_results(columns: Sequence[Column]) -> bool:
    """Return whether every cell is a result such as W or L, under a header such as `result`."""
    are_named = all(GOOD_END.occur_in(column.header) for column in columns)
    return are_named and all(game_result_of(text) for column in columns for text in column.values)


def side_named(column: Column, offer: ShownItems) -> int | None:
    """Return the side that a header such as `home_win` or `score_b` refers to, as 0 or 1."""
    first, second = (set(tokens(side.header)) for side in offer.slots)
    words = set(tokens(column.header))
    mentioned = [bool(side_words & words) for side_words in (first - second, second - first)]
    if sum(mentioned) == 1:
        return mentioned.index(True)
    slot = slot_of(column.header)
    positions = [side_slot.position for side in offer.slots if (side_slot := slot_of(side.header))]
    if offer.numbered and slot and slot.position in positions:
        return positions.index(slot.position)
    return None


def _meanings(column: Column, meaning_of: Callable[[str], str | None], scene: Scene) -> Meanings:
    """Return the meaning of each text in the column. A meaning that the user gave comes first."""
    return {text: scene.stated.get(word_of(text), meaning_of(text)) for text in column.values}


def _fit(column: Column, meanings: Meanings) -> float:
    return share_understood(meanings[text] for text in column.sample())


def _by_name(column: Column, offer: ShownItems, scene: Scene) -> PickMeanings:
    names = set().union(*map(names_in, offer.slots))
    others = [text for text in column.values[:1_000] if folded(text) not in names]
    meanings = {text: scene.stated.get(word_of(text), draw_or_no_pick(text)) for text in others}
    is_named = named_position(column.sampled, [slot.sampled for slot in offer.slots]) >= 0
    by_row = np.where(is_named, "name", column.sampled.mapped(meanings.get, object))
    return PickMeanings(meanings, "name", share_understood(by_row))


def _unless_ambiguous(
    column: Column, offer: ShownItems, named: PickMeanings, placed: PickMeanings
) -> PickMeanings:
    """Return the picks by name, with a doubt if names such as A and B could be positions."""
    positions = position_names(len(offer.slots))
    by_name = named_position(column.sampled, [slot.sampled for slot in offer.slots])
    as_placed = [placed.meanings[text] for text in column.sample()]
    agree = all(
        index < 0 or positions[index] == meaning
        for index, meaning in zip(by_name, as_placed, strict=True)
    )
    if named.fit < 1 or agree:
        return named
    words = [(meaning, text) for text, meaning in placed.meanings.items() if meaning in positions]
    advice = [
        Advice("If they name items", {"results": [f"item={text}" for _, text in words]}),
        Advice("If they are positions", {"results": list(map("=".join, words))}),
    ]
    doubt = f"the cells of '{column.name}' could name the items or their positions."
    return replace(named, doubt=doubt, advice=advice)


def _as_verdicts(column: Column, offer: ShownItems, scene: Scene) -> PickMeanings | None:
    """Return the column understood as one side's marks, such as W and L, or 1 and 0."""
    words = set(map(word_of, column.values))
    marks = {text: game_result_of(text) for text in column.values}
    is_flag = _fit(column, marks) < 0.9
    if is_flag:
        counts_from_zero = (slot := slot_of(offer.slots[0].header)) and slot.position == 0
        if "2" in words or (counts_from_zero and words & {"0", "1"}) or {"x", "y"} <= words:
            return None  # these are positions, so a 1 is a side and not a win
        # The midpoint is a draw, both from 0 to 1 and from −1 to 1.
        draws = {"0.5", "0"} if "-1" in words else {"0.5"}
        marks = {
            text: "draw" if word_of(text) in draws else _flag_of(text) for text in column.values
        }
    side = side_named(column, offer)
    judges_second = side == 1 or (side is None and scene.options.best == "lowest")

    def winner(text: str) -> str | None:
        mark = marks[text]
        meaning = mark and _WINNER_BY_MARK[mark]
        return _OTHER_SIDE.get(meaning or "", meaning) if judges_second else meaning

    meanings = _meanings(column, winner, scene)
    picks = PickMeanings(meanings, "verdict", _fit(column, meanings))
    if picks.fit < 0.9:
        return None
    if (
        is_flag
        and "" in words
        and len(set(meanings.values()) - {""}) == 1
        and "" not in scene.stated
    ):
        (won,) = set(meanings.values()) - {""}
        advice = [
            Advice("If the other side won", {"results": [f"{_OTHER_SIDE.get(won or '')}="]}),
            Advice("If there was no result", {"missing": [""]}),
        ]
        doubt = f"'{column.name}' has only one word, so it is unclear what an empty cell means."
        return replace(picks, doubt=doubt, advice=advice[won not in _OTHER_SIDE :])
    is_settled = scene.options.best in ("highest", "lowest") or words - {""} <= scene.stated.keys()
    if not is_flag or side is not None or is_settled:
        return picks
    first, second = (side.name for side in offer.slots)
    advice = [
        Advice(f"If it means that '{first}' won", {"best": "highest"}),
        Advice(f"If '{second}' did", {"best": "lowest"}),
    ]
    doubt = f"the file does not say which side a 1 or a yes in '{column.name}' stands for."
    return replace(picks, doubt=doubt, advice=advice)


def _flag_of(text: str) -> str | None:
    return "" if is_no_pick(text) else plain_mark_of(text) or draw_or_no_pick(text)
