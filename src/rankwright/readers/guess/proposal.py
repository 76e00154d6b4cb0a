"""What a proposer sees, and what it hands back."""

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
from rankwright.readers.words import RESPONDENT, tokens

_DISPLAY_ORDER = re.compile(
    r"(?i)(?P<code>.+?)[_ ]DO(?:[_ ].+)?|DO[-._](?:Q|BL|BR)[-._](?P<legacy_code>.+)"
)


class ProposalStrength(IntEnum):
    """How much speaks for a proposal.

    `DESCRIBED`: columns describe products, and none of them is a list of items.
    `NAMED`: its headers say what it is, and the cells agree. `FITS`: the cells bear it out.
    `HINTED`: something points to it. `LAST_RESORT`: nothing does, but it could be read.
    """

    LAST_RESORT = 0
    HINTED = 1
    FITS = 2
    NAMED = 3
    DESCRIBED = 4


@dataclass(frozen=True)
class Proposal:
    """A reading that the table may have.

    Attributes:
        names: What `--question` may call it, its title first.
        explains: Columns without a role that are part of it even so.
        is_vouched_for: Whether its headers speak of ranks, so that it is no order on the screen.
        doubt: Why it cannot be used as it is; the `advice` would settle that.
    """

    reading: Reading
    strength: ProposalStrength
    names: Sequence[str]
    explains: Sequence[Column] = ()
    doubt: str = ""
    advice: Sequence[Advice] = ()
    notes: Sequence[str] = ()
    is_vouched_for: bool = False

    def doubting(self, doubt: str, *advice: Advice) -> Self:
        return replace(self, doubt=doubt, advice=advice)

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=[*self.notes, *notes])

    @cached_property
    def claim(self) -> set[str]:
        """The columns that it accounts for. Several questions may share their respondents."""
        own = self.reading.with_roles({"respondent": []}).columns
        return {*own, *(column.name for column in self.explains)}

    @property
    def spelled_out(self) -> dict[str, Any]:
        """The `--layout` and `--columns` that ask for it."""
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
    """A table, and what the user says of it."""

    table: Table
    options: ReadOptions

    @cached_property
    def free(self) -> list[Column]:
        """The columns that may hold rankings."""
        options = self.options
        if options.columns:
            return list(map(self.table.named, options.columns))
        names = [options.id, options.weight, options.available, options.opt_out, *options.anchor]
        names += [*options.covariates, *options.varying, *options.unused]
        taken = {column for name in names if name for column in self.table.called(name)}
        taken.update(own for name in options.anchor for own in self.starting_with(name))
        taken.update(column for own in self.display_orders.values() for column in own)
        taken.update(column for column in self.table.columns if column.name.startswith(ADDED))
        return [column for column in self.table.columns if column not in taken]

    @property
    def varying(self) -> list[str]:
        """The columns that are said to describe each option."""
        names = {tokens(name): name for name in (self.options.price, *self.options.varying) if name}
        return [*self.options.varying, *(set(names.values()) - set(self.options.varying))]

    @cached_property
    def display_orders(self) -> dict[str, list[Column]]:
        """Qualtrics' columns on the order on the screen, by the code of their question."""
        orders: dict[str, list[Column]] = {}
        for column in self.table.columns if qualtrics.is_export(self.table) else []:
            if match := _DISPLAY_ORDER.fullmatch(column.name):
                code = match["code"] or match["legacy_code"]
                orders.setdefault(code.casefold(), []).append(column)
        return orders

    @cached_property
    def stated(self) -> dict[str, str]:
        """The meaning that the user gives to each of some words; "" is no answer."""
        meanings = {"": self.options.missing, **stated_results(self.options)}
        if self.options.missing == ("none",):
            del meanings[""]
        return {word_of(word): meaning for meaning, words in meanings.items() for word in words}

    def starting_with(self, text: str) -> list[Column]:
        """The columns of a question, by the first words of their names."""
        words = tokens(text)
        return [own for own in self.table.columns if tokens(own.name)[: len(words)] == words]

    def respondent(self, other_than: Sequence[Column]) -> Column | None:
        """The column that the user names, or else one with a usual name."""
        if self.options.id:
            return self.table.named(self.options.id)
        unused = [column for name in self.options.unused for column in self.table.called(name)]
        return self.table.find(RESPONDENT, [*other_than, *unused])


def roles(**columns: Column | Sequence[Column] | None) -> dict[str, Sequence[str]]:
    """Roles as a reading has them, without those that no column fills."""
    lists = {role: [own] if isinstance(own, Column) else own for role, own in columns.items()}
    return {role: [column.name for column in own] for role, own in lists.items() if own}


def pooled(*results: Roles) -> dict[str, Sequence[str]]:
    """The words of several columns, by meaning."""
    meanings = dict.fromkeys(meaning for own in results for meaning in own)
    return {
        meaning: list(dict.fromkeys(word for own in results for word in own.get(meaning, ())))
        for meaning in meanings
    }


def with_words(reading: Reading, *words: Roles) -> Reading:
    """With further words. Those under "" mean no answer."""
    results = pooled(reading.results, {"": reading.missing}, *words)
    missing = [word for word in results.pop("") if word]
    return replace(reading, results=results, missing=missing)


def words_by_meaning(meanings: dict[str, str | None]) -> dict[str, Sequence[str]]:
    return pooled(*({meaning: [word]} for word, meaning in meanings.items() if meaning is not None))
