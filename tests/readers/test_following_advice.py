"""Every advised command is followed, on each case and on copies with other headers or order.

A refusal may ask an either-or question, such as whether a column holds weights. Then one of its
commands must be right. Every other command must lead to the right rankings, or to a new question.
"""

import csv
import re
from collections import Counter
from contextlib import suppress

import numpy as np
import pytest

from rankwright import RankwrightError
from rankwright.options import ReadOptions, as_flags, with_more
from rankwright.readers.doubts import BLANK, BLANK_WORD, Doubt
from rankwright.readers.read import inspect_survey
from rankwright.readers.side_tables import file_table

from .small_files import options_from
from .test_cases import CASES, options_of, right_tally, tally_of

# These answer what only the user knows. None of them picks the columns of the answer.
EITHER_OR = {"results", "missing", "best", "best_mark", "no_pick", "opt_out", "unranked"}
EITHER_OR |= {"weight", "available", "unused", "layout"}
WORD = re.compile(r"(?<![A-Z\d])[A-Z]+(?![a-z])|[A-Z][a-z]+|(?<![A-Za-z\d])[a-z]{2,}")


def copies_of(case, folder):
    """Yield the file and, if it is a plain table, copies with shuffled or made-up headers."""
    yield case["file"]
    table = None
    with suppress(RankwrightError):
        table = file_table(case["file"], None)
    if table is None or table.header_rows[0] > 1 or any(c.name != c.header for c in table.columns):
        return  # the columns' order is all that tells blank or repeated headers apart
    items = {item for order in case["rankings"] for tied in order for item in tied}
    # A word stays if it is part of an answer, an item's name or an option given.
    cells = (text for column in table.columns for text in column.values)
    kept = set(WORD.findall(" ".join([*cells, *items, *case["options"]])))
    words = sorted({w for c in table.columns for w in WORD.findall(c.header) if len(w) > 1} - kept)
    for seed, share in enumerate([0, 0.3, 0.3, 0.6, 1, 1]):
        rng = np.random.default_rng(seed)
        made_up = {
            word: "".join(rng.choice(list("kmpvz"), 5)) for word in words if rng.random() < share
        }
        order = np.arange(len(table.columns)) if seed == 4 else rng.permutation(len(table.columns))
        columns = [table.columns[index] for index in order]
        headers = [
            WORD.sub(lambda match, new=made_up: new.get(match[0], match[0]), column.header)
            for column in columns
        ]
        rows = zip(*(column.values[column.codes] for column in columns), strict=True)
        with (path := folder / f"copy{seed}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([headers, *rows])
        yield path


def outcome(path, options, case, earlier=()):
    """Return "right", "wrong" or "asked". Advice that misleads raises an AssertionError."""
    typed = options_from(as_flags(options))  # as the printed command would be parsed
    try:
        responses = inspect_survey(path, ReadOptions(**typed))
    except RankwrightError as refusal:
        assert str(refusal) not in earlier, f"{as_flags(options)} is refused in the same way"
        advice = refusal.advice if isinstance(refusal, Doubt) else ()
        seen = (*earlier, str(refusal))
    else:
        is_right = tally_of(responses.rankings) == right_tally(case)
        return "right" if is_right else "wrong"
    ends = Counter()
    for condition, more in advice:
        if re.search(f"{BLANK}|{BLANK_WORD}", str(more)):
            continue  # the user has to fill it in
        end = outcome(path, with_more(options, more), case, seen)
        assert end != "wrong" or more.keys() <= EITHER_OR, f"{seen[-1]} {condition}: misread"
        ends[end] += 1
    assert ends.keys() != {"wrong"}, f"{seen[-1]}: every command misreads"
    return "right" if ends["right"] else "asked"


@pytest.mark.parametrize(
    "case", [case for case in CASES if "rankings" in case], ids=lambda case: case["file"].name
)
def test_no_advice_ends_in_a_wrong_reading_or_in_the_same_refusal(case, tmp_path):
    for path in copies_of(case, tmp_path):
        header = path.read_bytes().partition(b"\n")[0][:300]
        assert outcome(path, options_of(case), case) != "wrong", header
