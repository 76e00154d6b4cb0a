"""This module builds proposals from `--columns`, which each layout takes in its own order."""

from dataclasses import replace

from rankwright.readers.guess import (
    ballots,
    duels,
    grids,
    items,
    judges,
    long,
    marked_rows,
    orders,
    product_columns,
    products,
    row_answers,
    unlisted,
    wide,
)
from rankwright.readers.guess.headers import are_places, families
from rankwright.readers.guess.offers import ShownItems
from rankwright.readers.guess.proposal import Proposal, ProposalStrength, Scene
from rankwright.readers.guess.row_groups import share_well_marked
from rankwright.readers.guess.row_tasks import TaskColumns, proposal_of
from rankwright.readers.layouts.groups import groups_of
from rankwright.readers.tables.table import Column

_SEQUENCES = {
    "long": "three: ranking, item and rank",
    "judge-columns": "the items, then the judges",
    "best-worst": "five: items A, B and C, best, worst",
    "list": "the one column that lists the items",
    "pairs": "the winner and the loser, or the two sides and then the result or their two scores",
    "choices": "the task's keys, the item and the mark; or the items shown and the choice",
    "products": "the task's keys and the mark; or the pick of each task",
    "maxdiff": "the task's keys, the item and the marks; or the items shown, best and worst",
}


def proposals_from_columns(scene: Scene) -> list[Proposal]:
    """Propose readings of the columns that the user named, or say what the layout needs."""
    layout = scene.options.layout
    proposals = _in_layout(scene, layout, scene.free)
    if not proposals:
        if layout in _SEQUENCES:
            raise scene.table.error(f"for layout {layout}, --columns names {_SEQUENCES[layout]}.")
        raise scene.table.error("say with --layout what the --columns hold, or use --role.")
    return [replace(proposal, strength=ProposalStrength.NAMED) for proposal in proposals]


def _in_layout(scene: Scene, layout: str | None, columns: list[Column]) -> list[Proposal]:
    match layout, columns:
        case "long", [key, item, rank]:
            return long.proposals_of(scene, key, item, rank)
        case "judge-columns", [side, first, *others]:
            return [judges.proposal_of(scene, side, [first, *others])]
        case "best-worst", [_, _, _, best, worst]:
            offer = replace(ShownItems.of(columns[:3]), numbered=False)
            return [proposal_of(scene, [TaskColumns(offer, best, worst)], layout)]
        case "pairs", _:
            return unlisted.duels_in_headers(scene) or _as_pairs(scene, columns)
        case "choices" | "maxdiff", _:
            return _by_row(scene, columns) or _in_a_row(scene, columns)
        case "products", _:
            return _products_by_row(scene, columns) or product_columns.propose(scene)
        case None | "ballots" | "list", [column]:
            return list(filter(None, [orders.listed(scene, column)]))
        case None | "ballots", _:
            are_ranks = all(column.is_numeric for column in columns) and not are_places(columns)
            likeliest = items.LAYOUT if are_ranks else orders.PLACES
            return ballots.as_marks(scene) or _in_layout(scene, likeliest, columns)
        case "item-columns", _:
            return [items.proposal_of(scene, columns, ProposalStrength.NAMED)]
        case "place-columns", _:
            return [orders.places(columns, ProposalStrength.NAMED)]
    return []


def _as_pairs(scene: Scene, columns: list[Column]) -> list[Proposal]:
    offer = ShownItems.of(columns[:2])
    match columns:
        case [winner, loser]:
            return [duels.won_and_lost(scene, winner, loser)]
        case [_, _, result] if duels.holds_scorelines(result):
            return [duels.scorelines(scene, offer, result)]
        case [_, _, result]:
            return [proposal_of(scene, [TaskColumns(offer, result)], "pairs")]
        case [_, _, first, second]:
            return [duels.scores(scene, offer, first, second)]
        case [_, _, _, _, result]:
            return [
                proposal_of(
                    scene,
                    [TaskColumns(ShownItems.joined(columns[:2], columns[2:4]), result)],
                    "pairs",
                )
            ]
    return []


def _by_row(scene: Scene, columns: list[Column]) -> list[Proposal]:
    """Read the columns as the task's keys, the item, and the answer in one column or two."""
    for n_ends in (2, 1) if scene.options.layout == "maxdiff" else (1,):
        if len(columns) < n_ends + 2:
            continue
        *keys, item = columns[:-n_ends]
        ends = columns[-n_ends:]
        person = scene.respondent([item])
        if person and person not in keys and len(person.values) < len(scene.table):
            keys = [person, *keys]
        tasks = groups_of(keys)
        if n_ends == 2:
            answers = [row_answers.in_two(scene, *ends), row_answers.by_name(item, ends)]
        else:
            whole = replace(scene, options=replace(scene.options, columns=(), unused=()))
            answers = [*row_answers.numbered_answers(whole, ends[0], tasks, is_named=True)]
            answers += [row_answers.in_one(scene, ends[0]), row_answers.by_name(item, ends)]
        is_spanned = 2 * (tasks.max() + 1) <= len(tasks) and len(families([*keys, item])) == 0
        for answer in filter(None, answers if is_spanned else []):
            if "counts" in answer.roles or share_well_marked(tasks, answer.signs) >= 0.5:
                return [marked_rows.proposal_of(scene, keys, item, answer)]
    return []


def _products_by_row(scene: Scene, columns: list[Column]) -> list[Proposal]:
    """Read the columns as the task's keys and the answer."""
    *keys, end = columns
    if not keys or 2 * (groups_of(keys).max() + 1) > len(scene.table) or families(columns):
        return []
    tasks = groups_of(keys)
    whole = replace(scene, options=replace(scene.options, columns=()))
    answers = [*row_answers.numbered_answers(whole, end, tasks, is_named=True)]
    for answer in filter(None, [*answers, row_answers.in_one(scene, end)]):
        if "counts" in answer.roles or share_well_marked(tasks, answer.signs) >= 0.5:
            bare = marked_rows.proposal_of(whole, keys, None, answer)
            return list(filter(None, [products.in_rows(whole, bare, [])]))
    return []


def _in_a_row(scene: Scene, columns: list[Column]) -> list[Proposal]:
    """Read the columns as the items shown, in one column or several, and then the picks."""
    n_ends = 2 if scene.options.layout == "maxdiff" else 1
    shown = columns[:-n_ends]
    if not shown:
        return wide.propose(scene) if n_ends == 1 else []
    offer = ShownItems.of(shown) if len(shown) > 1 else ShownItems.listed(shown[0])
    marked = grids.propose(scene) if n_ends == 2 else []
    return marked or [
        proposal_of(scene, [TaskColumns(offer, *columns[-n_ends:])], scene.options.layout)
    ]
