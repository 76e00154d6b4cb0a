"""This module sums the times that the rules' `benchmark:` directives have recorded."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from rankwright.errors import RankwrightError


def job_times(files: Iterable[Path]) -> pd.DataFrame:
    """Return the total `seconds` and number of `jobs` for each rule and method, costliest first.

    Under a folder `times`, a file is RULE.tsv, RULE/JOB.tsv or RULE/METHOD/JOB.tsv.
    """
    rows = []
    for file in files:
        rule, *rest = file.with_suffix("").parts[file.parts.index("times") + 1 :]
        (measured,) = pd.read_csv(file, sep="\t", na_values="-").to_dict("records")
        rows.append((rule, rest[0] if len(rest) > 1 else "", measured["s"], measured["max_rss"]))
    if not rows:
        raise RankwrightError("No job has recorded its time under logs/. Run another target first.")
    jobs = pd.DataFrame(rows, columns=["rule", "method", "seconds", "peak_mb"])
    totals = jobs.groupby(["rule", "method"], as_index=False).agg(
        jobs=("seconds", "size"), seconds=("seconds", "sum"), peak_mb=("peak_mb", "max")
    )
    return totals.sort_values("seconds", ascending=False).round(1)
