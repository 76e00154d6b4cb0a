"""This module reads PrefLib's soc, soi, toc and toi files, with the old header or the new."""

import re
from array import array
from typing import NamedTuple

import numpy as np

from rankwright.errors import RankwrightError
from rankwright.readers import limits
from rankwright.readers.cells import cleaned
from rankwright.readers.entries import Entries
from rankwright.readers.tables.documents import PREFLIB_ENDINGS, Document
from rankwright.readers.tables.table import Table

LAYOUT = "preflib"
_NAME = re.compile(r"#\s*ALTERNATIVE NAME (?P<number>\d{1,9})\s*:(?P<name>.*)", re.IGNORECASE)
_VOTERS = re.compile(r"#\s*NUMBER VOTERS\s*:\s*(?P<count>\d{1,30})", re.IGNORECASE)
_DATA_TYPE = re.compile(r"#\s*DATA TYPE\s*:\s*(?P<type>\w+)", re.IGNORECASE)
_OLD_NAME = re.compile(r"(?P<number>\d{1,9})\s*,(?P<name>.*)")
_VOTE = re.compile(r"(?P<count>\d{1,30})\s*[:,](?P<order>(?:[\d\s,]|\{[\d\s,]*\})*)")
_TIE = re.compile(r"\{[^}]*\}|\d+")


class _NumberedLine(NamedTuple):
    number: int
    text: str


class _Contents(NamedTuple):
    """This holds the alternatives by number, the stated number of voters, and the vote lines."""

    names: dict[str, str]
    n_voters: int | None
    votes: list[_NumberedLine]


def looks_like_preflib(document: Document) -> bool:
    start = document.content[:10_000]
    has_header = b"# ALTERNATIVE NAME" in start or b"# DATA TYPE" in start
    return document.ending in PREFLIB_ENDINGS or has_header


def read(document: Document, encoding: str | None) -> Entries:
    """Read a PrefLib file, with each line's count as its ranking's weight."""
    source = document.source
    contents = _contents(source, document.text(encoding))
    limits.refuse_above(limits.ITEMS, len(contents.names), "items", source)
    index = {number: position for position, number in enumerate(contents.names)}
    ranking = array("i")
    item = array("i")
    rank = array("f")
    counts = array("d")
    for row, line in enumerate(contents.votes):
        where = f"{source}, row {line.number}"
        vote = _VOTE.fullmatch(line.text)
        if not vote:
            raise RankwrightError(
                f"{where}: expected a count and an order, as in '3: 1,{{2,4}},3'."
            )
        counts.append(int(vote["count"]))
        for place, tied in enumerate(_TIE.findall(vote["order"])):
            for number in re.findall(r"\d+", tied):
                if number not in index:
                    raise RankwrightError(
                        f"{where}: the header names no alternative {number[:20]}."
                    )
                ranking.append(row)
                item.append(index[number])
                rank.append(place)
    limits.refuse_above(limits.RANKINGS, sum(counts), "rankings", source)
    if contents.n_voters not in (None, sum(counts)):
        raise RankwrightError(
            f"{source}: the header says {contents.n_voters} voters but the rows hold "
            f"{sum(counts):.0f}. Is it cut short?"
        )
    return Entries(
        Table(source, "PrefLib text", [], np.array([line.number for line in contents.votes])),
        ranking=np.asarray(ranking),
        item=np.asarray(item),
        rank=np.asarray(rank),
        items=list(contents.names.values()),
        first_rows=np.arange(len(counts)),
        weights=np.asarray(counts),
    )


def _contents(source: str, text: str) -> _Contents:
    limits.refuse_above(limits.RANKINGS + 2 * limits.ITEMS, text.count("\n"), "lines", source)
    lines = [
        _NumberedLine(number, line)
        for number, raw in enumerate(text.splitlines(), 1)
        if (line := cleaned(raw))
    ]
    comments = [line.text for line in lines if line.text.startswith("#")]
    votes = [line for line in lines if not line.text.startswith("#")]
    for stated_type in filter(None, map(_DATA_TYPE.match, comments)):
        if f".{stated_type['type'].lower()}" not in PREFLIB_ENDINGS:
            raise RankwrightError(
                f"{source}: its DATA TYPE is {stated_type['type']}, which holds no orders. "
                "Of PrefLib's types, soc, soi, toc and toi are read."
            )
    named = [match for line in comments if (match := _NAME.fullmatch(line))]
    stated = (int(match["count"]) for line in comments if (match := _VOTERS.fullmatch(line)))
    contents = _Contents(_names(named), next(stated, None), votes)
    if not named and votes and re.fullmatch("[0-9]{1,9}", votes[0].text):
        contents = _old_contents(source, votes)
    if not contents.names or not contents.votes:
        raise RankwrightError(
            f"{source}: a PrefLib file names its alternatives, then lists orders."
        )
    return contents


def _old_contents(source: str, lines: list[_NumberedLine]) -> _Contents:
    """Parse the old header: the number of alternatives, a line for each, and a line of totals."""
    first, *rest = lines
    count = int(first.text)
    named = [match for line in rest[:count] if (match := _OLD_NAME.fullmatch(line.text))]
    totals = _VOTE.fullmatch(rest[count].text) if len(rest) > count else None
    if len(named) != count or totals is None:
        raise RankwrightError(
            f"{source}: expected {count} lines of 'number,name', then the totals."
        )
    return _Contents(_names(named), int(totals["count"]), rest[count + 1 :])


def _names(named: list[re.Match[str]]) -> dict[str, str]:
    names = {match["number"]: cleaned(match["name"]) or match["number"] for match in named}
    if len(set(names.values())) < len(names):
        return {number: f"{name} ({number})" for number, name in names.items()}
    return names
