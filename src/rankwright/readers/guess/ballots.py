"""This module recognises ballots, by a scanner's grid of marks or by words like "undervote"."""

import re
from dataclasses import replace
from typing import NamedTuple

from rankwright.errors import listing
from rankwright.readers import limits
from rankwright.readers.cells import word_of
from rankwright.readers.doubts import Advice
from rankwright.readers.guess.headers import place_of
from rankwright.readers.guess.proposal import Proposal, ProposalStrength, Scene, roles, with_words
from rankwright.readers.layouts.orders import split_order
from rankwright.readers.reading import Reading
from rankwright.readers.tables.table import Column
from rankwright.readers.words import BALLOT, OVERVOTE, UNDERVOTE, Words, tokens

LAYOUT = "ballots"
MAY_BE_BALLOTS = ("long", "place-columns", "item-columns", "list")
_CLEAR_BALLOT = re.compile(
    r"(?i)choice[_ ]\d+[_ ]\d+:(?P<contest>.*):(?P<place>\d{1,3}):[^:]*:(?P<candidate>[^:]+):[^:]*"
)
_DOMINION = re.compile(r"(?P<candidate>.+?) ?\((?P<place>\d{1,3})\)")
# On a ballot these words are not candidates. Words such as "blank" do not prove that it is one.
_NO_VOTE = UNDERVOTE | Words("under blank xxx novote")
_TOO_MANY = OVERVOTE | Words("over")


class _Oval(NamedTuple):
    """This is a scanner's column for one oval on the ballot: one candidate at one place."""

    contest: str
    candidate: str
    place: int
    column: Column


def as_marks(scene: Scene) -> list[Proposal]:
    """Propose a reading for each contest that has a column for each candidate at each place."""
    contests: dict[str, list[_Oval]] = {}
    for oval in filter(None, map(_oval, scene.free)):
        contests.setdefault(oval.contest, []).append(oval)
    return [_of_marks(contest, ovals) for contest, ovals in contests.items() if _fill_a_grid(ovals)]


def with_ballot_rules(scene: Scene, reading: Reading) -> Reading:
    """Return the reading as ballots, if the user asked for that or the cells show it.

    A word such as "ballot" in a header is not enough by itself.
    """
    if reading.layout not in MAY_BE_BALLOTS:
        return reading
    named = [name for role in ("places", "order", "item") for name in reading.roles.get(role, ())]
    columns = list(map(scene.table.named, named))
    names = dict.fromkeys(
        text for column in columns for text in column.values[: 2 * limits.ITEMS] if text
    )
    if reading.separator:
        lists = (split_order(text, reading.separator) for text in names)
        names = dict.fromkeys(name for order in lists for tied in order for name in tied)
    names = dict.fromkeys(name for name in names if word_of(name) not in scene.stated)
    undervotes = list(filter(_NO_VOTE.match, names))
    overvotes = [name for name in names if _TOO_MANY.match(name) or _are_two(name, names)]
    is_said = scene.options.layout == LAYOUT or any(map((UNDERVOTE | OVERVOTE).match, names))
    # A long header is a survey's question, which may speak of ballots too.
    headers = [column.header for column in scene.table.columns if len(tokens(column.header)) <= 3]
    if not is_said and any(map(BALLOT.occur_in, headers)):
        has_repeats = "places" in reading.roles and _has_repeats(columns)
        is_said = has_repeats or bool(overvotes) or len(undervotes) > 1
        if undervotes and not is_said:
            advice = [
                Advice("If it is a place left blank on a ballot", {"layout": LAYOUT}),
                Advice("If it is an item", {"results": [f"item={undervotes[0]}"]}),
            ]
            raise scene.table.error(f"it is unclear what {listing(undervotes)} is.", advice=advice)
    if not is_said:
        return reading
    words = {"undervote": undervotes, "overvote": overvotes}
    return with_words(
        replace(reading, layout=LAYOUT), {key: texts for key, texts in words.items() if texts}
    )


def _are_two(name: str, names: dict[str, None]) -> bool:
    """Return whether a cell such as "Bo|Cy" names several candidates, which is an overvote."""
    first, *others = (piece.strip() for piece in name.split("|"))
    return bool(others) and all(piece in names for piece in (first, *others))


def _has_repeats(places: list[Column]) -> bool:
    words = [column.mapped(word_of, object) for column in places[:12]]
    pairs = ((later, other) for index, later in enumerate(words) for other in words[:index])
    return any(((later == other) & (later != "")).any() for later, other in pairs)


def _of_marks(contest: str, ovals: list[_Oval]) -> Proposal:
    given = roles(marks=[oval.column for oval in ovals])
    given["names"] = [oval.candidate for oval in ovals]
    given["numbers"] = [str(oval.place) for oval in ovals]
    reading = Reading(LAYOUT, given, results={"marked": ["1", "x"], "unmarked": ["0"]})
    return Proposal(reading, ProposalStrength.NAMED, [contest or "the columns of marks"])


def _oval(column: Column) -> _Oval | None:
    # Election offices put a star where they withhold a vote.
    if len(column.values) > 4 or not set(map(word_of, column.values)) <= {"", "0", "1", "x", "*"}:
        return None
    if match := _CLEAR_BALLOT.fullmatch(column.header):
        return _Oval(match["contest"], match["candidate"].strip(), int(match["place"]), column)
    if match := _DOMINION.fullmatch(column.label):
        return _Oval(column.question, match["candidate"], int(match["place"]), column)
    place = place_of(column.header)
    if place and place.question:  # "Ann Lee Rank 2"; the place's question has lost its case
        start = column.header.casefold().find(place.question)
        as_typed = column.header[start : start + len(place.question)]
        return _Oval("", as_typed if start >= 0 else place.question, place.number, column)
    return None


def _fill_a_grid(ovals: list[_Oval]) -> bool:
    n_candidates = len({oval.candidate for oval in ovals})
    n_places = len({oval.place for oval in ovals})
    return n_candidates > 1 and n_places > 1 and len(ovals) >= n_candidates * n_places
