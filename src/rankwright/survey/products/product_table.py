"""This module reads and checks a user's table of products.

A *coding* says how the options' attributes, such as brand and price, become coefficients.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import listing
from rankwright.fitting.attribute import Attribute
from rankwright.fitting.coding import OPT_OUT, Coding
from rankwright.readers.cells import word_of
from rankwright.readers.side_tables import file_table
from rankwright.readers.tables.frames import frame_grid
from rankwright.readers.tables.table import Column, Table, names_of
from rankwright.readers.tables.tidy import table_of
from rankwright.readers.tables.values import numbers_in
from rankwright.readers.words import THING, tokens

MOST_PRODUCTS = 200
MOST_CURVES = 30
MOST_RANGES_BEYOND = 10


class ProductTable(NamedTuple):
    """This holds a row for each product, indexed by its name, and notes on what was not used."""

    frame: pd.DataFrame
    notes: list[str]


def user_table(source: Any, encoding: str | None) -> Table:
    """Return the table in a file or a DataFrame."""
    if isinstance(source, pd.DataFrame):
        return table_of(frame_grid(source))
    return file_table(Path(source), encoding)


def read_products(
    source: Any,
    coding: Coding,
    most: int,
    encoding: str | None,
    *,
    is_real: bool = False,
    is_open: Callable[[pd.Index], Array] | None = None,
) -> ProductTable:
    """Read at most `most` products from a file or a DataFrame. An error names the row at fault.

    Args:
        is_real: Whether this is a real market and not a what-if. A number far beyond those shown
            is then refused, since it must be mistyped or in another unit.
        is_open: A function from the products' names to a mask of the cells that may be blank, by
            product and attribute.
    """
    table = user_table(source, encoding)
    if len(table) > most:
        raise table.error(f"{len(table):,} products is past the limit of {most}.")
    if len(table) + coding.has_opt_out < 2:
        raise table.error('the survey had no "none of these", so a share needs two products.')
    needs = f"Each product needs {listing(coding.names, 100)}."
    columns = {name: column_of(table, name, needs) for name in coding.names}
    others = [column for column in table.columns if column not in columns.values()]
    likely_names = [column for column in others if THING.match(column.header)]
    name_column = next(iter(likely_names or others), None)
    names = _names_in(table, name_column, coding)
    open_cells = is_open(names) if is_open else np.zeros((len(names), len(columns)), bool)
    values = {}
    for attribute, may_be_blank in zip(coding.attributes, open_cells.T, strict=True):
        values[attribute.name] = values_in(table, columns[attribute.name], attribute, may_be_blank)
        if not attribute.levels:
            _refuse_impossible(table, attribute, values[attribute.name], is_real)
    products = pd.DataFrame(values, names)
    notes = [f"In the table of products: {note}" for note in table.notes]
    if unused := [column for column in others if column is not name_column]:
        notes.append(f"{names_of(unused)} changes no share: the survey had no such attribute.")
    return ProductTable(products, notes)


def values_in(
    table: Table, column: Column, attribute: Attribute, is_open: Array | bool = False
) -> Any:
    """Return each row's level, spelled as in the survey, or its number for a quantity.

    An attribute that did not apply to some products may be blank, or 0 if that was never a value.
    """
    is_blank = column.mapped(lambda text: not text, bool)
    if not attribute.levels:
        values = numbers_in(table, column, near=attribute.values)
        if attribute.is_optional and not attribute.values[0] <= 0 <= attribute.values[-1]:
            values = np.where(values == 0, np.nan, values)
        is_blank = np.isnan(values)
    else:
        spelled = {word_of(level): level for level in attribute.levels}
        values = column.mapped(lambda text: spelled.get(word_of(text)), object)
    if (is_missing := pd.isna(values) & ~(is_blank & (attribute.is_optional | is_open))).any():
        text = column.cell(is_missing.argmax())[:80]
        message = f"'{attribute.name}' has no value."
        if attribute.levels and text:
            message = (
                f"'{text}' is no level of '{attribute.name}'. "
                f"The survey showed {listing(attribute.levels, 30)}."
            )
        raise table.error(message, is_missing.argmax())
    return values


def _refuse_impossible(table: Table, attribute: Attribute, values: Array, is_real: bool) -> None:
    least, most = attribute.values[0], attribute.values[-1]
    reach = MOST_RANGES_BEYOND * (most - least) if is_real else np.inf
    floor = max(least - reach, 0) if least >= 0 else least - reach
    if (is_impossible := (values < floor) | (values > most + reach)).any():
        row = is_impossible.argmax()
        message = (
            f"'{attribute.name}' cannot be {values[row]:.10g}. "
            f"The survey showed it from {least:.10g} to {most:.10g}."
        )
        raise table.error(message, row)


def column_of(table: Table, name: str, needs: str) -> Column:
    """Return the one column of this name. Otherwise the error says what the table `needs`."""
    alike = [column for column in table.columns if tokens(column.header) == tokens(name)]
    matches = table.called(name) or alike
    if len(matches) != 1:
        header = replace(table, numbers=np.maximum(table.header_rows, 1))
        raise header.error(f"there must be one column '{name}'. {needs}", 0)
    return matches[0]


def _names_in(table: Table, column: Column | None, coding: Coding) -> pd.Index:
    numbered = [f"product {row + 1}" for row in range(len(table))]
    if column is None:
        return pd.Index(numbered)
    names = pd.Index([column.cell(row) or numbered[row] for row in range(len(table))])
    is_taken = names.duplicated() | ((names.str.casefold() == OPT_OUT) & coding.has_opt_out)
    if is_taken.any():
        row = int(is_taken.argmax())
        message = (
            f"'{names[row]}' is another row's name, or the opt-out's. Give each product its own "
            'name, and leave out "none of these", which needs no row.'
        )
        raise table.error(message, row)
    return names
