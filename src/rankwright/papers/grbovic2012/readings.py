"""The KEBI files can be read in two ways.

The files hold each label's rank. But the slides' losses appear only if each row is misread as an
order, that is, as a list of labels with the best first. The reading `slides` repeats that mistake,
and by default it is the one that is compared with them. The reading `ranks` is the correct one.
"""

from rankwright.arrays import Array
from rankwright.rankings.data import ranks_of

SLIDES = "slides"
RANKS = "ranks"


def ranks_under(reading: str, columns: Array) -> Array:
    """Return row × label ranks from a file's label columns, under one of the two readings."""
    return ranks_of(columns) if reading == SLIDES else columns
