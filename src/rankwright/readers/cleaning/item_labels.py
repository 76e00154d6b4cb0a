"""This module reads the role `label`: a column with the text to show for each item's code."""

from rankwright.readers.cells import folded
from rankwright.readers.layouts.groups import first_rows_of, groups_of
from rankwright.readers.reading import Reading
from rankwright.readers.tables.table import Table


def labels_in(table: Table, reading: Reading) -> dict[str, str]:
    """Return each item's label. It is enough if one of the item's rows gives it."""
    if "label" not in reading.roles:
        return {}
    names = [*reading.roles.get("item", ()), *reading.roles["label"]]
    if len(names) != 2 or "item" not in reading.roles:
        raise table.error("the role 'label' takes one column, beside one for the role 'item'.")
    items, labels = map(table.named, names)
    label_of: dict[str, str] = {}
    for row in first_rows_of(groups_of([items, labels])):
        item = items.values[items.codes[row]]
        label = labels.values[labels.codes[row]]
        if item and label and folded(label_of.setdefault(item, label)) != folded(label):
            raise table.error(f"'{item}' has two labels, '{label_of[item]}' and '{label}'.", row)
    return label_of
