"""This module recognises layout `products` with a column per attribute of each product."""

from dataclasses import replace
from typing import NamedTuple, TypeAlias

from rankwright.readers.guess import marked_rows
from rankwright.readers.guess.headers import families
from rankwright.readers.guess.offers import in_two_parts, rows_differ, share_names
from rankwright.readers.guess.option_columns import says_availability, with_available
from rankwright.readers.guess.pick_columns import MOST_PICK_WORDS, by_position
from rankwright.readers.guess.products import with_kinds
from rankwright.readers.guess.proposal import (
    Proposal,
    ProposalStrength,
    Scene,
    roles,
    with_words,
    words_by_meaning,
)
from rankwright.readers.guess.unlisted import version_column
from rankwright.readers.layouts.tasks import ATTRIBUTE
from rankwright.readers.picks import OPT_OUT_MEANING, Meanings, PositionLabels
from rankwright.readers.reading import Reading
from rankwright.readers.tables.design import ADDED_ATTRIBUTE
from rankwright.readers.tables.table import Column, names_of
from rankwright.readers.tables.values import holds_amounts
from rankwright.readers.words import (
    ANSWER,
    CHOSEN,
    PRICE,
    SCORE,
    TASK,
    THING,
    Words,
    slot_of,
    tokens,
)

# For each attribute, a column for each product.
AttributeColumns: TypeAlias = dict[str, list[Column]]
_FILLER = TASK | Words("t q p option alt alternative concept profile product")
_SAWTOOTH_TASK = Words("random")


class _PickColumns(NamedTuple):
    """This holds one question's column of picks for each task, by the task's number."""

    name: str
    columns: dict[int, Column]


def propose(scene: Scene) -> list[Proposal]:
    """Propose products with one or several tasks in a row. `--columns` names only the picks."""
    whole = replace(scene, options=replace(scene.options, columns=()))
    added = _added_tasks(whole)
    tasks = added or _numbered_tasks(whole) or _one_task(whole)
    if not tasks or (not added and _without_design(scene)):
        return _without_design(scene)
    first = next(iter(tasks.values()))
    is_series = len(tasks) > 1 and len(first) > 1
    is_asked = scene.options.layout == "products" or scene.options.price or is_series
    names_items = any(_name_items(*family, is_asked) for family in first.items())
    is_priced = is_asked or any(map(PRICE.occur_in, first))
    names_items |= len(tasks) == 1 and not is_priced and bool(in_two_parts(list(first.values())))
    if not added and scene.options.layout != "products" and (names_items or len(first) < 2):
        return []
    if not added and _has_a_row_for_each_option(whole):
        return []
    described = [
        column for task in tasks.values() for columns in task.values() for column in columns
    ]
    if scene.options.columns:
        fits = len(scene.free) == len(tasks)
        candidates = [
            _PickColumns(scene.free[0].name, dict(zip(tasks, scene.free, strict=False)))
        ] * fits
    else:
        candidates = _picks(scene, tasks, described)
    if candidates or not (added or scene.options.layout == "products"):
        return [_proposal(whole, tasks, picks, described) for picks in candidates]
    doubt = (
        f"there are products in {len(tasks)} tasks, but it is unclear which columns pick among "
        "them. Name one for each task, in their order, with --layout products --columns."
    )
    return [
        Proposal(
            Reading("products"), ProposalStrength.DESCRIBED, ["the products"], described, doubt
        )
    ]


def _has_a_row_for_each_option(scene: Scene) -> bool:
    """Return whether tasks span rows, so that numbered headers are one product's attributes."""
    return any(
        proposal.strength == ProposalStrength.NAMED
        and not proposal.doubt
        and "counts" not in proposal.reading.roles
        for proposal in marked_rows.propose(scene)
    )


def _added_tasks(scene: Scene) -> dict[int, AttributeColumns]:
    """Return the tasks whose columns were added from a design file or from Qualtrics' fields."""
    cells = {}
    for column in scene.table.columns:
        if match := ADDED_ATTRIBUTE.fullmatch(column.name):
            cells[int(match["task"]), int(match["product"]), match["attribute"]] = column
    return _as_tasks(scene, cells)


def _numbered_tasks(scene: Scene) -> dict[int, AttributeColumns]:
    """Return the tasks in headers such as task2_price_1 or price_2_B, where the task is first."""
    cells = {}
    for column in scene.table.columns:
        if (product := slot_of(column.header)) and (task := slot_of(" ".join(product.stem))):
            words = [word for word in task.stem if not _FILLER.match(word)]
            if words and not column.question:
                cells[task.position, product.position, " ".join(words)] = column
    tasks = _as_tasks(scene, cells)
    return tasks if len(tasks) > 1 else {}


def _as_tasks(
    scene: Scene, cells: dict[tuple[int, int, str], Column]
) -> dict[int, AttributeColumns]:
    """Arrange the columns by task, keeping the attributes that every product has in every task."""
    tasks = sorted({task for task, _, _ in cells})
    products = sorted({product for _, product, _ in cells})
    names = [
        name
        for name in dict.fromkeys(key[2] for key in cells)
        if _is_wanted(scene, name)
        if all((task, product, name) in cells for task in tasks for product in products)
    ]
    if len(products) < 2 or not names:
        return {}
    return {
        task: {name: [cells[task, product, name] for product in products] for name in names}
        for task in tasks
    }


def _one_task(scene: Scene) -> dict[int, AttributeColumns]:
    by_width: dict[int, AttributeColumns] = {}
    for stem, family in families(scene.table.columns).items():
        name = " ".join(word for word in stem.split() if not _FILLER.match(word)) or stem
        is_left_out = family[0].name in scene.options.unused or family[0].question
        if not is_left_out and (_is_wanted(scene, name) or _name_items(name, family)):
            by_width.setdefault(len(family), {})[name] = family
    return {1: max(by_width.values(), key=len)} if by_width else {}


def _is_wanted(scene: Scene, attribute: str) -> bool:
    wanted = set(map(tokens, scene.varying if scene.options.varying else [attribute]))
    return tokens(attribute) in wanted - set(map(tokens, scene.options.unused))


def _name_items(stem: str, family: list[Column], is_asked: object = False) -> bool:
    """Return whether the columns name the items or give their results, and so are no attribute.

    If the user asks for products, only the stem "item" counts as naming the items.
    """
    if not stem or SCORE.occur_in(stem) or (ANSWER | CHOSEN).occur_in(stem):
        return True
    is_text = not holds_amounts(family[0]) and share_names(family)
    if is_asked:
        return Words("item").match(stem)
    return (is_text or THING.match(stem)) and rows_differ(family)


def _picks(
    scene: Scene, tasks: dict[int, AttributeColumns], described: list[Column]
) -> list[_PickColumns]:
    """Return the sets of pick columns: those that ask one question, or are numbered by task."""
    family = next(iter(next(iter(tasks.values())).values()))
    labels = _position_labels(family)
    fitting = [
        column
        for column in scene.free
        if column not in described and len(column.values) <= MOST_PICK_WORDS
        if _picks_products(scene, column, labels)
    ]
    if len(tasks) == 1:
        named = [
            column
            for column in fitting
            if (ANSWER | CHOSEN).occur_in(column.header + " " + column.label)
        ]
        is_lone = ADDED_ATTRIBUTE.fullmatch(family[0].name) and not named
        return [
            _PickColumns(column.name, dict.fromkeys(tasks, column))
            for column in (fitting if is_lone else named)
        ]
    by_stem: dict[str, dict[int, Column]] = {}
    by_question: dict[str, list[Column]] = {}
    for column in fitting:
        by_question.setdefault(column.question or column.label, []).append(column)
        if slot := slot_of(column.header):
            by_stem.setdefault(" ".join(slot.stem), {})[slot.position] = column
    counted = [
        _PickColumns(stem, columns)
        for stem, columns in by_stem.items()
        if columns.keys() == tasks.keys()
    ]
    asked = [
        _PickColumns(question, dict(zip(tasks, columns, strict=True)))
        for question, columns in by_question.items()
        if len(columns) == len(tasks)
    ]
    return asked or counted


def _position_labels(family: list[Column]) -> PositionLabels:
    """Return what a pick may call each product, given one attribute's column for each.

    "None of these" has the number after the last product's, or that of an empty column.
    """
    slots = [slot_of(column.header) for column in family]
    counts_from_zero = slots[0] is not None and slots[0].position == 0 and slots[0] != slots[1]
    start = 0 if counts_from_zero and not ADDED_ATTRIBUTE.fullmatch(family[0].name) else 1
    numbers = range(start, start + len(family))
    empty = [number for number, column in zip(numbers, family, strict=True) if column.is_empty]
    return PositionLabels(numbers, are_products=True, opt_out_numbers=[*empty, numbers.stop])


def _picks_products(scene: Scene, column: Column, labels: PositionLabels) -> bool:
    picks = by_position(column, labels, scene)
    sampled = {picks.meanings[text] for text in column.sampled.values}
    return picks.fit >= 0.6 and bool(sampled - {None, "", OPT_OUT_MEANING})


def _proposal(
    scene: Scene, tasks: dict[int, AttributeColumns], picks: _PickColumns, described: list[Column]
) -> Proposal:
    first = next(iter(tasks.values()))
    flags = [name for name, family in first.items() if all(map(says_availability, family))]
    attributes = [name for name in first if name not in flags]
    given = [
        roles(chosen=pick, **{ATTRIBUTE + name: tasks[number][name] for name in attributes})
        for number, pick in picks.columns.items()
    ]
    version = version_column(scene) if scene.options.design is not None else None
    reading = Reading("products", roles(version=version), given if len(given) > 1 else ())
    if len(given) == 1:
        reading = reading.with_roles(given[0])
        reading = with_available(reading, first[flags[0]]) if flags else reading
    labels = _position_labels(first[attributes[0]])
    meanings: Meanings = {}
    for pick in picks.columns.values():
        meanings |= by_position(pick, labels, scene).meanings
    words = dict(words_by_meaning(meanings))
    reading = replace(reading, opt_out=next(iter(words.pop(OPT_OUT_MEANING, ())), None))
    columns = {
        name: [column for task in tasks.values() for column in task[name]] for name in attributes
    }
    reading = with_kinds(scene, with_words(reading, words), columns)
    return Proposal(reading, ProposalStrength.DESCRIBED, [picks.name], described)


def _without_design(scene: Scene) -> list[Proposal]:
    """Ask for the design file if the table has only Sawtooth's answers, such as CBC_Random1."""
    for stem, family in families(scene.free).items():
        if _SAWTOOTH_TASK.match(stem.rpartition(" ")[2]) and scene.options.design is None:
            doubt = (
                f"{names_of(family[:3])} look like Sawtooth's choices, but the products are in its "
                "design file. Export that, and name it with --design FILE."
            )
            return [Proposal(Reading("products"), ProposalStrength.NAMED, [stem], family, doubt)]
    return []
