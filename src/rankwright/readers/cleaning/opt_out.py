"""This module finds the opt-out, which is the option or answer that means "none of these"."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import listing
from rankwright.readers.cells import is_missing, word_of
from rankwright.readers.doubts import Advice
from rankwright.readers.entries import DECLINED, NO_PICK, Entries, blanked, option_name
from rankwright.readers.layouts.attributes import BASE_LEVEL, INAPPLICABLE
from rankwright.readers.picks import counting_from_zero
from rankwright.readers.reading import Reading
from rankwright.readers.tables.values import holds_numbers
from rankwright.readers.words import OPT_OUT, YES

NONE = "none"
# Up to this share of tasks may lack a pick before the user is asked what that means.
_FEW_UNPICKED = 0.02


def with_opt_out(entries: Entries, reading: Reading) -> Entries:
    """Return the entries with the opt-out as one item, whose varying columns are blank."""
    if entries.would_buy is not None:
        return _after_forced_pick(entries, entries.would_buy, reading)
    declared = reading.opt_out or next(iter(reading.roles.get("opt_out", ())), None)
    if not (
        declared or reading.no_pick or entries.kind == "choices" or reading.layout == "products"
    ):
        return entries
    nowhere = np.zeros(len(entries.first_rows), dtype=bool)
    was_offered = np.bincount(entries.ranking, minlength=len(nowhere)) > 1
    unpicked = entries.faults.get(NO_PICK, nowhere) & was_offered
    declined = unpicked if reading.no_pick == "none" else entries.faults.get(DECLINED, nowhere)
    is_out = _declared_opt_outs(entries, reading)
    if declared and not (is_out.any() or declined.any()):
        raise entries.table.error(
            f"--opt-out '{declared}' marks no option and no pick. "
            f"The options are {listing(entries.items)}."
        )
    is_out = is_out if is_out.any() else _inferred_opt_outs(entries, reading)
    if is_out.any():
        return _as_one_item(entries, is_out, reading)
    if declined.any():
        return _with_further_option(entries, declined & was_offered)
    if not reading.no_pick and unpicked.sum() > _FEW_UNPICKED * was_offered.sum():
        width = int(np.bincount(entries.ranking).max())
        advice = [
            *(counting_from_zero(reading.results, width) if "0" in reading.missing else ()),
            Advice('If they mean "none of these"', {"no_pick": "none"}),
            Advice("If they were skipped", {"no_pick": "skipped"}),
        ]
        message = f"{unpicked.sum():,} of {was_offered.sum():,} tasks have no pick, as this one."
        raise entries.table.error(message, entries.first_rows[unpicked.argmax()], advice)
    return entries


def _declared_opt_outs(entries: Entries, reading: Reading) -> Array:
    """Return a mask of the entries that the reading declares to be the opt-out."""
    table = entries.table
    if "opt_out" in reading.roles:
        flags = table.named(reading.roles["opt_out"][0])
        return flags.mapped(lambda text: word_of(text) == "1" or YES.match(text), bool)[
            entries.rows
        ]
    wanted = word_of(reading.opt_out or "")
    if not wanted:
        return np.zeros(len(entries.item), dtype=bool)
    names = {wanted, option_name(wanted)} if reading.layout == "products" else {wanted}
    is_out = np.array([word_of(item) in names for item in entries.items])[entries.item]
    numbering = [table.named(name).take(entries.rows) for name in reading.roles.get("position", ())]
    describing = [column for column in entries.varying if not holds_numbers(column)]
    for column in (*numbering, *(describing if reading.layout == "products" else ())):
        if not is_out.any():
            is_out = column.mapped(lambda text: word_of(text) == wanted, bool)
    return np.asarray(is_out)


def _inferred_opt_outs(entries: Entries, reading: Reading) -> Array:
    """Return a mask of the entries that look like an opt-out, though none was declared.

    Such an option has a name like "None", or has no attributes, or has only zeros and occurs once
    in every task.
    """
    is_product = reading.layout == "products"
    is_named = np.array(list(map(OPT_OUT.match, entries.items)))[entries.item]
    if is_named.any() or not entries.varying:
        return np.asarray(is_named)
    is_out = np.all([column.mapped(_is_blank, bool) for column in entries.varying], axis=0)
    # A real item, such as walking, can cost 0. Among items, only a 0 in a text column is a code.
    if not is_out.any() and (is_product or not all(map(holds_numbers, entries.varying))):
        zeros = {"0", BASE_LEVEL, INAPPLICABLE} if is_product else {"0"}

        def is_zero(text: str) -> bool:
            return _is_blank(text) or word_of(text) in zeros

        is_out = np.all([column.mapped(is_zero, bool) for column in entries.varying], axis=0)
        is_out &= (np.bincount(entries.ranking, is_out) == 1).all()
    return np.asarray(is_out & (is_product or len(np.unique(entries.item[is_out])) == 1))


def _is_blank(text: str) -> bool:
    return is_missing(text) or OPT_OUT.match(text)


def _as_one_item(entries: Entries, is_out: Array, reading: Reading) -> Entries:
    counts = np.bincount(entries.ranking, is_out)
    if (twice := is_out & (counts > 1)[entries.ranking]).any():
        message = 'this task has two options that would be "none of these". Leave out unused rows.'
        raise entries.table.error(message, entries.rows[twice.argmax()])
    names = [entries.items[index] for index in np.unique(entries.item[is_out])]
    name = NONE if reading.layout == "products" else names[0]
    items = list(dict.fromkeys([*entries.items, name]))
    marked = replace(
        entries,
        items=items,
        item=np.where(is_out, items.index(name), entries.item),
        varying=[blanked(column, is_out) for column in entries.varying],
        position=None if entries.position is None else np.where(is_out, -1, entries.position),
        opt_out=name,
    )
    note = f'Read {listing(names)} as "none of these", with a constant of its own'
    if reading.layout == "products" and not (reading.opt_out or "opt_out" in reading.roles):
        note += ", where its attributes are all blank or 0"
    return marked.without_items(np.bincount(marked.item, minlength=len(items)) == 0).noting(
        note + "."
    )


def _with_further_option(entries: Entries, declined: Array) -> Entries:
    """Add an opt-out to every task: first if the task was declined, and otherwise tied last."""
    added = _with_none_in(entries, np.ones(len(declined), dtype=bool), declined)
    faults = {reason: applies & ~declined for reason, applies in entries.faults.items()}
    note = f'In {declined.sum():,} tasks the answer is read as "none of these".'
    return replace(added, faults=faults).noting(note)


def _after_forced_pick(entries: Entries, would_buy: Array, reading: Reading) -> Entries:
    """Add an opt-out to each task whose pick was followed by "would you buy it?".

    Yes puts the pick above the rest and the opt-out. No puts the opt-out first, then the pick, then
    the rest. Under the logit model, these rankings say exactly what the two answers say.
    """
    is_out = _declared_opt_outs(entries, reading) | _inferred_opt_outs(entries, reading)
    is_picked = pd.Series(entries.rank).groupby(entries.ranking).rank("max").to_numpy() == 1
    declined = entries.faults.get(DECLINED, np.zeros(len(would_buy), dtype=bool))
    if (is_out & is_picked).any() or declined.any() or reading.no_pick == "none":
        names = [
            name for roles in (reading.roles, *reading.tasks) for name in roles.get("would_buy", ())
        ]
        raise entries.table.error(
            f'{listing(names, 3)} needs a forced pick, but "none of these" was an option.',
            advice=[Advice("To use only the picks", {"unused": names})],
        )
    # Some exports have a row for the opt-out, although it could not be picked.
    products = entries.take(~is_out)
    products = products.without_items(np.bincount(products.item, minlength=len(entries.items)) == 0)
    was_asked = ~np.isnan(would_buy)
    return _with_none_in(products, was_asked, would_buy == 0).noting(
        "After a pick, people said whether they would buy it. They would not in "
        f'{np.sum(would_buy == 0):,} of {was_asked.sum():,} tasks, which is read as "none of '
        'these" first and the pick second.'
    )


def _with_none_in(entries: Entries, offered: Array, declined: Array) -> Entries:
    """Add an opt-out to the `offered` tasks: first where `declined`, and otherwise tied last."""
    if entries.kind not in ("choices", "pairs"):
        raise entries.table.error('"none of these" can be an answer only in choice tasks.')
    by_task = pd.Series(entries.rank).groupby(entries.ranking).agg(["min", "max"])
    by_task = by_task[offered[by_task.index]]
    best, last = by_task["min"], by_task["max"]
    tasks = by_task.index.to_numpy()
    ranks = np.where(declined[tasks], best - 1, last + (best == last))
    is_added = np.arange(len(entries.item) + len(tasks)) >= len(entries.item)
    template = np.append(np.arange(len(entries.item)), np.zeros(len(tasks), dtype=int))
    rows = np.append(entries.rows, entries.first_rows[tasks])
    position = entries.position
    return replace(
        entries,
        ranking=np.append(entries.ranking, tasks),
        item=np.where(is_added, len(entries.items), entries.item[template]),
        rank=np.append(entries.rank, ranks),
        items=[*entries.items, NONE],
        entry_rows=None if entries.entry_rows is None else rows,
        varying=[blanked(column.take(template), is_added) for column in entries.varying],
        position=None if position is None else np.where(is_added, -1, position[template]),
        kind="choices",
        opt_out=NONE,
    )
