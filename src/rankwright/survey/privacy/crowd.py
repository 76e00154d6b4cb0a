"""Counting the people behind a table's rows."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.rankings.people import Respondents, heads_of
from rankwright.survey.data import Survey


class Crowd(NamedTuple):
    """The people behind a table's rows.

    Attributes:
        person: The number of the respondent behind each row.
        heads: For how many people each respondent stands, which is more than one in a tally.
        least: The fewest people whose results may be shown together.
    """

    person: Array
    heads: Array
    least: int

    @classmethod
    def of(cls, survey: Survey) -> "Crowd":
        """Return the people behind the survey's rankings."""
        heads = heads_of(survey.rankings)
        # A group of everybody, as when four judges each judged every category, singles nobody out.
        least = min(survey.min_group, int(heads.sum()))
        return cls(Respondents.of(survey.rankings).of_ranking, heads, least)

    def one_row_each(self) -> "Crowd":
        """Return the same people, for a table that has one row for each respondent."""
        return self._replace(person=np.arange(len(self.heads)))

    def sizes(self, codes: Array) -> Array:
        """Return how many people have a row with each code. Rows with code −1 are not counted."""
        pairs = pd.DataFrame({"code": codes, "person": self.person})[codes >= 0].drop_duplicates()
        return np.bincount(pairs["code"], self.heads[pairs["person"]], codes.max(initial=0) + 1)

    def size_of(self, rows: Array) -> float:
        """Return how many people are behind the rows of a mask."""
        return float(self.heads[np.unique(self.person[rows])].sum())
