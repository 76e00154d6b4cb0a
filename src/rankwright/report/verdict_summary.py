"""A few lines on the verdicts, for the end of a command."""

from collections.abc import Iterator

from rankwright.files import Location
from rankwright.papers.verdicts import CLAIM, REPRODUCED, read_comparison, tally, tally_in_words
from rankwright.registry import PAPERS


def summary_lines(path: Location) -> Iterator[str]:
    """Yield each paper's counts, and its claims that did not reproduce, from a verdicts.csv."""
    verdicts = read_comparison(path)
    for paper in PAPERS.values():
        lines = verdicts[verdicts["paper"] == paper.key]
        if lines.empty:
            continue
        yield ""
        yield paper.citation
        for kind, counts in tally(lines).droplevel(0).iterrows():
            yield f"  {tally_in_words(counts, str(kind))}"
        doubtful = lines[(lines["table"] == CLAIM) & (lines["verdict"] != REPRODUCED)]
        for cell, share in zip(doubtful["cell"], doubtful["holds_in"], strict=True):
            yield f"    Holds in {share:.0%} of draws: {cell.partition('; ')[0]}"
    yield ""
