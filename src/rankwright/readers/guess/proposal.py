"""This module defines a proposer's input, a `Scene`, and its output, a `Proposal`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, Self

from rankwright.options import ReadOptions
from rankwright.readers.cells import word_of
from rankwright.readers.doubts import Advice
from rankwright.readers.layouts.forms import form_of, roles_by_task
from rankwright.readers.reading import LITERAL_ROLES, Reading, Roles, stated_results
from rankwright.readers.tables import qualtrics
from rankwright.readers.tables.design import ADDED
from rankwright.readers.tables.table import Column, Table
from rankwright.readers.words import ANSWER, CHOSEN, RESPONDENT, Words, asks_would_buy, tokens

_DISPLAY_ORDER = re.compile(
    r"(?i)(?P<code>.+?)[_ ]DO(?:[_ ].+)?|DO[-._](?:Q|BL|BR)[-._](?P<legacy_code>.+)"
)
_WHICH = Words("which welche welchen welches lequel laquelle cuál")
_PICK = ANSWER | CHOSEN | _WHICH | Words("random choose")
_BESIDE_THE_ANSWER = (
    *("prompt", "would_buy", "label", "available", "position", "opt_out", "version", "drawn"),
    *("attributes", "varying", "levels", "against_local", "display_order"),
)
_OF_OTHER_COLUMNS = ("accepted", "rejected", "some", "available", "unavailable", "inapplicable")


class ProposalStrength(IntEnum):
    """This says how strong the evidence for a proposal is.

    From the weakest to the strongest:
        LAST_RESORT: Nothing points to it, but the table could be read this way.
        HINTED: Something points to it.
        FITS: The cells support it.
        NAMED: The headers say what the columns are, and the cells agree.
        DESCRIBED: The columns describe products, and none of them lists items.
    """

    LAST_RESORT = 0
    HINTED = 1
    FITS = 2
    NAMED = 3
    DESCRIBED = 4


@dataclass(frozen=True)
class Proposal:
    """This is one reading that the table may have.

    Attributes:
        reading: The reading, still without weights or codes for no answer.
        strength: How strong the evidence for it is.
        names: The names by which `--question` can choose it, with its title first.
        explains: Columns that have no role but belong to it, so weaker proposals cannot use them.
        doubt: Why it cannot be used without asking the user, if so.
        advice: The options that would settle the doubt.
        needs_roles: Whether the data bear out too little to advise, so the roles are asked for.
        notes: Sentences for the account.
        headers_say_ranks: Whether the headers speak of ranks, so it is not the screen's order.
    """

    reading: Reading
    strength: ProposalStrength
    names: Sequence[str]
    explains: Sequence[Column] = ()
    doubt: str = ""
    advice: Sequence[Advice] = ()
    needs_roles: bool = False
    notes: Sequence[str] = ()
    headers_say_ranks: bool = False

    def doubting(self, doubt: str, *advice: Advice) -> Self:
        return replace(self, doubt=doubt, advice=advice)

    def asking_roles(self, doubt: str) -> Self:
        return replace(self, doubt=doubt, advice=(), needs_roles=True)

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=[*self.notes, *notes])

    @cached_property
    def claim(self) -> set[str]:
        """Return the columns that it accounts for, except the respondent, which questions share."""
        used = self.reading.with_roles({"respondent": []}).columns
        return {*used, *(column.name for column in self.explains)}

    @property
    def spelled_out(self) -> dict[str, Any]:
        """Return the `--layout` and `--columns` that select this proposal."""
        needs = form_of(self.reading).needs.replace("|", " ").split()
        columns = [
            name
            for task in roles_by_task(self.reading)
            for role in needs
            if role not in LITERAL_ROLES
            for name in task.get(role, ())
        ]
        return {"layout": self.reading.layout, "columns": columns}


@dataclass(frozen=True)
class Scene:
    """This is what every proposer looks at: a table, and the user's options for it."""

    table: Table
    options: ReadOptions

    @cached_property
    def free(self) -> list[Column]:
        """Return the columns that may hold rankings, because no option gives them another role."""
        options = self.options
        if options.columns:
            return list(map(self.table.named, options.columns))
        names = [options.id, options.weight, options.available, options.opt_out, *options.anchor]
        names += [*options.covariates, *options.varying, *options.unused]
        names += Reading(
            "",
            {
                role: own
                for role, own in options.roles.items()
                if role.split(" ")[0] in _BESIDE_THE_ANSWER
            },
        ).columns
        taken = {column for name in names if name for column in self.table.called(name)}
        taken.update(column for name in options.anchor for column in self.starting_with(name))
        taken.update(column for columns in self.display_orders.values() for column in columns)
        taken.update(column for column in self.table.columns if column.name.startswith(ADDED))
        taken.update(self.would_buy)
        return [column for column in self.table.columns if column not in taken]

    @cached_property
    def would_buy(self) -> list[Column]:
        """Return the columns that ask "would you buy it?" after the pick in another column."""
        options = self.options
        named = {*options.unused, *options.varying, *options.covariates, *options.columns}
        named.update(Reading("", options.roles).columns)
        asking = [
            column
            for column in self.table.columns
            if len(column.values) <= 4 and not column.is_empty and column.name not in named
            if asks_would_buy(column.label) and not _WHICH.occur_in(column.label)
        ]
        few_valued = [column for column in self.table.columns if len(column.values) <= 40]
        others = (column.label for column in few_valued if column not in asking)
        return asking if asking and any(map(_PICK.occur_in, others)) else []

    @property
    def varying(self) -> list[str]:
        """Return the columns that `--varying` and `--price` name."""
        names = {tokens(name): name for name in (self.options.price, *self.options.varying) if name}
        return [*self.options.varying, *(set(names.values()) - set(self.options.varying))]

    @cached_property
    def display_orders(self) -> dict[str, list[Column]]:
        """Return Qualtrics' display-order columns, by the code of their question."""
        orders: dict[str, list[Column]] = {}
        for column in self.table.columns if qualtrics.is_export(self.table) else []:
            if match := _DISPLAY_ORDER.fullmatch(column.name):
                code = match["code"] or match["legacy_code"]
                orders.setdefault(code.casefold(), []).append(column)
        return orders

    @cached_property
    def stated(self) -> dict[str, str]:
        """Return the meanings that the user gave to the answer's words. "" is no answer."""
        meanings = {"": self.options.missing, **stated_results(self.options)}
        meanings = {key: words for key, words in meanings.items() if key not in _OF_OTHER_COLUMNS}
        if self.options.missing == ("none",):
            del meanings[""]
        return {word_of(word): meaning for meaning, words in meanings.items() for word in words}

    def starting_with(self, text: str) -> list[Column]:
        """Return the columns whose names start with the words of `text`."""
        words = tokens(text)
        return [
            column for column in self.table.columns if tokens(column.name)[: len(words)] == words
        ]

    def respondent(self, other_than: Sequence[Column]) -> Column | None:
        """Return the column that `--id` names, or else one with a usual name for respondents."""
        if self.options.id:
            return self.table.named(self.options.id)
        unused = [column for name in self.options.unused for column in self.table.called(name)]
        return self.table.find(RESPONDENT, [*other_than, *unused])


def roles(**columns: Column | Sequence[Column] | None) -> dict[str, Sequence[str]]:
    """Return roles as a reading stores them, leaving out those that have no column."""
    lists = {
        role: [given] if isinstance(given, Column) else given for role, given in columns.items()
    }
    return {role: [column.name for column in given] for role, given in lists.items() if given}


def pooled(*results: Roles) -> dict[str, Sequence[str]]:
    """Merge the words of several columns, by meaning."""
    meanings = dict.fromkeys(meaning for words in results for meaning in words)
    return {
        meaning: list(dict.fromkeys(word for words in results for word in words.get(meaning, ())))
        for meaning in meanings
    }


def with_words(reading: Reading, *words: Roles) -> Reading:
    """Return the reading with more words. Those under the meaning "" mean no answer."""
    results = pooled(reading.results, {"": reading.missing}, *words)
    missing = [word for word in results.pop("") if word]
    return replace(reading, results=results, missing=missing)


def words_by_meaning(meanings: dict[str, str | None]) -> dict[str, Sequence[str]]:
    """Turn each word's meaning into each meaning's words, leaving out words that have none."""
    return pooled(*({meaning: [word]} for word, meaning in meanings.items() if meaning is not None))
