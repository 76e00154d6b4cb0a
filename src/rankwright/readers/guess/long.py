"""Layout `long`: a row for each item of each ranking."""

from dataclasses import replace

import numpy as np

from rankwright.readers.cells import parse_rank
from rankwright.readers.doubts import Advice
from rankwright.readers.guess import products
from rankwright.readers.guess.proposal import Proposal, ProposalStrength, Scene, roles
from rankwright.readers.guess.row_groups import is_constant, share_distinct, without_codes
from rankwright.readers.layouts.groups import groups_of
from rankwright.readers.picks import MARK_SIGNS, mark_of
from rankwright.readers.reading import Reading
from rankwright.readers.tables.table import Column
from rankwright.readers.tables.values import holds_dates
from rankwright.readers.words import ANSWER, ITEM, RANK, RANKING, RESPONDENT, SCORE, THING, Words

_QUESTION = Words("question contest")
_MAY_BE_DISPLAY = Words("order position posición posizione posição")
_RATING = SCORE | Words("rating value")
_MOST_QUESTIONS = 100


def propose(scene: Scene) -> list[Proposal]:
    table = scene.table
    taken = set(table.columns) - set(scene.free)
    rank = table.find(RANK, taken)
    key = table.find(RANKING | RESPONDENT, [rank]) or scene.respondent([])
    if key is None or rank is None:
        return _of_points(scene)
    item = table.find(ITEM, taken) or _item_by_structure(scene, key, rank)
    if described := _of_products(scene, key, item, rank):
        return [described]
    # In a wide file these are further answers, and each key stands in one row only.
    if item is None or (len(key.values) == len(table) and len(table.columns) > 4):
        return []
    proposals = proposals_of(scene, key, item, rank)
    if not _MAY_BE_DISPLAY.match(rank.header):
        return proposals
    return [_unless_displayed(scene, proposal, key, item, rank) for proposal in proposals]


def proposals_of(scene: Scene, key: Column, item: Column, rank: Column) -> list[Proposal]:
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
    """Ranked options keep their numbers for names, unless products are asked for."""
    if scene.options.layout != "products" and (item or not scene.options.price):
        return None
    reading = Reading("long", roles(respondent=scene.respondent([rank]), ranking=key, rank=rank))
    proposal = Proposal(reading, ProposalStrength.NAMED, [rank.name], scene.table.columns)
    return products.in_rows(scene, proposal, [])


def _item_by_structure(scene: Scene, key: Column, rank: Column) -> Column | None:
    """The one column of names that differ within each ranking, as the ranks do, and recur."""
    n_rows = len(scene.table)
    if 2 * len(key.values) > n_rows or not rank.is_numeric:
        return None
    groups = groups_of([key])
    found = [
        column
        for column in scene.free
        if not column.is_numeric and not holds_dates(column) and len(column.values) < n_rows
        if share_distinct(column, groups) == 1
    ]
    found = without_codes(found)
    return found[0] if len(found) == 1 and share_distinct(rank, groups) >= 0.8 else None


def _unless_displayed(
    scene: Scene, proposal: Proposal, key: Column, item: Column, rank: Column
) -> Proposal:
    """An `order` or `position` is the screen's if an answer beside it does not follow it."""
    groups = groups_of(list(filter(None, [scene.respondent([item, rank]), key])))
    best_first = np.lexsort((rank.mapped(parse_rank), groups))
    within = np.diff(groups[best_first]) == 0

    def strays(column: Column) -> bool:
        values = column.mapped(_as_number)[best_first]
        varies = np.diff(column.codes[best_first])[within].any()
        return bool(varies and (np.isinf(values).any() or (np.diff(values)[within] > 0).any()))

    others = [column for column in scene.free if column not in (key, item, rank)]
    answers = [own for own in others if _may_be_answer(own, item) and strays(own)]
    weak = replace(proposal, strength=ProposalStrength.FITS)
    if not answers:
        return weak
    answer = answers[0]
    advice = [Advice(f"If '{rank.name}' is the rank", proposal.spelled_out)]
    if answer.is_numeric:
        rated = {"best": "highest"} | proposals_of(scene, key, item, answer)[0].spelled_out
        advice.append(Advice(f"If '{answer.name}' rates the items", rated))
    doubt = (
        f"'{rank.name}' may be only the order on the screen: '{answer.name}' does not follow it."
    )
    return weak.doubting(doubt, *advice)


def _may_be_answer(column: Column, item: Column) -> bool:
    """By its header, or as a few marks that are no attribute of the items."""
    are_marks = len(column.values) <= 3 and not is_constant(column, item.codes)
    return are_marks or (ANSWER | _RATING).occur_in(column.header)


def _as_number(text: str) -> float:
    """Infinity for a word that is not understood."""
    number = parse_rank(text)
    return MARK_SIGNS.get(mark_of(text) or "", np.inf) if number is None else np.nan_to_num(number)


def _of_points(scene: Scene) -> list[Proposal]:
    """A rating or points for each item of each key."""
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
