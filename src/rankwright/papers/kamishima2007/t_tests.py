"""This module runs the paired t-tests against CC, which make up Table 5."""

from typing import NamedTuple

import pandas as pd
import scipy

from rankwright.arrays import Array
from rankwright.papers.kamishima2007.draws import Margin, Pool

BASELINE = "CC"


class TTests(NamedTuple):
    """Holds Student's t in each draw, and its degrees of freedom."""

    t: Array
    degrees: int

    @property
    def p(self) -> Array:
        """The two-sided p-value in each draw."""
        p_values: Array = 2 * scipy.special.stdtr(self.degrees, -abs(self.t))
        return p_values


def rivals(pool: Pool) -> list[str]:
    """Return the methods that can be tested against CC."""
    return [name for name in pool.methods if name != BASELINE] if BASELINE in pool.methods else []


def lead_over_cc(pool: Pool, method: str, margin: Margin) -> Array:
    """Return the method's ρ minus CC's, as type × universe × example set."""
    return pool.within(pool.rho(method) - pool.rho(BASELINE), margin)


def against_cc(pool: Pool, method: str, margin: Margin) -> TTests:
    return TTests(*pool.t_values(lead_over_cc(pool, method, margin)))


def t_tests(pool: Pool) -> pd.DataFrame:
    """Return t_tests.csv: for each margin, the mean lead, the mean t of a draw, and that t's p."""
    rows = []
    for margin in pool.margins():
        for method in rivals(pool):
            tests = against_cc(pool, method, margin)
            typical = tests._replace(t=tests.t.mean())
            lead = lead_over_cc(pool, method, margin).mean()
            rows.append((method, *margin, lead, typical.t, typical.p))
    return pd.DataFrame(rows, columns=["method", "length", "n_orders", "difference", "t", "p"])
