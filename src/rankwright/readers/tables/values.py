"""This module converts a column of attributes, covariates or weights to numbers or categories."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.options import DECIMAL_MARKS
from rankwright.readers.cells import cleaned, folded, is_missing, text_of
from rankwright.readers.doubts import Advice
from rankwright.readers.tables.amounts import (
    SIGNS,
    Amount,
    amounts_in,
    is_in_unit,
    parse,
    size_gap,
    split_amount,
    unit_of,
)
from rankwright.readers.tables.table import SAMPLE_ROWS, Column, Table
from rankwright.readers.words import OPT_OUT

# "NA" and "None" can be real categories.
_NO_CATEGORY = ("-99", "-999", "n/a", "#n/a", "nan", "null", "-", "--", ".", "?")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"(?:\w+, )?(?:"  # a weekday
    r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"
    rf"|\d\d?\w*[-. ]+{_MONTH}[-, ]+\d{{2,4}}"
    rf"|{_MONTH} \d\d?\w*,? \d{{4}}"
    r")(?:[ t,].*)?"  # a time
)


def holds_dates(column: Column) -> bool:
    cells = [cell[:60].casefold() for cell in column.sample() if not is_missing(cell)]
    return 2 * sum(bool(_DATE.fullmatch(cell)) for cell in cells) > len(cells)


def holds_numbers(column: Column) -> bool:
    """Return whether at least two thirds of the cells are numbers.

    A stray word among them is then reported as an error, and does not make them categories.
    """
    amounts = [split_amount(cell) for cell in column.sample() if not is_missing(cell)]
    numbers = [amount for amount in amounts if amount and _is_plain_number(amount)]
    return 3 * len(numbers) >= 2 * len(amounts)


def _is_plain_number(amount: Amount) -> bool:
    is_valid = any(parse(amount.digits, decimal) is not None for decimal in DECIMAL_MARKS)
    return is_valid and not amount.unit.strip(SIGNS + " ")


def holds_quantities(column: Column) -> bool:
    """Return whether all cells are numbers in one unit, such as "$9.99/month" or "16 GB"."""
    texts = column.values[:SAMPLE_ROWS]
    amounts = amounts_in(text for text in texts if not (is_missing(text) or OPT_OUT.match(text)))
    unit = unit_of(amounts)
    return bool(unit.strip(SIGNS)) and all(is_in_unit(amount, unit) for amount in amounts)


def holds_amounts(column: Column) -> bool:
    """Return whether the cells are numbers, with a unit or without."""
    return holds_numbers(column) or holds_quantities(column)


def unit_in(column: Column) -> str:
    """Return the unit in which a column's numbers are written, or "" if they are bare."""
    return unit_of(amounts_in(text for text in column.sampled.values if not is_missing(text)))


def typed(table: Table, column: Column, as_category: bool) -> "pd.Series[Any]":
    """Return a column as numbers or as categories. One from a DataFrame keeps its type."""
    if column.series is not None:
        return _as_given(table, column, column.series, as_category)
    if as_category or not holds_numbers(column):
        return _categories(column)
    advice = Advice("If the column holds categories", {"categorical": [column.name]})
    numbers = numbers_in(table, column, [advice])
    unanswered = numbers == -99  # Qualtrics' code, unless other numbers are negative too
    if (numbers[~unanswered] < 0).any():
        return pd.Series(numbers)
    return pd.Series(np.where(unanswered, np.nan, numbers))


def numbers_in(
    table: Table, column: Column, advice: Sequence[Advice] = (), near: Sequence[float] = ()
) -> Array:
    """Return a column's numbers, NaN where missing. A stray word is refused, with `advice`.

    `near` has numbers of the expected size, which settle whether 1.299 is a thousand and more.
    """
    if column.series is not None and _is_numeric(column.series):
        numbers: Array = column.series.to_numpy(float, na_value=np.nan)[table.numbers]
    else:
        numbers = _parsed_numbers(table, column, advice, near)
    huge = np.abs(numbers) > 1e100
    if huge.any():
        raise table.error(f"the number in column '{column.name}' is too large.", huge.argmax())
    return numbers


def counts_in(table: Table, column: Column) -> Array:
    """Return a column's counts, with 0 for an empty cell."""
    counts = np.nan_to_num(numbers_in(table, column))
    if (wrong := (counts < 0) | (counts >= 1e12)).any():
        raise table.error(f"the count in '{column.name}' is not from 0 to 10¹².", wrong.argmax())
    return counts


def _is_numeric(series: "pd.Series[Any]") -> bool:
    kinds = ("integer", "floating", "mixed-integer-float", "decimal")
    return pd.api.types.infer_dtype(series) in kinds


def _parsed_numbers(
    table: Table, column: Column, advice: Sequence[Advice], near: Sequence[float]
) -> Array:
    """Parse the numbers with the unit and the decimal mark that fit the whole column."""
    filled = np.flatnonzero([not is_missing(text) for text in column.values])
    amounts = amounts_in(column.values[filled])
    unit = unit_of(amounts)
    digits = [amount.digits if amount and is_in_unit(amount, unit) else "?" for amount in amounts]
    by_mark = {"point": np.array([parse(text, "point") for text in digits], dtype=float)}
    # One cell such as 0.5 rules out the comma, which saves parsing a long column twice.
    if np.isnan(by_mark["point"]).any() or all(parse(text, "comma") is not None for text in digits):
        by_mark["comma"] = np.array([parse(text, "comma") for text in digits], dtype=float)
    mark = min(by_mark, key=lambda mark: np.isnan(by_mark[mark]).sum())
    if (wrong := np.isnan(by_mark[mark])).any():
        row = np.isin(column.codes, filled[wrong]).argmax()
        what = (
            f"a number in '{unit}'" if unit.strip(SIGNS) or amounts[wrong.argmax()] else "a number"
        )
        message = f"'{column.cell(row)[:80]}' in column '{column.name}' is not {what}."
        raise table.error(f"{message} Leave a missing value blank.", row, advice)
    if "comma" in by_mark and not np.isnan(by_mark["comma"] + by_mark["point"]).any():
        mark = _settled_mark(table, by_mark, unit, near) or _ask_for_mark(table, column)
    numbers = np.full(len(column.values), np.nan)
    numbers[filled] = by_mark[mark]
    return np.asarray(numbers[column.codes])


def _settled_mark(
    table: Table, by_mark: dict[str, Array], unit: str, near: Sequence[float]
) -> str | None:
    """Return the decimal mark of a column that both marks fit, or None if the user has to say."""
    is_marked = by_mark["point"] != by_mark["comma"]
    if table.decimal or not is_marked.any():
        return table.decimal or "point"
    sizes = {mark: np.abs(numbers[is_marked]) for mark, numbers in by_mark.items()}
    for_decimals, for_thousands = sorted(sizes, key=lambda mark: sizes[mark].sum())
    if (sizes[for_decimals] > sizes[for_thousands]).any():
        return None  # both marks are used, for the same thing
    unmarked = np.array(near) if len(near) else by_mark["point"][~is_marked]
    gap = size_gap(sizes[for_decimals], unmarked)
    # Programs write decimal points, and no units. A file with semicolons has decimal commas.
    is_by_hand = unit.strip("%") or len(near) or table.form.endswith("semicolons")
    if for_decimals == "point" and not is_by_hand:
        return "point" if gap < 10 else None
    if gap > 100:
        return for_thousands
    if len(near):
        return for_decimals if gap < 10 else None
    return "point" if for_thousands == "point" and unit[:1] in ("$", "£", "¥") else None


def _ask_for_mark(table: Table, column: Column) -> NoReturn:
    row = column.mapped(lambda text: bool(re.search(r"\d[.,]\d", text)), bool).argmax()
    raise table.error(
        f"in '{column.cell(row)}' (column '{column.name}') the mark could be for decimals or for "
        "thousands. Write the numbers without thousands marks, or with another decimal.",
        row,
        [Advice(f"If decimals follow a {mark}", {"decimal": mark}) for mark in DECIMAL_MARKS],
    )


def _categories(column: Column) -> "pd.Series[Any]":
    """Return the texts, None where missing. Variants of a text take its commonest spelling."""
    counts = Counter(dict(zip(column.values, np.bincount(column.codes), strict=True)))
    spelling: dict[str, str] = {}
    for value, _ in counts.most_common():
        spelling.setdefault(folded(value), value)
    spelling |= dict.fromkeys(_NO_CATEGORY, "")
    texts = column.mapped(lambda value: spelling[folded(value)] or None, object)
    return pd.Series(texts, dtype=object)


def _as_given(
    table: Table, column: Column, series: "pd.Series[Any]", as_category: bool
) -> "pd.Series[Any]":
    if isinstance(series.dtype, pd.CategoricalDtype):
        texts = [cleaned(text_of(level)) for level in series.dtype.categories]
        levels = [text for text in dict.fromkeys(texts) if text]
        dtype = pd.CategoricalDtype(levels, series.dtype.ordered)
        return pd.Series(column.mapped(lambda text: text or None, object), dtype=dtype)
    if _is_numeric(series) and not as_category:
        return pd.Series(numbers_in(table, column))
    return _categories(column)
