"""Layout `preflib`: PrefLib's soc, soi, toc and toi files, with the old header or the new."""

import re
from array import array
from pathlib import Path

import numpy as np

from rankwright.errors import RankwrightError
from rankwright.readers import limits
from rankwright.readers.cells import cleaned
from rankwright.readers.entries import Entries
from rankwright.readers.grids import read_text
from rankwright.readers.table import Table

ENDINGS = (".soc", ".soi", ".toc", ".toi")
_NAME = re.compile(r"#\s*ALTERNATIVE NAME (\d{1,9})\s*:(.*)", re.IGNORECASE)
_VOTERS = re.compile(r"#\s*NUMBER VOTERS\s*:\s*(\d{1,30})", re.IGNORECASE)
_OLD_NAME = re.compile(r"(\d{1,9})\s*,(.*)")
_VOTE = re.compile(r"(\d{1,30})\s*[:,]((?:[\d\s,]|\{[\d\s,]*\})*)")
_GROUP = re.compile(r"\{[^}]*\}|\d+")


def looks_like_preflib(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix.lower() in ENDINGS or b"# ALTERNATIVE NAME" in file.read(10_000)


def read(path: Path, encoding: str | None) -> Entries:
    text = read_text(path, encoding)
    limits.refuse_above(limits.RANKINGS + 2 * limits.ITEMS, text.count("\n"), "lines", path)
    lines = [(at, line) for at, raw in enumerate(text.splitlines(), 1) if (line := cleaned(raw))]
    names, voters, votes = _header(path, lines)
    limits.refuse_above(limits.ITEMS, len(names), "items", path)
    index = {number: at for at, number in enumerate(names)}
    ranking, item, rank, counts = array("i"), array("i"), array("f"), array("d")
    for row, (at, line) in enumerate(votes):
        if not (vote := _VOTE.fullmatch(line)):
            raise RankwrightError(
                f"{path}, row {at}: expected a count and an order, as in '3: 1,{{2,4}},3'."
            )
        counts.append(int(vote[1]))
        for place, group in enumerate(_GROUP.findall(vote[2])):
            for number in group.strip("{}").replace(",", " ").split():
                if number not in index:
                    raise RankwrightError(
                        f"{path}, row {at}: the header names no alternative {number[:20]}."
                    )
                ranking.append(row)
                item.append(index[number])
                rank.append(place)
    limits.refuse_above(limits.RANKINGS, sum(counts), "rankings", path)
    if voters is not None and voters != sum(counts):
        raise RankwrightError(
            f"{path}: the header says {voters} voters but the rows hold {sum(counts):.0f}. "
            "Is it cut short?"
        )
    table = Table(str(path), "PrefLib text", [], np.array([at for at, _ in votes]), 1)
    arrays = np.asarray(ranking), np.asarray(item), np.asarray(rank)
    return Entries(
        table, [], *arrays, list(names.values()), np.arange(len(votes)), weights=np.asarray(counts)
    )


def _header(
    path: Path, lines: list[tuple[int, str]]
) -> tuple[dict[str, str], int | None, list[tuple[int, str]]]:
    """The alternatives by number, the stated number of voters, and the lines of votes."""
    comments = [line for _, line in lines if line.startswith("#")]
    votes = [(at, line) for at, line in lines if not line.startswith("#")]
    named = [match for line in comments if (match := _NAME.fullmatch(line))]
    voters = next((int(match[1]) for line in comments if (match := _VOTERS.fullmatch(line))), None)
    if not named and votes and re.fullmatch("[0-9]{1,9}", votes[0][1]):
        count = int(votes[0][1])
        named = [match for _, line in votes[1 : count + 1] if (match := _OLD_NAME.fullmatch(line))]
        totals = _VOTE.fullmatch(votes[count + 1][1]) if len(votes) > count + 1 else None
        if len(named) != count or totals is None:
            raise RankwrightError(
                f"{path}: expected {count} lines of 'number,name', then the totals."
            )
        voters, votes = int(totals[1]), votes[count + 2 :]
    names = {match[1]: cleaned(match[2]) or match[1] for match in named}
    if not names or not votes:
        raise RankwrightError(f"{path}: a PrefLib file names its alternatives, then lists orders.")
    if len(set(names.values())) < len(names):
        names = {number: f"{name} ({number})" for number, name in names.items()}
    return names, voters, votes
