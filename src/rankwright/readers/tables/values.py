"""This module converts a column of attributes, covariates or weights to numbers or categories."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.readers.cells import cleaned, folded, is_missing, text_of
from rankwright.readers.doubts import Advice
from rankwright.readers.tables.table import Column, Table

_SIGNS = str.maketrans({"−": "-"} | dict.fromkeys("$€£¥%'’ \u202f"))
# "NA" and "None" can be real categories.
_NO_CATEGORY = ("-99", "-999", "n/a", "#n/a", "nan", "null", "-", "--", ".", "?")
_THOUSANDS_MARK = {".": ",", ",": "."}
# By decimal mark. Thousands come in threes, after a first group that does not start with 0.
_NUMBER = {
    decimal: re.compile(
        r"[-+]?(?:"
        rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands}][0-9]{{3}})+)(?:[{decimal}][0-9]*)?"
        rf"|[{decimal}][0-9]+"
        r")(?:[eE][-+]?[0-9]{1,2})?"
    )
    for decimal, thousands in _THOUSANDS_MARK.items()
}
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
    cells = [_bare(cell) for cell in column.sample() if not is_missing(cell)]
    numbers = [cell for cell in cells if any(form.fullmatch(cell) for form in _NUMBER.values())]
    return 3 * len(numbers) >= 2 * len(cells)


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


def numbers_in(table: Table, column: Column, advice: Sequence[Advice] = ()) -> Array:
    """Return a column's numbers, NaN where missing. A stray word is refused, with `advice`."""
    if column.series is not None and _is_numeric(column.series):
        numbers: Array = column.series.to_numpy(float, na_value=np.nan)[table.numbers]
    else:
        numbers = _parsed_numbers(table, column, advice)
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


def _bare(text: str) -> str:
    """Remove currency and percent signs, and turn an accountant's (5) into −5."""
    bare = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    return f"-{bare[1:-1]}" if bare.startswith("(") and bare.endswith(")") else bare


def _is_numeric(series: "pd.Series[Any]") -> bool:
    kinds = ("integer", "floating", "mixed-integer-float", "decimal")
    return pd.api.types.infer_dtype(series) in kinds


def _parsed_numbers(table: Table, column: Column, advice: Sequence[Advice]) -> Array:
    """Parse the numbers with the decimal mark that fits the whole column."""
    texts = ["" if is_missing(value) else _bare(value) for value in column.values]
    fits = {
        mark: np.array([not text or bool(form.fullmatch(text)) for text in texts])
        for mark, form in _NUMBER.items()
    }
    mark = "." if fits["."].sum() >= fits[","].sum() else ","
    if not fits[mark].all():
        row = fits[mark][column.codes].argmin()
        cell = column.cell(row)[:80]
        message = (
            f"'{cell}' in column '{column.name}' is not a number. Leave a missing value blank."
        )
        raise table.error(message, row, advice)
    if fits[","].all() and fits["."].all():
        _refuse_doubtful_marks(table, column, texts)
    plain = str.maketrans({mark: ".", _THOUSANDS_MARK[mark]: None})
    numbers: Array = np.array([float(text.translate(plain) or "nan") for text in texts])
    return numbers[column.codes]


def _refuse_doubtful_marks(table: Table, column: Column, texts: list[str]) -> None:
    """Refuse 1,234 as ambiguous, and also 1.234 in a file separated by semicolons.

    Such files come from countries that write decimal commas.
    """
    marks = ",." if table.form.endswith("semicolons") else ","
    doubtful = np.array([any(mark in text for mark in marks) for text in texts])
    if doubtful.any():
        row = doubtful[column.codes].argmax()
        raise table.error(
            f"in '{column.cell(row)}' (column '{column.name}') the mark could be for decimals or "
            "for thousands. Write the numbers without thousands marks, or with another decimal.",
            row,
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
