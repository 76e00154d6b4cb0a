"""A `View` lets a parser look up a table's columns by role, and its cells by meaning."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import listing
from rankwright.readers.cells import NO_ITEM_HERE, word_of
from rankwright.readers.doubts import BLANK_WORD, Advice, Doubt
from rankwright.readers.entries import Vocabulary, vocabulary_of
from rankwright.readers.picks import counting_from_zero, position_names, position_number
from rankwright.readers.reading import ABSENT, Reading, Roles
from rankwright.readers.tables.table import Column, Table

_MOST_ADVISED = 3


@dataclass(frozen=True)
class View:
    """This pairs a table with a reading. `roles` are the reading's, plus those of one task."""

    table: Table
    reading: Reading
    roles: Roles

    def __contains__(self, role: str) -> bool:
        return role in self.roles

    def columns(self, *roles: str) -> list[Column]:
        names = (name for role in roles for name in self.roles.get(role, ()))
        return [self.table.named(name) for name in names if name != ABSENT]

    def column(self, role: str) -> Column:
        first, *others = self.columns(role)
        if others:
            raise self.table.error(f"the role '{role}' takes one column, not {len(others) + 1}.")
        return first

    def joined(self, role: str) -> Column:
        return joined_column(self.columns(role))

    def one_each(self, role: str, count: int) -> Sequence[str]:
        """Return the entries of a role, checking that it has one for each of `count` items."""
        if len(self.roles[role]) != count:
            raise self.table.error(f"the role '{role}' needs {count} entries, one for each item.")
        return self.roles[role]

    @property
    def missing(self) -> set[str]:
        return {"", *map(word_of, self.reading.missing)}

    def knows_blanks(self, meaning: str) -> bool:
        """Return whether an empty cell surely is no answer, as `meaning` has words of its own."""
        return meaning in self.reading.results or "" in self.reading.missing

    def declines(self, column: Column) -> Array:
        """Return the rows in which a column of picks says "none of these"."""
        word = word_of(self.reading.opt_out or "")
        return column.mapped(lambda text: bool(text) and word_of(text) == word, bool)

    def meanings(
        self, column: Column, values: Mapping[str, float], settled: Array | None = None
    ) -> Array:
        """Return the number that `values` gives to each cell's meaning, and NaN for no answer.

        A word with none of these meanings is refused, except in the rows marked as `settled`.
        """
        by_word = dict.fromkeys([*self.missing, word_of(self.reading.opt_out or "")], np.nan)
        for meaning, value in values.items():
            by_word |= dict.fromkeys(map(word_of, self.reading.results.get(meaning, ())), value)
        unknown = column.mapped(lambda text: word_of(text) not in by_word, bool)
        if settled is not None:
            unknown &= ~settled
        if unknown.any():
            is_by_name = settled is not None and settled.any()
            raise self._unknown_words(column, unknown, ["draw"] if is_by_name else list(values))
        return column.mapped(lambda text: by_word.get(word_of(text), np.nan), np.float32)

    def is_available(self, column: Column) -> Array:
        """Return the rows in which the option was offered.

        An empty cell means unavailable, unless the reading has words only for that meaning, as when
        an "x" marks the absent options.
        """
        offered = self.meanings(column, {"available": 1, "unavailable": 0})
        return np.asarray(offered == 1 if "available" in self.reading.results else offered != 0)

    def items_in(self, columns: Sequence[Column]) -> Vocabulary:
        """Return the items that the cells name. A word such as NA must be declared to be one."""
        names, codes = vocabulary_of(self.table, columns)
        missing = self.missing
        declared = {word_of(word) for words in self.reading.results.values() for word in words}
        for code, name in enumerate(names):
            if word_of(name) in NO_ITEM_HERE - missing - declared:
                advice = [
                    Advice("If it means no answer", {"missing": [name]}),
                    Advice("If it is an item", {"results": [f"item={name}"]}),
                ]
                row = (codes == code).any(axis=1).argmax()
                raise self.table.error(f"it is unclear whether '{name}' is an item.", row, advice)
        is_item = np.array([word_of(name) not in missing for name in names], dtype=bool)
        if is_item.all():
            return Vocabulary(names, codes)
        renumbered = np.append(np.where(is_item, np.cumsum(is_item) - 1, -1), -1).astype(np.int32)
        return Vocabulary([names[code] for code in np.flatnonzero(is_item)], renumbered[codes])

    def _unknown_words(self, column: Column, unknown: Array, meanings: list[str]) -> Doubt:
        words = list(column.values[pd.unique(column.codes[unknown])])
        results = self.reading.results
        # Options that the reading names are easier to tell by name than by position.
        names = () if self.reading.layout == "products" else self.roles.get("names", ())
        called = dict(zip(position_names(len(names)), names, strict=True))
        known = [
            f"{listing(results[meaning], 3)} as {called.get(meaning, meaning)}"
            for meaning in meanings
            if meaning in results
        ]
        offered = [called.get(meaning, meaning) for meaning in meanings]
        message = (
            f"{listing(words)} in column '{column.name}' "
            f"{'have' if len(words) > 1 else 'has'} no known meaning"
            f"{', beside ' + ' and '.join(known) if known else ''}. Correct any typing error, or "
            f"give each word a meaning ({listing(offered)}) with --results MEANING=WORD."
        )
        free = [called.get(meaning, meaning) for meaning in meanings if meaning not in results]
        free = [
            meaning for meaning in free if meaning != "draw" or self.reading.layout != "choices"
        ]
        width = sum(position_number(meaning) is not None for meaning in meanings)
        advice = counting_from_zero(results, width) if words == ["0"] else []
        advice = advice or list(_ways_to_declare(words, free))
        if 2 * unknown.sum() < column.filled().sum() and len(words) <= _MOST_ADVISED:
            advice += self._ways_to_dismiss(words, column)
        return self.table.error(message, unknown.argmax(), advice)

    def _ways_to_dismiss(self, words: list[str], column: Column) -> Iterator[Advice]:
        """Advise on words that are too rare to be the usual answer."""
        is_choice = self.reading.layout in ("choices", "products")
        if is_choice and len(words) == 1 and column.name in self.roles.get("chosen", ()):
            yield Advice('If that is "none of these"', {"opt_out": words[0]})
        is_why = is_choice and column.filled().all() and not self.reading.no_pick
        yield Advice(
            "If that is no answer", {"missing": words} | ({"no_pick": "skipped"} if is_why else {})
        )


def _ways_to_declare(words: list[str], meanings: list[str]) -> Iterator[Advice]:
    """Advise each way to give two words their meanings, or else a command to fill in."""
    if len(words) <= min(2, len(meanings)) and len(meanings) <= _MOST_ADVISED:
        for order in permutations(meanings[: len(words)]):
            pairs = list(zip(order, words, strict=True))
            condition = " and ".join(f"'{word}' means {meaning}" for meaning, word in pairs)
            yield Advice(f"If {condition}", {"results": list(map("=".join, pairs))})
    elif len(meanings) > 1:
        blanks = [f"{meaning}={BLANK_WORD}" for meaning in meanings]
        yield Advice(f"With each {BLANK_WORD} filled in", {"results": blanks})


def joined_column(columns: Sequence[Column]) -> Column:
    """Join columns that name one item together, such as a model and its version."""
    whole, *parts = columns
    for part in parts:
        codes, pairs = pd.factorize(whole.codes.astype(np.int64) * len(part.values) + part.codes)
        starts, ends = np.divmod(pairs, len(part.values))
        texts = np.array(list(map(str.strip, whole.values[starts] + " " + part.values[ends])))
        whole = replace(whole, codes=codes, values=texts.astype(object), series=None)
    return whole
