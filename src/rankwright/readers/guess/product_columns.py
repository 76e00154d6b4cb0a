"""This module recognises layout `products` with a column per attribute of each product.

The picks among items from a design file are found in the same way, with the item as one attribute.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np

from rankwright.readers.doubts import Advice
from rankwright.readers.guess import marked_rows
from rankwright.readers.guess.codes import sampled_numbers
from rankwright.readers.guess.headers import are_places, families, place_of
from rankwright.readers.guess.offers import in_two_parts, rows_differ, share_names
from rankwright.readers.guess.option_columns import says_availability, with_available
from rankwright.readers.guess.pick_columns import MOST_PICK_WORDS, by_position
from rankwright.readers.guess.products import are_shared_out, shared_points, with_kinds
from rankwright.readers.guess.proposal import (
    Proposal,
    ProposalStrength,
    Scene,
    pooled,
    roles,
    with_words,
)
from rankwright.readers.guess.unlisted import among_designed, version_column
from rankwright.readers.layouts.tasks import ATTRIBUTE
from rankwright.readers.picks import OPT_OUT_MEANING, PositionLabels, named_position
from rankwright.readers.reading import Reading
from rankwright.readers.tables.amounts import amounts_in
from rankwright.readers.tables.design import ADDED, ADDED_ATTRIBUTE, ADDED_ITEM, TASK_NUMBER
from rankwright.readers.tables.table import Column, names_of
from rankwright.readers.tables.values import holds_amounts
from rankwright.readers.words import (
    ANSWER,
    BEST,
    CHOSEN,
    PRICE,
    RANK,
    SCORE,
    TASK,
    THING,
    WORST,
    Words,
    names_bad_end,
    slot_of,
    tokens,
)

# For each attribute, a column for each product.
AttributeColumns: TypeAlias = dict[str, list[Column]]
_FILLER = TASK | Words("t q p option alt alternative concept profile product")
_SAWTOOTH_TASK = Words("random")
_PICK = ANSWER | CHOSEN | BEST | WORST | _SAWTOOTH_TASK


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
    find_ranks = _ranked_by_design if added else _ranked
    if len(tasks) == 1 and not scene.options.columns and (ranked := find_ranks(scene, first)):
        return ranked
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
    declared = list(map(scene.table.named, scene.options.roles.get("chosen", ())))
    if named := declared or (scene.free if scene.options.columns else []):
        title = "choice" if declared else named[0].name
        candidates = [_PickColumns(title, dict(zip(tasks, named, strict=False)))]
        candidates *= len(named) == len(tasks)
    else:
        candidates = _picks(scene, tasks, described)
    if candidates or not (added or scene.options.layout == "products"):
        return [_proposal(whole, tasks, answer, described) for answer in _answers(candidates)]
    if _are_items(first):
        return []
    unanswered = Proposal(
        Reading("products"), ProposalStrength.DESCRIBED, ["the products"], described
    )
    return [
        unanswered.doubting(
            f"there are products in {len(tasks)} tasks, but it is unclear which columns pick among "
            "them. Name one for each task, in their order, with --role chosen=COLUMN,COLUMN."
        )
    ]


def _ranked(scene: Scene, attributes: AttributeColumns) -> list[Proposal]:
    """Ask about a column of ranks or points for each product, such as `rank_1` and `rank_2`."""
    for name, family in attributes.items():
        are_points = are_shared_out(name, sampled_numbers(family))
        others = {other: own for other, own in attributes.items() if other != name}
        if (
            not (are_points or RANK.match(name))
            or len(others) < 2
            or _picks(scene, {1: attributes}, family)
        ):
            continue
        if any(
            _name_items(other, own, is_asked=are_points or len(family) > 2)
            for other, own in others.items()
        ):
            continue
        described = roles(**{ATTRIBUTE + other: own for other, own in others.items()})
        reading = Reading("products", described | roles(ranks=family))
        proposal = Proposal(reading, ProposalStrength.DESCRIBED, [name])
        if are_points:
            return [shared_points(proposal, reading.roles["ranks"])]
        by_place = Advice(
            "If each holds the product in that place", {"roles": described | roles(places=family)}
        )
        doubt = f"{names_of(family)} rank the products, but it is unclear how."
        return [
            proposal.doubting(
                doubt, Advice("If each holds a product's rank", {"roles": reading.roles}), by_place
            )
        ]
    return []


def _ranked_by_design(scene: Scene, attributes: AttributeColumns) -> list[Proposal]:
    """Propose the ranks, places or best and worst that the user declared, or ask about ranks."""
    declared = {
        role: [_PickColumns(name, {1: scene.table.named(name)}) for name in names]
        for role, names in scene.options.roles.items()
        if role in ("best", "places", "worst", "ranks")
    }
    described = [column for columns in attributes.values() for column in columns]
    if declared:
        return [_proposal(scene, {1: attributes}, declared, described)]
    for name, family in families(scene.free).items():
        if RANK.occur_in(name):
            names = [column.name for column in family]
            proposal = Proposal(Reading("products"), ProposalStrength.DESCRIBED, [name], family)
            return [
                proposal.doubting(
                    f"{names_of(family)} rank what was shown, but it is unclear how.",
                    Advice("If each holds the rank of that position", {"roles": {"ranks": names}}),
                    Advice(
                        "If each holds the position in that place", {"roles": {"places": names}}
                    ),
                )
            ]
    return []


def _are_items(attributes: AttributeColumns) -> bool:
    """Return whether the only attribute is the item that a design file names."""
    return all(ADDED_ITEM.fullmatch(columns[0].name) for columns in attributes.values())


def _answers(candidates: list[_PickColumns]) -> list[dict[str, list[_PickColumns]]]:
    """Give the picks their roles. The best, further places and the worst are one answer."""

    def place(picks: _PickColumns) -> int:
        found = place_of(picks.name)
        return found.number if found else 1

    worst = [
        picks for picks in candidates if names_bad_end(picks.name) and not BEST.occur_in(picks.name)
    ]
    good = sorted((picks for picks in candidates if picks not in worst), key=place)
    is_one = list(map(place, good)) == list(range(1, len(good) + 1)) and len(worst) <= 1
    in_first_task = [next(iter(picks.columns.values())) for picks in candidates]
    if is_one and len(candidates) > 1 and rows_differ(in_first_task):
        return [{"places" if len(good) > 1 else "best": good, "worst": worst}]
    firsts = [
        picks for picks in good if place(picks) == 1 or not are_places(list(picks.columns.values()))
    ]
    return [{"chosen": [picks]} for picks in firsts] + [{"worst": [picks]} for picks in worst]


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
        if match := ADDED_ATTRIBUTE.fullmatch(column.name) or ADDED_ITEM.fullmatch(column.name):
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
    is_added = family[0].name.startswith(ADDED)
    are_items = _are_items(tasks[min(tasks)])
    keys = [version_column(scene), scene.table.find(TASK_NUMBER), scene.respondent([])] * is_added
    fitting = [
        column
        for column in scene.free
        if column not in described and column not in keys
        if (len(column.values) <= MOST_PICK_WORDS and _picks_products(scene, column, labels))
        or (are_items and np.mean(named_position(column, family) >= 0) > 0.6)
    ]
    if len(tasks) == 1:
        named = [
            column
            for column in fitting
            if _PICK.occur_in(f"{column.header} {column.label}") or are_places([column])
        ]
        is_lone = is_added and not named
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
    # Tick boxes also come in numbered columns, but they never pick a product other than the first.
    found = [
        picks
        for picks in asked or counted
        if _PICK.occur_in(picks.name) or (not are_items and _pick_all(scene, picks, labels))
    ]
    return [picks for picks in found if _SAWTOOTH_TASK.occur_in(picks.name)] or found


def _pick_all(scene: Scene, picks: _PickColumns, labels: PositionLabels) -> bool:
    """Return whether every product is picked somewhere, or there are too few picks to expect it."""
    columns = picks.columns.values()
    picked = {word for column in columns for word in by_position(column, labels, scene).words}
    n_picks = sum(len(column.codes) for column in columns)
    n_products = len(labels.numbers) - len(labels.opt_out_numbers) + 1
    return n_picks < 10 * n_products or len(picked - {"", OPT_OUT_MEANING}) >= n_products


def _position_labels(family: Sequence[Column | None]) -> PositionLabels:
    """Return what a pick may call each product, given one attribute's column for each.

    "None of these" has the number after the last product's, or that of an empty column.
    """
    first, *others = (slot_of(column.header) if column else None for column in family)
    start = 0 if first and first.position == 0 and first not in others else 1
    numbers = range(start, start + len(family))
    empty = [
        number for number, column in zip(numbers, family, strict=True) if column and column.is_empty
    ]
    return PositionLabels(numbers, are_products=True, opt_out_numbers=[*empty, numbers.stop])


def _picks_products(scene: Scene, column: Column, labels: PositionLabels) -> bool:
    picks = by_position(column, labels, scene)
    sampled = {picks.meanings[text] for text in column.sampled.values}
    return picks.fit >= 0.6 and bool(sampled - {None, "", OPT_OUT_MEANING})


def _proposal(
    scene: Scene,
    tasks: dict[int, AttributeColumns],
    answer: dict[str, list[_PickColumns]],
    described: list[Column],
) -> Proposal:
    first = next(iter(tasks.values()))
    flags = [name for name, family in first.items() if all(map(says_availability, family))]
    attributes = [name for name in first if name not in flags]
    every_pick = [picks for own in answer.values() for picks in own]
    names = [picks.name for picks in every_pick]
    role_of = {name: "shown" if _are_items(first) else ATTRIBUTE + name for name in attributes}
    given = [
        roles(**{role: [picks.columns[number] for picks in own] for role, own in answer.items()})
        | roles(**{role_of[name]: tasks[number][name] for name in attributes})
        for number in every_pick[0].columns
    ]
    if _are_items(first):
        proposal = Proposal(Reading(""), ProposalStrength.DESCRIBED, names, described)
        return among_designed(scene, proposal, given)
    version = version_column(scene) if scene.options.design is not None else None
    reading = Reading("products", roles(version=version), given if len(given) > 1 else ())
    if len(given) == 1:
        reading = reading.with_roles(given[0])
        reading = with_available(reading, first[flags[0]]) if flags else reading
    pick_columns = [column for picks in every_pick for column in picks.columns.values()]
    if "ranks" not in answer:
        reading = with_picks(scene, reading, first[attributes[0]], pick_columns)
    columns = {
        name: [column for task in tasks.values() for column in task[name]] for name in attributes
    }
    reading = with_kinds(scene, reading, columns)
    if scene.options.design is not None:
        mixed = [name for name in attributes if any(map(_mixes_words_in, columns[name]))]
        reading = replace(
            reading,
            categorical=list(dict.fromkeys([*reading.categorical, *mixed])),
            price=None if reading.price in mixed else reading.price,
        )
    proposal = Proposal(reading, ProposalStrength.DESCRIBED, names, described)
    if texts := [name for name in attributes if _is_free_text(columns[name][0])]:
        return proposal.asking_roles(f"'{texts[0]}' differs in most rows, so it is no attribute.")
    return proposal


def _mixes_words_in(column: Column) -> bool:
    """Return whether numbers stand beside a level such as "None". In a design that is no slip."""
    amounts = amounts_in(filter(None, column.values[np.unique(column.codes)]))
    return None in amounts and any(amounts)


def _is_free_text(column: Column) -> bool:
    return len(column.values) > max(30, len(column.codes) / 2) and not holds_amounts(column)


def with_picks(
    scene: Scene, reading: Reading, family: Sequence[Column | None], picks: list[Column]
) -> Reading:
    """Add what the words in `picks` mean, given one attribute's column for each product."""
    labels = _position_labels(family)
    words = pooled(*(by_position(pick, labels, scene).words for pick in picks))
    opt_out = next(iter(words.pop(OPT_OUT_MEANING, ())), None)
    return with_words(replace(reading, opt_out=opt_out), words)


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
