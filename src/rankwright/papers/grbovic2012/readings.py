"""Two ways to read the KEBI files.

The files hold ranks, but the slides' losses appear only if those columns are taken for orders.
Reading `slides` does the same, and by default is the one compared with them. Reading `ranks` takes
the files as they are meant.
"""

from rankwright.arrays import Array
from rankwright.rankings.data import ranks_of

SLIDES = "slides"
RANKS = "ranks"


def ranks_under(reading: str, columns: Array) -> Array:
    """Row × label ranks from a file's label columns."""
    return ranks_of(columns) if reading == SLIDES else columns
