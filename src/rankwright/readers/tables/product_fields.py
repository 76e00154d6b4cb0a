"""This module sorts Qualtrics' conjoint fields into a column per task, product and attribute.

Each respondent may see the attributes in a different order, so one field can hold a different
attribute in each row.
"""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rankwright.readers.tables.design import attribute_in
from rankwright.readers.tables.grid import cells_of
from rankwright.readers.tables.table import Column, Table

# For each pattern of a field's header, the header of the field that names its attribute.
_FORMATS = {
    r"(?P<start>[A-Za-z])[-.](?P<task>\d+)[-.](?P<product>\d+)[-.](?P<row>\d+)": (
        "{start}-{task}-{row}"
    ),
    r"(?i)(?P<row>.+)\.(?P<task>\d+)\.(?P<product>\d+)_CBCONJOINT": "{row}.DISPLAY_NAME",
}
_MOST_ATTRIBUTES = 100


class _Field(NamedTuple):
    """This is one field of one product.

    Attributes:
        levels: The level that each respondent saw.
        names: The attribute that each of those levels belongs to, if a column gives it.
        row: The field's row on the screen. Without `names`, this is the attribute's name.
    """

    levels: Column
    names: Column | None
    row: str


def with_products(table: Table) -> Table:
    """Replace fields such as F-2-1-3 (task, product, row) or feature3.2.1_CBCONJOINT."""
    by_header = {column.header.replace(".", "-").casefold(): column for column in table.columns}
    products: dict[tuple[int, int], list[_Field]] = {}
    for pattern, naming in _FORMATS.items():
        for column in table.columns:
            if match := re.fullmatch(pattern, column.header):
                names = by_header.get(naming.format(**match.groupdict()).replace(".", "-").lower())
                if names or "start" not in match.groupdict():
                    key = int(match["task"]), int(match["product"])
                    products.setdefault(key, []).append(_Field(column, names, match["row"]))
    if len(products) < 2:
        return table
    fields = [field for product_fields in products.values() for field in product_fields]
    spelled = (field.names.values if field.names else [field.row] for field in fields)
    attributes = list(dict.fromkeys(name for names in spelled for name in names if name))
    if len(attributes) > _MOST_ATTRIBUTES:
        raise table.error(f"its fields name more than {_MOST_ATTRIBUTES} attributes of products.")
    added = [
        _gathered(attribute_in(task, product, name), name, product_fields)
        for (task, product), product_fields in sorted(products.items())
        for name in attributes
    ]
    used = {column for field in fields for column in (field.levels, field.names)}
    return replace(
        table, columns=[*(column for column in table.columns if column not in used), *added]
    )


def _gathered(header: str, attribute: str, fields: list[_Field]) -> Column:
    texts = np.full(len(fields[0].levels.codes), "", dtype=object)
    for levels, names, row in fields:
        holds_it = names.mapped(attribute.__eq__, bool) if names else row == attribute
        texts = np.where(holds_it, levels.values[levels.codes], texts)
    cells = cells_of(texts)
    return Column(header, cells.codes, cells.texts, header, label=header)
