"""This module sums up the verdicts in a few lines, which a command prints at its end."""

from collections.abc import Iterator

from rankwright.files import Location
from rankwright.papers.verdicts import CLAIM, REPRODUCED, read_comparison, tally, tally_in_words
from rankwright.registry import PAPERS


def summary_lines(path: Location) -> Iterator[str]:
    """Yield each paper's counts, and its claims that did not reproduce, from a verdicts.csv."""
    verdicts = read_comparison(path)
    for paper in PAPERS.values():
        rows = verdicts[verdicts["paper"] == paper.key]
        if rows.empty:
            continue
        yield ""
        yield paper.citation
        for kind, counts in tally(rows).droplevel(0).iterrows():
            yield f"  {tally_in_words(counts, str(kind))}"
        doubtful = rows[(rows["table"] == CLAIM) & (rows["verdict"] != REPRODUCED)]
        for cell, share in zip(doubtful["cell"], doubtful["holds_in"], strict=True):
            yield f"    Holds in {share:.0%} of draws: {cell.partition('; ')[0]}"
    yield ""
