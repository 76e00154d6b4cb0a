"""The paired t-tests against CC, which are Table 5."""

from typing import NamedTuple

import pandas as pd
import scipy

from rankwright.arrays import Array
from rankwright.papers.kamishima2007.draws import Margin, Pool

BASELINE = "CC"


class TTests(NamedTuple):
    """Student's t in each draw, and its degrees of freedom."""

    t: Array
    degrees: int

    @property
    def p(self) -> Array:
        """Two-sided."""
        p_values: Array = 2 * scipy.special.stdtr(self.degrees, -abs(self.t))
        return p_values


def rivals(pool: Pool) -> list[str]:
    """Return the methods that can be tested against CC."""
    return [name for name in pool.methods if name != BASELINE] if BASELINE in pool.methods else []


def lead_over_cc(pool: Pool, method: str, margin: Margin) -> Array:
    """Return type × universe × example set: the method's ρ less CC's."""
    return pool.within(pool.rho(method) - pool.rho(BASELINE), margin)


def against_cc(pool: Pool, method: str, margin: Margin) -> TTests:
    return TTests(*pool.t_values(lead_over_cc(pool, method, margin)))


def t_tests(pool: Pool) -> pd.DataFrame:
    """Return t_tests.csv: in every margin, the mean lead, a draw's mean t, and the p of that t."""
    lines = []
    for margin in pool.margins():
        for method in rivals(pool):
            tests = against_cc(pool, method, margin)
            typical = tests._replace(t=tests.t.mean())
            lead = lead_over_cc(pool, method, margin).mean()
            lines.append((method, *margin, lead, typical.t, typical.p))
    return pd.DataFrame(lines, columns=["method", "length", "n_orders", "difference", "t", "p"])
