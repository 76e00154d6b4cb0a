"""This module knows every way in which a cell can say what was picked.

A cell can name the item ("Tea"), give its position in the task ("2", "B", "Option 2"), or put a
mark beside it ("1", "x", "best", "W"). The guesser uses these functions to give each word in a
file a meaning, and writes the meanings into the reading. The layouts then take the meanings from
the reading, and use `named_position` for the cells that name an item.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self, TypeAlias

import numpy as np

from rankwright.arrays import Array
from rankwright.readers.cells import UNRANKED, folded, word_of
from rankwright.readers.doubts import Advice
from rankwright.readers.tables.table import Column
from rankwright.readers.words import (
    BEST,
    CHOSEN,
    DRAW,
    DRAWN_GAME,
    GOOD_END,
    LOSER,
    NEGATION,
    NO,
    OPT_OUT,
    WINNER,
    WORST,
    YES,
    Words,
    slot_of,
    tokens,
)

# The meaning of each text in a column, such as "first" or "best". An empty meaning stands for no
# answer, and None for a text that is not understood.
Meanings: TypeAlias = dict[str, str | None]

MARK_SIGNS = {"best": 1, "worst": -1, "neither": 0}
OPT_OUT_MEANING = "opt-out"

_NO_PICK = UNRANKED | {"not observed", "none of these", "98", "99", "-99", "*"}
_POSITION_FILLERS = GOOD_END | Words(
    "option item model team player side response is much slightly clearly"
)
_DRAW_FILLERS = DRAW | Words("the a are is about bad good equally no one of them")
_DRAW_LETTERS = Words("x d t u e n 0")
_COMPARISON = re.compile(r"(?P<left>[^<>=~]+)(?P<sign>>+|<+|=+|~)(?P<right>[^<>=~]+)")
_COMPARISON_SIGNS = {">": "first", ">>": "first", "<": "second", "<<": "second", "=": "draw"}
_QUALIFIED = re.compile(r"^-|[<>=~+!?/]|-$")  # "A+" could mean anything
_FRACTION = re.compile(r"\d+\.\d+(?:e-?\d+)?")
# Qualtrics writes −99 beside an item that was shown but not marked.
_SYMBOLS = {"1": "best", "✓": "best", "✔": "best", "0": "neither", "-99": "neither", "-1": "worst"}
_ONLY_SHOWN = NO | Words("shown neither middle neutral loss lost lose loser")
_GAME_RESULTS = (
    (WINNER | Words("w"), "best"),
    (LOSER | Words("l lose"), "neither"),
    (DRAW | Words("d t"), "draw"),
)


def share_understood(meanings: Iterable[str | None]) -> float:
    """Return the share of the meanings that are known, not counting draws and missing answers."""
    picks = [meaning for meaning in meanings if meaning not in ("", "draw")]
    return sum(meaning is not None for meaning in picks) / max(1, len(picks))


# Cells that pick nothing


def is_no_pick(text: str) -> bool:
    """Return whether a cell in a column of picks is empty or is a code for no answer."""
    return word_of(text) in _NO_PICK


def draw_or_no_pick(text: str) -> str | None:
    """Return "" for no answer, "draw" for a text such as "about the same", and otherwise None."""
    if is_no_pick(text):
        return ""
    is_draw = DRAW.occur_in(text) and all(map(_DRAW_FILLERS.match, tokens(text)))
    return "draw" if is_draw or DRAW.match(text) else None


# Picks by name


def named_position(column: Column, slots: Sequence[Column]) -> Array:
    """Return, for each row, which of the `slots` holds the item that `column` names, or −1."""
    index = {folded(value): code for code, value in enumerate(column.values) if value}
    picked = column.mapped(lambda text: index.get(folded(text), -1), np.int32)
    positions = np.full(len(picked), -1, dtype=np.int16)
    for position, slot in enumerate(slots):
        shown = slot.mapped(lambda text: index.get(folded(text), -2), np.int32)
        positions[shown == picked] = position
    return positions


# Picks by position


def position_names(width: int) -> list[str]:
    """Return what a reading calls each position in a task of `width` items."""
    if width == 2:
        return ["first", "second"]
    return [f"option{number}" for number in range(1, width + 1)]


def position_number(meaning: str | None) -> int | None:
    """Return 2 for the meaning "second" or "option2", and None if the meaning is no position."""
    if match := re.fullmatch(r"option(\d{1,9})", meaning or ""):
        return int(match[1])
    return {"first": 1, "second": 2}.get(meaning or "")


def counting_from_zero(results: Mapping[str, Sequence[str]], width: int) -> list[Advice]:
    """Advise counting the positions from 0 if, counted from 1, the last would never be picked.

    `results` has the words for each position, in a column of picks that also holds a 0.
    """
    names = position_names(width)
    words = [list(results.get(name, ())) for name in names]
    if width < 3 or words != [*([str(number)] for number in range(1, width)), []]:
        return []
    from_zero = [f"{name}={number}" for number, name in enumerate(names)]
    return [Advice("If the positions count from 0", {"results": from_zero})]


@dataclass(frozen=True)
class PositionLabels:
    """This class holds what a cell may call each position in a task.

    Attributes:
        numbers: Each position's number. A letter stands for a number too, so B is 2.
        headers: The words in the header of each position's column, such as ("model", "b").
        initials: Each position's first letter, such as "h" for the column `home`.
        are_products: Whether the options are products. A product has no name that a position
            could be confused with, so any words may stand around the number, as in "Kettle B".
        opt_out_numbers: Among products, the numbers that mean "none of these".
    """

    numbers: Sequence[int]
    headers: Sequence[tuple[str, ...]] = ()
    initials: Sequence[str] = ()
    are_products: bool = False
    opt_out_numbers: Sequence[int] = ()

    @classmethod
    def from_headers(cls, headers: Sequence[str], are_numbered: bool, picks: Column) -> Self:
        """Return the labels given by the headers of the columns that list the items shown."""
        slots = [slot_of(header) for header in headers]
        stems = {slot and slot.stem for slot in slots}
        if not are_numbered and (None in slots or len(stems) > 1):
            slots = [None] * len(slots)
        numbers = [slot.position if slot else number for number, slot in enumerate(slots, 1)]
        initials = [slot.marker[0] if slot else "" for slot in slots]
        letters = {folded(text) for text in picks.values if len(text) == 1}
        if len(headers) == 2 and {"x", "y"} <= letters:
            initials = ["x", "y"]  # beside a Y, the X is a side and not a draw
        # H and A mean home and away, but in a column that also has a B, the A is the first side.
        other_letters = letters - {*initials, *_NO_PICK}
        if not all(map(_DRAW_LETTERS.match, other_letters)) or len(set(initials)) < len(initials):
            initials = []
        return cls(numbers, list(map(tokens, headers)), initials)

    def meaning_of(self, text: str) -> str | None:
        """Return the position that a cell picks, or else "draw", the opt-out, "" or None."""
        word = word_of(text)
        if self.are_products:
            if OPT_OUT.match(text) or self._number_in(word) in self.opt_out_numbers:
                return OPT_OUT_MEANING
            return self._position_in(word) or ("" if word == "0" or is_no_pick(word) else None)
        if len(self.numbers) > 2:
            return self._position_in(word) or draw_or_no_pick(text)
        if word in _COMPARISON_SIGNS:
            return _COMPARISON_SIGNS[word]
        if match := _COMPARISON.fullmatch(word):  # "A>B"
            left, right = (self._position_in(side.strip()) for side in match.group("left", "right"))
            winner = {">": left, "<": right}.get(match["sign"][0], "draw")
            return winner if {left, right} == {"first", "second"} else None
        is_draw = _DRAW_LETTERS.match(word)
        return self._position_in(word) or ("draw" if is_draw else draw_or_no_pick(text))

    def _position_in(self, word: str) -> str | None:
        names = position_names(len(self.numbers))
        if _QUALIFIED.search(word) and not self.are_products:
            return None
        if tokens(word) and tokens(word) in self.headers:
            return names[self.headers.index(tokens(word))]
        if word and word in self.initials:
            return names[self.initials.index(word)]
        number = self._number_in(word)
        return names[self.numbers.index(number)] if number in self.numbers else None

    def _number_in(self, word: str) -> int | None:
        """Return the number in "B", "Option 2" or "left wins", but not in "2-1" or "Hall B"."""
        slot = slot_of(word)
        if slot is None or word.startswith("-") or _FRACTION.fullmatch(word):
            return None
        in_headers = {
            token for header in self.headers for token in header if slot_of(token) is None
        }
        is_bare = all(token in in_headers or _POSITION_FILLERS.match(token) for token in slot.stem)
        return slot.position if is_bare or self.are_products else None


# Picks by a mark beside the item


def plain_mark_of(text: str) -> str | None:
    """Return the meaning of a mark that is a symbol, a yes or a no, such as "1", "✓" or "false"."""
    word = word_of(text)
    if word in _SYMBOLS:
        return _SYMBOLS[word]
    if YES.match(word):
        return "best"
    return "neither" if NO.match(word) else None


@lru_cache(maxsize=1_000)
def mark_of(text: str) -> str | None:
    """Return the meaning of a plain mark, or of one in words such as "Most important"."""
    word = word_of(text)
    if word in UNRANKED:
        return ""
    if plain := plain_mark_of(word):
        return plain
    if len(tokens(word)) > 5:
        return None
    if NEGATION.occur_in(word) and CHOSEN.occur_in(word):
        return "neither"
    for meaning, says_so in (
        ("worst", WORST.occur_in),
        ("neither", _ONLY_SHOWN.match),
        ("draw", DRAWN_GAME.match),
        ("best", CHOSEN.match),
    ):
        if says_so(word):
            return meaning
    return "best" if BEST.occur_in(word) else None


def game_result_of(text: str) -> str | None:
    """Return the mark for one side's result in a game: "best" for W, and "neither" for L.

    Use this only where the whole column holds such results. Elsewhere W may mean worst, L least,
    and T true.
    """
    marks = (mark for words, mark in _GAME_RESULTS if words.match(text))
    return next(marks, draw_or_no_pick(text))
