"""This module recognises layout `long`, which has a row for each item of each ranking."""

from dataclasses import replace

import numpy as np

from rankwright.readers.cells import parse_rank
from rankwright.readers.doubts import Advice
from rankwright.readers.guess import products
from rankwright.readers.guess.codes import numbers_by_group
from rankwright.readers.guess.proposal import Proposal, ProposalStrength, Scene, roles
from rankwright.readers.guess.row_groups import (
    is_constant,
    likeliest_items,
    share_distinct,
    without_codes,
)
from rankwright.readers.layouts.groups import groups_of
from rankwright.readers.picks import MARK_SIGNS, mark_of
from rankwright.readers.reading import Reading
from rankwright.readers.tables.table import Column
from rankwright.readers.tables.values import holds_dates
from rankwright.readers.words import (
    ANSWER,
    ITEM,
    RANK,
    RANKING,
    RESPONDENT,
    SCORE,
    TASK,
    THING,
    Words,
)

_QUESTION = Words("question contest")
_MAY_BE_DISPLAY = Words("order position posición posizione posição")
_RATING = SCORE | Words("rating value")
_MOST_QUESTIONS = 100


def propose(scene: Scene) -> list[Proposal]:
    """Propose readings from columns for the ranking's key, the item, and its rank or points."""
    table = scene.table
    taken = set(table.columns) - set(scene.free)
    rank = table.find(RANK, taken)
    key = table.find(RANKING | RESPONDENT, [rank]) or scene.respondent([])
    if key is None or rank is None:
        return _of_shared_points(scene) or _of_points(scene)
    item = table.find(ITEM, taken) or _item_by_structure(scene, key, rank)
    if described := _of_products(scene, key, item, rank):
        return [described]
    # If each key is in one row only, this is a wide file, and these columns are other questions.
    if item is None or (len(key.values) == len(table) and len(table.columns) > 4):
        return []
    proposals = proposals_of(scene, key, item, rank)
    if not _MAY_BE_DISPLAY.match(rank.header):
        return proposals
    return [_unless_displayed(scene, proposal, key, item, rank) for proposal in proposals]


def proposals_of(scene: Scene, key: Column, item: Column, rank: Column) -> list[Proposal]:
    """Propose these columns as `long`, once for each question if a column names several."""
    person = scene.respondent([item, rank])
    reading = Reading("long", roles(respondent=person, ranking=key, item=item, rank=rank))
    proposal = Proposal(reading, ProposalStrength.NAMED, [rank.name], scene.table.columns)
    asked = scene.table.find(_QUESTION, [key, item, rank])
    if asked is None or len(asked.values) == 1 or asked.name in scene.options.unused:
        return [proposal]
    reading = reading.with_roles(roles(question=asked))
    return [
        replace(proposal, reading=replace(reading, question=text), names=[text])
        for text in asked.values[:_MOST_QUESTIONS]
        if text
    ]


def _of_products(scene: Scene, key: Column, item: Column | None, rank: Column) -> Proposal | None:
    """Propose ranked products, if the user asks for them or no column names an item."""
    reading = Reading("long", roles(respondent=scene.respondent([rank]), ranking=key, rank=rank))
    proposal = Proposal(reading, ProposalStrength.NAMED, [rank.name], scene.table.columns)
    if scene.options.layout == "products" or (scene.options.price and not item):
        return products.in_rows(scene, proposal, [])
    if item is None or not item.is_numeric or scene.options.layout or scene.options.varying:
        return None
    # The column may only number the options of each task, which their attributes then describe.
    found = products.in_rows(scene, proposal, [item])
    if found is None or item.name not in found.reading.roles.get("position", ()):
        return None
    return found if found.reading.price or len(found.reading.roles["attributes"]) > 1 else None


def _item_by_structure(scene: Scene, key: Column, rank: Column) -> Column | None:
    """Return the only text column whose names differ within each ranking and recur across them."""
    n_rows = len(scene.table)
    if 2 * len(key.values) > n_rows or not rank.is_numeric:
        return None
    groups = groups_of([key])
    candidates = [
        column
        for column in scene.free
        if not column.is_numeric and not holds_dates(column) and len(column.values) < n_rows
        if share_distinct(column, groups) == 1
    ]
    candidates = without_codes(candidates)
    return candidates[0] if len(candidates) == 1 and share_distinct(rank, groups) >= 0.8 else None


def _unless_displayed(
    scene: Scene, proposal: Proposal, key: Column, item: Column, rank: Column
) -> Proposal:
    """Add a doubt if a column `order` or `position` may be only the order on the screen.

    That is suspected when another column looks like an answer and does not follow it.
    """
    groups = groups_of(list(filter(None, [scene.respondent([item, rank]), key])))
    best_first = np.lexsort((rank.mapped(parse_rank), groups))
    within = np.diff(groups[best_first]) == 0

    def disagrees_with_rank(column: Column) -> bool:
        values = column.mapped(_as_number)[best_first]
        varies = np.diff(column.codes[best_first])[within].any()
        return bool(varies and (np.isinf(values).any() or (np.diff(values)[within] > 0).any()))

    others = [column for column in scene.free if column not in (key, item, rank)]
    answers = [
        column for column in others if _may_be_answer(column, item) and disagrees_with_rank(column)
    ]
    weak = replace(proposal, strength=ProposalStrength.FITS)
    if not answers:
        return weak
    answer = answers[0]
    doubt = (
        f"'{rank.name}' may be only the order on the screen: '{answer.name}' does not follow it."
    )
    return weak.asking_roles(doubt)


def _may_be_answer(column: Column, item: Column) -> bool:
    """Return whether the header names an answer, or the cells are marks that vary for an item."""
    are_marks = len(column.values) <= 3 and not is_constant(column, item.codes)
    return are_marks or (ANSWER | _RATING).occur_in(column.header)


def _as_number(text: str) -> float:
    """Return a rank or a mark as a number, and infinity for a word that is not understood."""
    number = parse_rank(text)
    return MARK_SIGNS.get(mark_of(text) or "", np.inf) if number is None else np.nan_to_num(number)


def _of_shared_points(scene: Scene) -> list[Proposal]:
    """Recognise points that each person shares out among a task's products."""
    person, task = scene.respondent([]), scene.table.find(TASK)
    if not (person and task) or 2 * len(task.values) > len(scene.table):
        return []
    tasks = groups_of([person, task])
    for column in scene.free:
        if (
            column.is_numeric
            and not is_constant(column, tasks)
            and products.are_shared_out(column.header, numbers_by_group(column, tasks))
        ):
            reading = Reading("long", roles(respondent=person, ranking=task, rank=column))
            bare = Proposal(reading, ProposalStrength.FITS, [column.name], scene.table.columns)
            others = [other for other in scene.free if other is not column]
            if found := products.in_rows(scene, bare, likeliest_items(others, tasks)):
                return [
                    found if scene.options.best else products.shared_points(found, [column.name])
                ]
    return []


def _of_points(scene: Scene) -> list[Proposal]:
    """Propose a table that has a rating or points for each item of each key."""
    table = scene.table
    key = table.find(RANKING | RESPONDENT | Words("game match"))
    item = table.find(THING, [key])
    points = table.find(_RATING, [key, item])
    if not (key and item and points and points.is_numeric) or 2 * len(key.values) > len(table):
        return []
    proposal = replace(proposals_of(scene, key, item, points)[0], strength=ProposalStrength.HINTED)
    if scene.options.best in ("highest", "lowest"):
        return [proposal]
    return [
        proposal.doubting(
            f"'{points.name}' holds ratings or points for each '{item.name}', not ranks.",
            Advice("If the highest is best", {"best": "highest"}),
            Advice("If the lowest is", {"best": "lowest"}),
        )
    ]
