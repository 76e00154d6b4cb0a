"""The significance letters, which test the very figure that they stand beside.

That figure is a share, a rating or a part-worth. So if one item takes most of a group's share, the
others get letters in the other groups, although `differences` finds that only the one has moved.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from string import ascii_uppercase

import numpy as np
import pandas as pd

from rankwright.experiments.significance import holm
from rankwright.survey.gate import passes
from rankwright.survey.groups.differences import both_ways, figure_differences
from rankwright.survey.groups.estimates import GroupEstimates
from rankwright.survey.subjects import Subject


def letter_of(number: int) -> str:
    """Return A to Z, and then AA to ZZ."""
    return ascii_uppercase[number % 26] * (1 + number // 26)


def letter_tests(
    figures: Mapping[str, Sequence[GroupEstimates]], subject: Subject
) -> list[pd.DataFrame]:
    """Test each term's figures in each pair of groups.

    Args:
        figures: For each group, the figures that its table shows. If a rating stands beside the
            share, a letter must hold for both.
    """
    tables = []
    for name, other in combinations(figures, 2):
        pairs = zip(figures[name], figures[other], strict=True)
        first, *further = (figure_differences(*pair, subject) for pair in pairs)
        for table in further:
            table = table.reindex(first.index)
            agrees = table["difference"] * first["difference"] > 0
            first["p"] = np.where(agrees, np.maximum(first["p"], table["p"]), 1.0)
        if len(first):
            tables.append(first.assign(group=name, other=other))
    return tables


def letters_of_lower_groups(estimates: pd.DataFrame, tests: list[pd.DataFrame]) -> list[str]:
    """Return for each row the letters of the groups in which its figure is clearly lower.

    Holm's correction covers all the `tests`.
    """
    lower_groups = defaultdict(list)
    if tests:
        table = pd.concat(tests, ignore_index=True)
        clear = both_ways(table[passes(holm(table["p"]))])
        higher = clear[clear["difference"] > 0]
        letters = estimates.groupby(["column", "group"])["letter"].first().to_dict()
        for column, group, other, item in higher[["column", "group", "other", "item"]].to_numpy():
            lower_groups[column, group, item].append(letters[column, other])
    keys = estimates[["column", "group", "item"]].itertuples(index=False, name=None)
    return [" ".join(sorted(lower_groups.get(key, []))) for key in keys]
