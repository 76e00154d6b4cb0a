"""This module writes amounts with their units, and money with one precision for a whole report."""

import unicodedata
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.fitting.covariance import Z_95
from rankwright.survey.findings.wording import number
from rankwright.survey.labels import split_unit
from rankwright.survey.privacy.results import Results


class NumberFormat(NamedTuple):
    """This says how all the figures of one chart, and the sentences on it, are written.

    Attributes:
        decimals: The decimals that are kept. With −1, figures are rounded to tens.
        is_signed: Whether a positive figure gets a plus sign.
    """

    decimals: int
    unit: str = ""
    is_signed: bool = False

    def rounded(self, value: float) -> float:
        return round(float(value), self.decimals) + 0.0  # no negative zero

    def __call__(self, value: float) -> str:
        value = self.rounded(value)
        sign = "+" if self.is_signed and value > 0 else ""
        digits = f"{sign}{value:,.{self.shown_decimals}f}".replace("-", "−")
        return in_unit(digits, self.unit)

    @property
    def shown_decimals(self) -> int:
        """Money with one decimal is still written with two, as in $1.30."""
        is_money = any(map(_is_currency_sign, self.unit))
        return 2 if is_money and self.decimals == 1 else max(self.decimals, 0)


PER_CENT = NumberFormat(0, "%")
SCALES = {"share": NumberFormat(1), "rating": NumberFormat(0), "part-worth": NumberFormat(2)}
MEASURES = {"share": "Preference points", "rating": "Rating", "part-worth": "Appeal"}


def around(unit: str) -> tuple[str, str]:
    """Return what stands before and after the digits, such as "$" and "/month"."""
    amount, slash, period = unit.partition("/")
    if any(map(_is_currency_sign, amount)):
        return amount.strip(), slash + period
    return "", unit if unit[:1] in '%°"/' else f" {unit}"


def in_unit(digits: str, unit: str) -> str:
    """Put a number that is already written in its unit, as in "−€250" or "110 km"."""
    before, after = around(unit)
    unsigned = digits.lstrip("+−")
    return f"{digits.removesuffix(unsigned)}{before}{unsigned}{after}"


def unit_of(results: Results, column: str) -> str:
    """Return the unit that a column's cells or its header give, or else an empty text."""
    return results.reading.units.get(column) or split_unit(column).unit


def heading_of(results: Results, column: str) -> str:
    """Return a column's name with its unit, as in "price (€)", to head its bare numbers."""
    unit = unit_of(results, column)
    return results.labels.noun(column) + (f" ({unit})" if unit else "")


def shown_value(results: Results, column: str, value: float) -> str:
    """Write a value that the survey showed, unrounded and with its unit."""
    unit = unit_of(results, column)
    has_cents = value != round(value) and value == round(value, 2) and around(unit)[0]
    return NumberFormat(2, unit)(value) if has_cents else in_unit(number(value), unit)


def money_format(results: Results) -> NumberFormat:
    """Return the format of willingness to pay. It rounds by at most a quarter of any error."""
    assert results.market is not None
    table = results.table("willingness")
    errors = (table["range_high"] - table["range_low"]) / (2 * Z_95)
    return NumberFormat(decimals_for(errors / 2), unit_of(results, str(results.market.price)))


def decimals_for(sizes: "pd.Series[float]") -> int:
    """Return the decimals that show the first digit of the smallest of these sizes."""
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    return -int(np.floor(np.log10(sizes.min()))) if len(sizes) else 2


def _is_currency_sign(character: str) -> bool:
    return unicodedata.category(character) == "Sc"
