"""This module recognises duels given as a winner and a loser, as scores, or as a table of wins."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from rankwright.readers import limits
from rankwright.readers.cells import UNRANKED, folded, parse_rank
from rankwright.readers.doubts import Advice
from rankwright.readers.guess.evidence import RankPatterns
from rankwright.readers.guess.headers import are_places, families, place_of
from rankwright.readers.guess.offers import ShownItems, rows_differ, share_names
from rankwright.readers.guess.option_columns import with_option_columns
from rankwright.readers.guess.pick_columns import side_named
from rankwright.readers.guess.proposal import (
    Proposal,
    ProposalStrength,
    Scene,
    roles,
    with_words,
    words_by_meaning,
)
from rankwright.readers.layouts.duels import lead_in
from rankwright.readers.picks import mark_of
from rankwright.readers.reading import Reading, Roles
from rankwright.readers.tables.table import Column, names_of
from rankwright.readers.words import (
    CHOSEN,
    DRAW,
    GOOD_END,
    KEY,
    LOSER,
    NEGATION,
    NO_ITEM,
    SCORE,
    THING,
    UNDERVOTE,
    WINNER,
    WORST,
    Words,
    names_bad_end,
    slot_of,
    tokens,
)

_WINS = Words("win wins won siege victoires victorias")
_NO_FINAL_SCORE = Words(
    "ht half halftime halbzeit mitemps descanso time kickoff uhrzeit heure hora season saison"
)
_CLOCK = re.compile(r"(?:[01]?\d|2[0-3]):[0-5]\d")


def by_scores(scene: Scene, offers: list[ShownItems], strength: ProposalStrength) -> list[Proposal]:
    """Propose readings from scores, for the columns that are most likely to be the two sides."""
    by_offer = [
        (offer, _scored(scene, offer, strength)) for offer in offers if not _is_ranking(offer)
    ]
    top = max((offer.likeness for offer, proposals in by_offer if proposals), default=None)
    return [
        proposal for offer, proposals in by_offer if offer.likeness == top for proposal in proposals
    ]


def scores(scene: Scene, offer: ShownItems, first: Column, second: Column) -> Proposal:
    """Propose that two columns hold the sides' scores, or their counts of wins."""
    words = set(tokens(first.header)) - {
        word for slot in offer.slots for word in tokens(slot.header)
    }
    are_flags = all(
        mark_of(text) is not None for column in (first, second) for text in column.values[:9]
    )
    if any(map(_WINS.match, words)) or (are_flags and WINNER.occur_in(first.header)):
        flags = [
            column for column in scene.table.columns if column.is_numeric and _names_draws(column)
        ]
        counts = roles(first_wins=first, second_wins=second, draws=flags[:1])
        return _duel(scene, Reading("pairs", {**offer.roles, **counts}), [first.name])
    given = roles(first_score=first, second_score=second)
    reading = Reading("pairs", {**offer.roles, **given}, best=_best(scene))
    return _duel(scene, reading, [first.name, second.name]).noting(*_on_direction(scene))


def scorelines(scene: Scene, offer: ShownItems, column: Column) -> Proposal:
    """Propose duels between the two sides of `offer`, with a score such as 2-1 in `column`."""
    blanks = [text for text in column.values[:1_000] if text and _is_blank(text)]
    given = {**offer.roles, **roles(score=column)}
    return _duel(scene, Reading("pairs", given, missing=blanks, best=_best(scene)), [column.name])


def holds_scorelines(column: Column) -> bool:
    cells = [cell for cell in column.sample() if not _is_blank(cell)]
    return bool(cells) and bool(np.mean([lead_in(cell) is not None for cell in cells]) >= 0.9)


def holds_chances(column: Column) -> bool:
    """Return whether a column of results has fractions, other than the half that is a draw."""
    return column.is_numeric and bool(np.any(column.sampled.mapped(parse_rank) % 0.5 > 0))


def is_in_number_pair(scene: Scene, offer: ShownItems, column: Column) -> bool:
    """Return whether the column is one of a pair with a number for each side."""
    return any(column in number_pairs for number_pairs in _number_pairs(scene, offer).values())


def without_result(scene: Scene, offers: list[ShownItems]) -> list[Proposal]:
    """Return a proposal that asks who won, for two sides whose result was not found."""
    sides = [
        candidate
        for candidate in offers
        if not candidate.is_numeric and share_names(candidate.slots)
    ]
    sides = [offer for offer in sides if not _is_ranking(offer)]
    if not sides:
        return []
    offer = max(sides, key=lambda offer: offer.likeness)
    # Low scores would pass for the ranks of two items, and `first` and `second` for places.
    numbers = [
        column
        for stem, pair in _number_pairs(scene, offer).items()
        if not KEY.occur_in(stem)
        for column in pair
    ]
    others = [column for column in scene.free if column not in offer.slots]
    others = [column for column in others if not place_of(column.header)]
    has_verdict = any(
        1 < len(column.values) < 6 and not NO_ITEM.occur_in(column.header) for column in others
    )
    is_sure = numbers or (has_verdict and all(place_of(slot.label) for slot in offer.slots))
    strength = ProposalStrength.NAMED if is_sure else ProposalStrength.HINTED
    proposal = Proposal(Reading("pairs"), strength, [offer.slots[0].name], [*offer.slots, *numbers])
    doubt = (
        f"{names_of(offer.slots)} may name two sides, but it is unclear which column says who won. "
        "If one does so in words, pass --role result=COLUMN --results first=WORD second=WORD."
    )
    return [proposal.asking_roles(doubt)]


def winner_and_loser(scene: Scene) -> list[Proposal]:
    """Propose a column of winners and one of losers, preferring names to IDs or ages."""
    losers = [column for column in scene.free if names_bad_end(column.header)]
    losers = [column for column in losers if not WORST.occur_in(column.header)]
    loser_by_stem = {_without(LOSER | CHOSEN | NEGATION, column): column for column in losers}
    sides_by_stem = {
        stem: [column, loser_by_stem[stem]]
        for column in scene.free
        if CHOSEN.occur_in(column.header) and column not in losers
        if (stem := _without(CHOSEN, column)) in loser_by_stem
    }
    likeness = {
        stem: (not sides[0].is_numeric, not stem or THING.occur_in(stem), len(sides[0].values))
        for stem, sides in sides_by_stem.items()
        if _are_rivals(stem, sides)
    }
    if not likeness:
        return []
    sides = sides_by_stem[max(likeness, key=likeness.__getitem__)]
    proposal = won_and_lost(scene, *sides)
    proposal = replace(
        proposal, explains=[column for columns in sides_by_stem.values() for column in columns]
    )
    points = [
        column for column in scene.free if column.is_numeric and SCORE.occur_in(column.header)
    ]
    if len(points) != 2 or "drawn" in proposal.reading.roles:
        return [proposal]
    lead = points[0].mapped(parse_rank) - points[1].mapped(parse_rank)
    if not (lead == 0).any():
        return [proposal]
    points = points[:: 1 if np.nansum(np.sign(lead)) >= 0 else -1]
    by_points = replace(
        scores(scene, ShownItems.of(sides), *points), strength=ProposalStrength.NAMED
    )
    if DRAW.occur_in(sides[0].header):  # "Winner/tie"
        return [replace(by_points, notes=[])]
    return [
        proposal.doubting(
            f"{names_of(points)} are equal in some rows, which have a '{sides[0].name}' too.",
            Advice("If those are draws", by_points.spelled_out),
            Advice("If they were won", proposal.spelled_out),
        )
    ]


def won_and_lost(scene: Scene, winner: Column, loser: Column) -> Proposal:
    """Propose duels from a column of winners and a column of losers."""
    reading = Reading("pairs", roles(winner=winner, loser=loser))
    return with_draws(scene, Proposal(reading, ProposalStrength.NAMED, [loser.name]), DRAW.occur_in)


def with_draws(scene: Scene, proposal: Proposal, names_draws: Callable[[str], bool]) -> Proposal:
    """Add the role `drawn` if another column says which games were draws."""
    for column in scene.table.columns:
        is_taken = column.name in (*proposal.claim, *scene.options.unused)
        if is_taken or len(column.values) > 10:
            continue
        if names_draws(column.header) and _names_draws(column):
            words = drawn_words(column)
        elif GOOD_END.occur_in(column.header):
            words = words_by_meaning(
                {text: "drawn" if DRAW.match(text) else "decided" for text in column.values}
            )
        else:
            continue
        if "drawn" in words:
            reading = proposal.reading.with_roles(roles(drawn=column))
            return replace(proposal, reading=with_words(reading, words))
    return proposal


def drawn_words(column: Column) -> Roles:
    """Return the words that mean drawn and decided, in a yes-or-no column such as `is_draw`."""
    flags = {"best": "drawn", "draw": "drawn", "neither": "decided", "": ""}
    return words_by_meaning({text: flags.get(mark_of(text) or "") for text in column.values[:20]})


def square(scene: Scene) -> list[Proposal]:
    """Propose a table that has the same items down the side and across the top."""
    table = scene.table
    names = table.columns[0]
    if not 2 < len(table) == len(names.values) <= limits.ITEMS:
        return []
    by_name = {column.name: column for column in table.columns[1:] if column.is_numeric}
    if not by_name.keys() >= set(names.values):
        return []
    columns = [by_name[name] for name in names.values[names.codes]]
    reading = Reading("pairs", roles(item=names, opponents=columns))
    proposal = Proposal(reading, ProposalStrength.NAMED, ["the square table"])
    if scene.options.layout:
        return [proposal]
    cells = np.column_stack([column.mapped(parse_rank) for column in columns])
    ranks = np.where(cells > 0, cells, np.nan)
    if any(way.share(way.valid) >= 0.9 for way in (RankPatterns(ranks), RankPatterns(ranks.T))):
        return []  # the members of a group rank each other
    advice = Advice("If each cell counts its row's wins over its column", {"layout": "pairs"})
    return [proposal.doubting("the same names stand down the side and across the top.", advice)]


def _duel(scene: Scene, reading: Reading, names: list[str]) -> Proposal:
    proposal = Proposal(reading, ProposalStrength.FITS, names)
    return with_option_columns(scene, proposal, families(scene.table.columns))


def _scored(scene: Scene, offer: ShownItems, strength: ProposalStrength) -> list[Proposal]:
    number_pairs = _number_pairs(scene, offer)
    named = [stem for stem in number_pairs if (SCORE | WINNER).occur_in(stem)]
    plain = [stem for stem in named if (SCORE | WINNER).match(stem)]
    proposals = [scores(scene, offer, *number_pairs[stem]) for stem in plain or named]
    proposals = [replace(proposal, strength=strength) for proposal in proposals]
    first, second = (
        scene.table.columns.index(scene.table.named(slot.name)) for slot in offer.slots
    )
    for column in scene.free:
        if column.is_numeric or not holds_scorelines(column) or not _is_final(column, offer):
            continue
        proposal = scorelines(scene, offer, column)
        is_named = (GOOD_END | SCORE).occur_in(column.header)
        proposal = replace(proposal, strength=strength if is_named else ProposalStrength.HINTED)
        if first > second:
            advice = [
                Advice(f"If it is that of '{sides[0].name}'", _as_pairs([*sides, column]))
                for sides in (offer.slots, offer.slots[::-1])
            ]
            doubt = f"it is unclear whose score comes first in '{column.name}'."
            proposal = proposal.doubting(doubt, *advice)
        proposals.append(proposal)
    return proposals


def _number_pairs(scene: Scene, offer: ShownItems) -> dict[str, list[Column]]:
    """Return pairs of columns with a number for each side, keyed by the words that they share.

    For example, `home_goals` and `away_goals` have the key "goals".
    """
    own_names = {name for names in offer.roles.values() for name in names}
    numeric = [column for column in scene.free if column.is_numeric and not column.is_empty]
    numeric = [column for column in numeric if column.name not in own_names]
    of_sides = {word for side in offer.slots for word in tokens(side.header)}
    by_stem: dict[str, dict[int, Column]] = {}
    for column in numeric:
        words = tokens(column.header)
        side = side_named(column, offer)
        if side is not None:
            slot = slot_of(column.header)
            words = slot.stem if slot and offer.numbered else words
        elif words[-1:] in (("for",), ("against",)):
            side, words = int(words[-1] == "against"), words[:-1]
        elif len(same := [other for other in numeric if other.header == column.header]) == 2:
            # Sports tables repeat one header, such as "PTS", beside each side.
            places = [
                scene.table.columns.index(scene.table.named(slot.name)) for slot in offer.slots
            ]
            side = same.index(column) ^ (places[0] > places[1])
        else:
            continue
        stem = " ".join(word for word in words if word not in of_sides)
        by_stem.setdefault(stem, {})[side] = column
    return {
        stem: [by_side[0], by_side[1]] for stem, by_side in by_stem.items() if len(by_side) == 2
    }


def _is_final(column: Column, offer: ShownItems) -> bool:
    """Return whether a column such as 2-1 is the final score.

    A kick-off at 20:30, the season 23-24 and the half-time score are all written the same way.
    """
    if _NO_FINAL_SCORE.occur_in(column.header) and "full" not in tokens(column.header):
        return False
    cells = [cell for cell in column.sample() if not _is_blank(cell)]
    is_unlikely = all(map(_CLOCK.fullmatch, cells)) or len(set(map(lead_in, cells))) == 1
    return (GOOD_END | SCORE).occur_in(column.header) or not (is_unlikely or offer.is_numeric)


def _is_ranking(offer: ShownItems) -> bool:
    """Return whether two columns are places of a ranking, and not sides of a duel.

    "Rank 1" and "Rank 2" are places, but "first" and "second" may be sides.
    """
    has_undervotes = any(UNDERVOTE.match(name) for side in offer.slots for name in side.values)
    return has_undervotes or (are_places(offer.slots) and len(tokens(offer.slots[0].header)) > 1)


def _are_rivals(stem: str, sides: list[Column]) -> bool:
    names_things = not stem or THING.occur_in(stem)
    if not sides[0].is_numeric:
        return rows_differ(sides) and (names_things or share_names(sides))
    are_counts = _WINS.occur_in(sides[0].header)  # "Won" and "Lost" in a league's table
    return rows_differ(sides) and (KEY.match(stem) or (names_things and not are_counts))


def _names_draws(column: Column) -> bool:
    words = tokens(column.header)
    return DRAW.occur_in(column.header) and len(words) <= 2 and "break" not in words


def _without(words: Words, column: Column) -> str:
    return " ".join(word for word in tokens(column.header) if not words.occur_in(word))


def _is_blank(text: str) -> bool:
    return folded(text) in UNRANKED or text == "*"


def _best(scene: Scene) -> str:
    return "lowest" if scene.options.best == "lowest" else "highest"


def _on_direction(scene: Scene) -> list[str]:
    return (
        [] if scene.options.best else [str(Advice("If the lower score wins", {"best": "lowest"}))]
    )


def _as_pairs(columns: list[Column]) -> dict[str, object]:
    return {"layout": "pairs", "columns": [column.name for column in columns]}
