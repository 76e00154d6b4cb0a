"""This module adds the optional parts of a task: screen positions, an opt-out and an anchor."""

from dataclasses import replace

from rankwright.readers.cells import UNRANKED, word_of
from rankwright.readers.guess.products import position_column
from rankwright.readers.guess.proposal import Scene, roles, with_words, words_by_meaning
from rankwright.readers.layouts.forms import roles_by_task
from rankwright.readers.layouts.groups import groups_of
from rankwright.readers.reading import Reading, Roles
from rankwright.readers.tables.table import Column
from rankwright.readers.words import NO, OPT_OUT, YES, Words, tokens

_ALL = YES | Words("all 1 alle tous todos")
_SOME = Words("some einige certains algunos")
_NONE = NO | OPT_OUT | Words("0")


def with_position(scene: Scene, reading: Reading) -> Reading:
    """Add the column of places on the screen, if tasks span rows and there is such a column."""
    if "task" not in reading.roles or "position" in reading.roles:
        return reading
    names = [*reading.roles.get("respondent", ()), *reading.roles["task"]]
    tasks = groups_of(list(map(scene.table.named, names)))
    return reading.with_roles(roles(position=position_column(scene, reading, tasks)))


def with_opt_out_option(scene: Scene, reading: Reading) -> Reading:
    """Apply `--opt-out`, which names a column if there is one of that name, and else an option."""
    text = scene.options.opt_out
    if not text:
        return reading
    if "task" in reading.roles and (columns := scene.table.called(text)):
        return replace(reading, opt_out=None).with_roles(roles(opt_out=columns[0]))
    return replace(reading, opt_out=text)


def with_opt_out_word(scene: Scene, reading: Reading) -> Reading:
    """Make a pick such as "none" the opt-out, since it is an answer and not a missing one."""
    if reading.layout not in ("choices", "products") or reading.opt_out:
        return reading
    picks = [name for task in roles_by_task(reading) for name in task.get("chosen", ())]
    words = [text for name in picks for text in scene.table.named(name).values[:99]]
    opt_outs = [text for text in words if OPT_OUT.match(text) and word_of(text) not in scene.stated]
    return replace(reading, opt_out=opt_outs[0]) if opt_outs else reading


def with_anchor(scene: Scene, reading: Reading) -> Reading:
    """Apply `--anchor`. Each of its names is a column, or the start of several columns' names."""
    table = scene.table
    columns = [
        column
        for name in scene.options.anchor
        for column in table.called(name) or scene.starting_with(name) or [table.named(name)]
    ]
    if not columns:
        return reading
    return with_words(reading.with_roles(roles(anchor=columns)), yes_or_no_words(columns))


def yes_or_no_words(columns: list[Column]) -> Roles:
    """Return the words that accept or reject, in columns such as "Would you buy it?"."""
    words = sorted({text for column in columns for text in column.values[:20]})
    return words_by_meaning({text: _meaning(text) for text in words})


def _meaning(text: str) -> str | None:
    """Return an anchor's meaning from its first word, as in "Some of these are important".

    Codes such as 2 and 3 could mean anything, so they get no meaning.
    """
    first = next(iter(tokens(word_of(text))), "")
    if word_of(text).startswith("-"):
        return None
    for words, meaning in ((_ALL, "accepted"), (_SOME, "some"), (_NONE, "rejected")):
        if words.match(first):
            return meaning
    return "" if word_of(text) in UNRANKED else None
