"""This module recognises Qualtrics' MaxDiff export: a column of marks per task and item."""

import re
from dataclasses import dataclass, replace

import numpy as np

from rankwright.readers.cells import folded
from rankwright.readers.doubts import Advice
from rankwright.readers.guess.pick_columns import PickMeanings, marks_in
from rankwright.readers.guess.proposal import Proposal, ProposalStrength, Scene, roles, with_words
from rankwright.readers.picks import MARK_SIGNS, mark_of
from rankwright.readers.reading import Reading, Roles
from rankwright.readers.tables.table import Column
from rankwright.readers.words import BEST, NO_ITEM, WORST

LAYOUT = "maxdiff"
# This is how a Qualtrics header shows an item whose text is piped in from a field.
_PIPED = re.compile(r"(?i)\[Field-(?P<field>.+)\]|\$\{e://Field/(?P<raw>.+)\}")


@dataclass(frozen=True)
class _MaxDiffGrid:
    """This holds the columns of one MaxDiff task, with the meanings of their marks."""

    columns: list[Column]
    marks: PickMeanings
    roles: Roles

    @property
    def text(self) -> str:
        return self.columns[0].question

    @property
    def items(self) -> set[str]:
        return set(self.roles.get("names", ["piped"]))

    @property
    def says_what_was_shown(self) -> bool:
        return "neither" in self.marks.words or bool(self.roles.keys() & {"display_order", "shown"})

    @property
    def in_numbers(self) -> bool:
        """Return whether the marks are numbers, which could also be the places of a top two."""
        words = self.marks.words
        return all(mark.isdecimal() for mark in (*words["best"], *words["worst"]))


def propose(scene: Scene) -> list[Proposal]:
    """Propose a reading for each series of tasks whose columns mark the best and the worst."""
    groups = [scene.free] if scene.options.columns else _groups(scene.free)
    tasks = [task for columns in groups if (task := _task(scene, columns))]
    return [
        _proposal(scene, series)
        for series in _series(tasks)
        if scene.options.layout or not series[0].in_numbers or _is_no_top_two(series)
    ]


def _groups(columns: list[Column]) -> list[list[Column]]:
    """Return each question's columns. If the header names no questions, Q5_1 goes with Q5_2."""
    groups: dict[tuple[str, str], list[Column]] = {}
    for column in columns:
        if column.question:
            groups.setdefault((column.question, column.code), []).append(column)
        elif _holds_known_marks(column):
            code = re.fullmatch(r"(?i)(?P<question>q\d+)_\d+", column.name)
            groups.setdefault(("", code["question"] if code else ""), []).append(column)
    return [
        members if question else _without_flags(members)
        for (question, _), members in groups.items()
    ]


def _holds_known_marks(column: Column) -> bool:
    if len(column.values) > 4 or column.is_empty or NO_ITEM.match(column.header):
        return False
    return all(mark_of(text) is not None for text in column.values)


def _without_flags(columns: list[Column]) -> list[Column]:
    """Leave out covariates of 0 and 1, which look like marks.

    Such a column is never the worst, and is the best only in rows that have another best.
    """
    signs = np.column_stack(
        [
            column.sampled.mapped(lambda text: MARK_SIGNS.get(mark_of(text) or ""))
            for column in columns
        ]
    )
    is_best = signs == 1
    # Where one is always best and another always worst, the marks are not answers.
    if len(signs) > 2 and is_best.all(axis=0).any() and (signs == -1).all(axis=0).any():
        return []
    # An item is left empty where it was not shown.
    may_be_flag = is_best.any(axis=0) & np.all(signs >= 0, axis=0)
    kept = np.ones(len(columns), dtype=bool)
    for index in sorted(np.flatnonzero(may_be_flag), key=lambda index: -is_best[:, index].sum()):
        n_best = is_best[is_best[:, index]][:, kept].sum(axis=1)
        kept[index] = np.mean(n_best > 1) < 0.9
    return [columns[index] for index in np.flatnonzero(kept)]


def _task(scene: Scene, columns: list[Column]) -> _MaxDiffGrid | None:
    marks = marks_in(columns, scene) if len(columns) > 2 else None
    if marks is None or "worst" not in marks.words:
        return None
    signs = np.column_stack([marks.signs_in(column.sampled) for column in columns])
    n_best = np.sum(signs == 1, axis=1)
    n_worst = np.sum(signs == -1, axis=1)
    if np.sum((n_best == 1) & (n_worst == 1)) < 0.7 * max(1, np.sum(n_best + n_worst > 0)):
        return None
    neutral = marks.words.get("neither", ())
    if any(text.isdecimal() and text != "0" for text in neutral) and not scene.options.layout:
        return None  # three numbers are ranks
    code = columns[0].code or columns[0].name.rpartition("_")[0]
    given = roles(marks=columns, display_order=scene.display_orders.get(code.casefold()))
    piped = [_PIPED.fullmatch(column.label) for column in columns]
    if all(piped):
        fields = [match["field"] or match["raw"] for match in filter(None, piped)]
        return _MaxDiffGrid(columns, marks, {"shown": fields, **roles(marks=columns)})
    # Headers that are only codes, Q5_1 and Q6_1, number the same item.
    names = [re.sub(r"(?i)^q\d+_(?=\d+$)", "", column.label) for column in columns]
    return _MaxDiffGrid(columns, marks, {"names": names, **given})


def _series(tasks: list[_MaxDiffGrid]) -> list[list[_MaxDiffGrid]]:
    """Group the tasks that ask the same question, or that draw their items from one pool."""
    by_text: dict[str, list[_MaxDiffGrid]] = {}
    for task in tasks:
        by_text.setdefault(re.sub(r"\d", "", folded(task.text)), []).append(task)
    series = [alike for alike in by_text.values() if len(alike) > 1]
    lone = [alike[0] for alike in by_text.values() if len(alike) == 1]
    pooled = [task for task in lone if any(_share_a_pool(task, other) for other in lone)]
    series += [[task] for task in lone if task not in pooled]
    return [*series, pooled] if pooled else series


def _share_a_pool(task: _MaxDiffGrid, other: _MaxDiffGrid) -> bool:
    differ = task.items != other.items or bool(task.roles.keys() & {"display_order", "shown"})
    return task is not other and differ and bool(task.items & other.items)


def _is_no_top_two(series: list[_MaxDiffGrid]) -> bool:
    text = series[0].text
    return len(series) > 1 or (BEST.occur_in(text) and WORST.occur_in(text))


def _proposal(scene: Scene, series: list[_MaxDiffGrid]) -> Proposal:
    first = series[0]
    reading = Reading(LAYOUT, tasks=[task.roles for task in series])
    reading = with_words(reading, *(task.marks.words for task in series))
    names = [first.text or "the columns of marks", *(task.columns[0].code for task in series)]
    # If the marks belong to no named question, the other loose columns describe the task.
    loose_columns = [] if first.text else [column for column in scene.free if not column.question]
    proposal = Proposal(reading, ProposalStrength.NAMED, names, loose_columns)
    if doubted := next((task.marks for task in series if task.marks.doubt), None):
        top_two = Advice("If the numbers are the places of a top two", {"layout": "item-columns"})
        advice = [*doubted.advice, top_two] if first.in_numbers else doubted.advice
        proposal = proposal.doubting(
            f"'{names[0]}' looks like MaxDiff, but {doubted.doubt}", *advice
        )
        is_likely = (
            first.in_numbers or _is_no_top_two(series) or not first.marks.words.get("neither")
        )
        return proposal if is_likely else replace(proposal, strength=ProposalStrength.HINTED)
    if all(task.says_what_was_shown for task in series):
        return proposal
    lists_all = len(series) > 1 and all(task.items == first.items for task in series)
    if (lists_all or (not first.text and len(first.columns) > 6)) and not scene.options.layout:
        return proposal.doubting(
            f"'{names[0]}' is MaxDiff, but the file does not say which items each task showed. "
            "Export it with the viewing order, or put a 0 for each other item shown.",
            Advice("If every task showed every item", {"layout": LAYOUT}),
        )
    return proposal.noting(
        "Each task is taken to have shown all the items that it has columns for."
    )
