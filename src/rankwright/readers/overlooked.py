"""These checks refuse a file if a column without a role could change the result."""

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import listing
from rankwright.options import as_flags
from rankwright.readers.cleaning.respondents import people_of
from rankwright.readers.doubts import Advice
from rankwright.readers.entries import Entries, end_to_end
from rankwright.readers.guess.headers import families
from rankwright.readers.guess.option_columns import says_availability
from rankwright.readers.guess.proposal import Scene
from rankwright.readers.guess.row_groups import is_constant
from rankwright.readers.layouts.forms import TASK_LAYOUTS, roles_by_task
from rankwright.readers.layouts.tasks import VARYING
from rankwright.readers.picks import PositionLabels, mark_of, position_number
from rankwright.readers.reading import Reading
from rankwright.readers.tables.table import Column, Table
from rankwright.readers.tables.values import holds_dates
from rankwright.readers.words import (
    ANSWER,
    BUY,
    KEY,
    NO_ITEM,
    PROMPT,
    RESPONDENT,
    TASK,
    WEIGHT,
    tokens,
)

# A flag may mark availability if random picks would avoid its rows with less than this chance.
_UNLIKELY = 0.15
_BY_CHANCE = 1e-4


def refuse_unheeded_answers(table: Table, unused: list[Column], entries: Entries) -> None:
    """Refuse an order that an unused answer column contradicts. It may be the screen's order."""
    answers = [
        column
        for column in unused
        if len(tokens(column.header)) <= 2 and ANSWER.occur_in(column.header)
        if len(column.values) > 1 and not column.question
    ]
    if not answers or entries.entry_rows is not None or entries.table is not table:
        return
    top = _is_top(entries)
    for column in answers:
        rows = entries.rows[top]
        top_and_answer = pd.DataFrame({"item": entries.item[top], "answer": column.codes[rows]})
        top_and_answer = top_and_answer[column.filled()[rows]].drop_duplicates()
        if top_and_answer["item"].duplicated().any():
            advice = Advice("If it is another question", {"unused": [column.name]})
            raise table.error(
                f"'{column.name}' looks like an answer, but does not follow what would be read as "
                "the ranking, which may be only the order on the screen. If it is the answer, "
                "write there the item's name, and name the columns with --role.",
                advice=[advice],
            )


def refuse_unheeded_places(table: Table, unused: list[Column], entries: Entries) -> None:
    """Refuse an unused column that always numbers an option which the answer leaves tied.

    It must then be a further part of that answer, such as the second best or the worst.
    """
    if (
        entries.position is None
        or entries.entry_rows is not None
        or len(entries.first_rows) != len(table)
    ):
        return
    width = int(entries.position.max(initial=0)) + 1
    candidates = [column for column in unused if 2 < len(column.values) <= width]
    if not candidates:
        return
    ranks = pd.Series(entries.rank)
    is_tied = ranks.groupby([entries.ranking, entries.rank]).transform("size").to_numpy() > 1
    log_chance = len(table) * np.log(max(is_tied.mean(), 1e-9))
    labels = PositionLabels(range(1, width + 1), are_products=True)
    for column in candidates if log_chance < np.log(_BY_CHANCE) else ():
        numbers = column.mapped(lambda text: position_number(labels.meaning_of(text)) or 0)
        is_named = numbers[entries.rows] == entries.position + 1
        if is_named.sum() == len(table) and is_tied[is_named].all():
            raise table.error(
                f"'{column.name}' always names an option that was not picked, so it may be a "
                "further part of the answer. Name all the parts, with --role best=COLUMN or "
                "--role places=COLUMN,COLUMN, and --role worst=COLUMN. If it plays no part, pass "
                f"{as_flags({'unused': [column.name]})}."
            )


def refuse_unheeded_availability(
    scene: Scene, reading: Reading, unused: list[Column], entries: Entries
) -> None:
    """Refuse a file if an unused column may say which options were offered.

    Ignoring it would count an option that was not offered as a loser.
    """
    is_task = entries.kind in ("choices", "maxdiff", "pairs")
    spans_rows = entries.entry_rows is not None
    if not (is_task or spans_rows):
        return
    table = scene.table
    for column in unused:
        if says_availability(column):
            raise table.error(
                f"'{column.name}' seems to say which options were available, but it is unclear "
                "how. Give every option such a column, or its own row, or name them with --role "
                "available=COLUMN,COLUMN.",
                advice=[Advice("If it does not", {"unused": [column.name]})],
            )
    if not is_task or "available" in reading.roles:
        return
    for name, flags in _flags_by_entry(scene, reading, unused, entries).items():
        if _rules_out_picks(flags, entries):
            members = families(unused).get(name, []) if not spans_rows else []
            other = "varying" if VARYING + name in reading.roles else "unused"
            advice = [
                Advice("If it says which options were available", {"available": name}),
                Advice("If not", {other: [member.name for member in members] or [name]}),
            ]
            message = (
                f"no option is ever picked on one side of '{name}': "
                "all the picked options have the same value in it."
            )
            raise table.error(message, advice=advice)


def refuse_unheeded_would_buy(
    scene: Scene, reading: Reading, unused: list[Column], entries: Entries
) -> None:
    """Refuse a yes or no that may answer "would you buy it?", but is unused or an attribute."""
    if entries.kind != "choices" or entries.would_buy is not None:
        return
    is_declared = scene.options.varying or "attributes" in scene.options.roles
    top = _is_top(entries)
    people = people_of(entries, reading).of_ranking[entries.ranking]
    suspects = [column for column in unused if column in scene.would_buy]
    for column in unused:
        is_about_buying = BUY.occur_in(column.header) and len(tokens(column.header)) <= 3
        # One that never changes for a person, such as "bought before", describes the person.
        if (
            is_about_buying
            and column not in suspects
            and not is_constant(column.take(entries.rows), people)
        ):
            suspects.append(column)
    for column in filter(
        _is_flag, entries.varying if "task" in reading.roles and not is_declared else ()
    ):
        is_yes = column.mapped(lambda text: mark_of(text) == "best", bool)
        suspects += [column] if is_yes.sum() >= 20 and top[is_yes].all() else []
    if names := [
        column.name
        for column in suspects
        if len(column.values) <= 4 and "fixed" not in tokens(column.name)
    ]:
        raise scene.table.error(
            f"{listing(names)} may say whether people would buy their pick. If not, pass "
            f"{as_flags({'unused': names})}, or name all the attributes with --varying.",
            advice=[Advice("If it does", {"roles": {"would_buy": names}})]
            * (len(names) == len(roles_by_task(reading))),
        )


def refuse_unheeded_key(
    table: Table, reading: Reading, unused: list[Column], entries: Entries
) -> None:
    """Refuse tasks that name no respondent, if an unused column stays the same over several.

    Taking each task for another person would make the standard errors too small.
    """
    is_tasks = entries.kind in TASK_LAYOUTS or reading.layout == "products"
    has_key = reading.roles.keys() & {"respondent", "ranking"}
    if has_key or not is_tasks or entries.table is not table or entries.weights is not None:
        return
    candidates = [column for column in unused if _may_be_people(column, entries)]
    if candidates:
        name = max(candidates, key=lambda column: len(column.values)).name
        raise table.error(
            f"no column surely names the respondents, but '{name}' stays the same over several "
            f"tasks. If it names no person, pass {as_flags({'unused': [name]})}.",
            advice=[Advice("If it names the respondent", {"id": name})],
        )


def _may_be_people(column: Column, entries: Entries) -> bool:
    """Return whether five or more values each have one run of tasks, or equally many tasks."""
    header = column.header
    is_key = (KEY | RESPONDENT).occur_in(header) or header.casefold().endswith("id")
    is_other = not is_key and (entries.kind == "pairs" or NO_ITEM.occur_in(header))
    of_task = column.codes[entries.first_rows]
    counts = np.bincount(of_task)
    if is_other or not 5 <= len(counts) <= len(of_task) / 2 or (TASK | PROMPT).occur_in(header):
        return False
    is_in_runs = np.count_nonzero(np.diff(of_task)) < len(counts)
    is_even = np.mean(counts == np.median(counts)) >= 0.8 and (is_key or len(counts) > counts[0])
    is_one_per_task = np.array_equal(column.codes[entries.rows], of_task[entries.ranking])
    return bool(is_one_per_task and (is_in_runs or is_even) and not holds_dates(column))


def refuse_unlisted(table: Table, unused: list[Column], reading: Reading) -> None:
    """Refuse a column that a saved reading lacks, if it may be another item, task or weight."""
    used = [table.named(name) for name in reading.columns if table.called(name)]
    questions = {(column.question, column.code) for column in used if column.question}
    stems = {_stem(column) for column in used if _stem(column) != tokens(column.header)}
    has_loose_numbers = bool(reading.roles.keys() & {"items", "judges"}) and not questions
    for column in unused:
        is_telling = (ANSWER | WEIGHT).match(column.header) or says_availability(column)
        is_alike = (column.question, column.code) in questions or _stem(column) in stems
        if not column.is_empty and (
            is_telling or is_alike or (has_loose_numbers and column.is_numeric)
        ):
            raise table.error(
                f"the reading does not know the column '{column.name}', which may belong to the "
                "answer. Give it a role there.",
                advice=[Advice("If it plays no part", {"unused": [column.name]})],
            )


def _stem(column: Column) -> tuple[str, ...]:
    return tuple(word for word in tokens(column.header) if not word.isdecimal())


def _is_flag(column: Column) -> bool:
    return len(column.values) <= 3 and None not in map(mark_of, column.values)


def _is_top(entries: Entries) -> Array:
    """Return a mask of the entries that are alone at the top of their ranking."""
    best = np.full(len(entries.first_rows), np.inf)
    np.fmin.at(best, entries.ranking, entries.rank)
    top = entries.rank == best[entries.ranking]
    return np.asarray(top & (np.bincount(entries.ranking, top)[entries.ranking] == 1))


def _flags_by_entry(
    scene: Scene, reading: Reading, unused: list[Column], entries: Entries
) -> dict[str, Column]:
    if entries.entry_rows is not None:
        flags = [column for column in unused if len(column.values) == 2 and _is_flag(column)]
        return {column.name: column.take(entries.rows) for column in flags}
    candidates = (
        {} if scene.options.varying else {varying.name: varying for varying in entries.varying}
    )
    width = len(reading.roles.get("shown", "ab"))
    is_regular = len(entries.item) == width * len(scene.table) == width * len(entries.first_rows)
    for stem, family in families(unused).items():
        if is_regular and len(family) == width and all(map(_is_flag, family)):
            by_row = np.arange(len(entries.item)).reshape(width, -1).T.ravel()
            candidates[stem] = end_to_end(family).take(by_row)
    return {
        name: column
        for name, column in candidates.items()
        if len(column.values) == 2 and _is_flag(column)
    }


def _rules_out_picks(flags: Column, entries: Entries) -> bool:
    """Return whether all picks have one value of the flag, and that is unlikely to be chance."""
    top = _is_top(entries)
    side = np.unique(flags.codes[top])
    if len(side) != 1:
        return False
    ruled_out = flags.codes != side[0]
    # A dummy for an item that nobody likes, or a copy of the answer, does not show availability.
    is_copy = np.array_equal(~ruled_out, top)
    is_dummy = not np.isin(entries.item[ruled_out], entries.item[~ruled_out]).any()
    picked = entries.ranking[top]
    shares = np.bincount(entries.ranking, ~ruled_out)[picked] / np.bincount(entries.ranking)[picked]
    return bool(np.log(shares).sum() < np.log(_UNLIKELY) and not is_copy and not is_dummy)
