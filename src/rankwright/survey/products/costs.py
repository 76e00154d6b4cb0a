"""This module reads and checks a user's table of what a product costs to make."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import listing
from rankwright.fitting.attribute import Attribute
from rankwright.fitting.coding import Coding
from rankwright.readers.cells import word_of
from rankwright.readers.tables.table import Table
from rankwright.readers.tables.values import numbers_in
from rankwright.readers.words import tokens
from rankwright.survey.products.product_table import column_of, user_table

COLUMNS = ["attribute", "level", "cost"]
MOST_ROWS = 1000


class CostOf(NamedTuple):
    """This is what one row is the cost of: a level, a unit of a quantity, or every product."""

    attribute: str | None
    level: str | None


class Costs(NamedTuple):
    """This holds each row's cost, and notes on what the table leaves out."""

    rows: dict[CostOf, float]
    notes: list[str]

    def of(self, products: pd.DataFrame) -> Array:
        """Return what each product costs. An attribute that does not apply costs nothing."""
        total = np.zeros(len(products))
        for (attribute, level), cost in self.rows.items():
            if attribute is None:
                total += cost
            elif level is None:
                total += cost * products[attribute].to_numpy(float, na_value=0)
            else:
                total += cost * (products[attribute] == level).to_numpy()
        return total


NO_COSTS = Costs({}, [])


def read_costs(source: Any, coding: Coding, encoding: str | None) -> Costs:
    """Read the costs from a file or a DataFrame. An error names the row at fault."""
    table = user_table(source, encoding)
    if len(table) > MOST_ROWS:
        raise table.error(f"{len(table):,} costs is past the limit of {MOST_ROWS:,}.")
    needs = f"A table of costs has the columns {listing(COLUMNS)}."
    names, levels, amounts = (column_of(table, name, needs) for name in COLUMNS)
    rows: dict[CostOf, float] = {}
    for row, cost in enumerate(numbers_in(table, amounts)):
        subject = _subject(table, row, names.cell(row), levels.cell(row), coding)
        if np.isnan(cost):
            raise table.error("the cost is missing. Write 0 if it costs nothing.", row)
        if subject in rows:
            what = f"'{subject.level or subject.attribute}'" if subject.attribute else "the base"
            raise table.error(f"an earlier row already gives the cost of {what}.", row)
        rows[subject] = float(cost)
    if (least := _least_cost(rows, coding)) < -1e-9:
        message = f"with this row a product could cost {least:.10g}, which is less than nothing."
        raise table.error(message, np.argmin(list(rows.values())))
    skipped = [f"In the table of costs: {note}" for note in table.notes]
    return Costs(rows, [*skipped, *_on_missing_rows(rows, coding)])


def attribute_called(name: str, coding: Coding) -> Attribute | None:
    """Return the attribute that a user means by a name, however it is capitalised or spaced."""
    if name in coding.names:
        return coding.attribute(name)
    alike = (each for each in coding.attributes if tokens(each.name) == tokens(name))
    return next(alike, None) if tokens(name) else None


def _subject(table: Table, row: int, name: str, level: str, coding: Coding) -> CostOf:
    if not name:
        if level:
            raise table.error(f"the level '{level[:80]}' needs its attribute.", row)
        return CostOf(None, None)
    if (attribute := attribute_called(name, coding)) is None:
        message = (
            f"'{name[:80]}' is no attribute. The survey had {listing(coding.names, 100)}. "
            "For the cost that every product has, leave the attribute empty."
        )
        raise table.error(message, row)
    if not attribute.levels:
        if level and not (attribute.is_flag and word_of(level) in ("1", "yes")):
            message = (
                f"'{attribute.name}' is a number. Leave its level empty, "
                "and give the cost of one unit."
            )
            raise table.error(message, row)
        return CostOf(attribute.name, None)
    spelled = {word_of(each): each for each in attribute.levels}
    if word_of(level) not in spelled:
        fault = f"'{level[:80]}' is no level of" if level else "a level is needed for"
        message = f"{fault} '{attribute.name}'. The survey showed {listing(attribute.levels, 30)}."
        raise table.error(message, row)
    return CostOf(attribute.name, spelled[word_of(level)])


def _least_cost(rows: dict[CostOf, float], coding: Coding) -> float:
    """Return the cost of the cheapest product. A level may be a saving, with a negative cost."""
    least = rows.get(CostOf(None, None), 0.0)
    for attribute in coding.attributes:
        per_unit = rows.get(CostOf(attribute.name, None), 0.0)
        by_level = [rows.get(CostOf(attribute.name, level), 0.0) for level in attribute.levels]
        least += min(by_level or [per_unit * value for value in attribute.values])
    return least


def _on_missing_rows(rows: dict[CostOf, float], coding: Coding) -> list[str]:
    notes = []
    if CostOf(None, None) not in rows:
        notes.append("The costs have no base cost, which would be a row without an attribute.")
    for attribute in coding.attributes:
        missing = [level for level in attribute.levels if CostOf(attribute.name, level) not in rows]
        if 0 < len(missing) < len(attribute.levels):
            notes.append(
                f"The costs have no row for {listing(missing, 30)} of '{attribute.name}', "
                "so that adds nothing to the cost."
            )
    return notes
