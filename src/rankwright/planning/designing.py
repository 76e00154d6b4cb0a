"""This module holds `rankwright.design`, which checks a request and returns the design's table."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import stream
from rankwright.errors import RankwrightError
from rankwright.files import Location
from rankwright.planning.item_designs import design_items
from rankwright.planning.lists import read_attributes, read_items
from rankwright.planning.product_designs import design_products
from rankwright.planning.request import DesignRequest, require_whole

MOST = {"shown": 30, "tasks": 1000, "versions": 1000}


def design(
    items: Iterable[Any] | Location | None = None,
    attributes: Mapping[str, Iterable[Any]] | pd.DataFrame | Location | None = None,
    *,
    shown: int | None = None,
    tasks: int | None = None,
    versions: int = 1,
    prohibit: Any = None,
    none: bool = False,
    priors: Any = None,
    sparse: bool = False,
    seed: int = 1,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Choose what each task of a survey shows. Any list may also be a file or a DataFrame.

    Args:
        items: The items of a MaxDiff, of pairs, or of partial rankings.
        attributes: For choices among products, each attribute's levels.
        shown: The items or products in a task. By default 4 items, or 3 products.
        tasks: The tasks for each person. By default enough to show each item three times, or 12
            among products.
        versions: How many different questionnaires to make.
        prohibit: Groups of items of which no two may share a task, such as `[("Tea", "Chai")]`. For
            products, combinations of levels, such as `[{"brand": "Alder", "price": 20}]`.
        none: Whether each task also offers "none of these", in the last position.
        priors: The part-worths that you expect, such as `{"price": -0.05, "brand": {"Alder": 1}}`.
        sparse: Whether a version may be too short to link all the items, if together they do.
        seed: The same seed gives the same design.
        encoding: The files' encoding, if it is not UTF-8.

    Returns:
        A row for each thing shown: `version`, `task`, `position`, and then `item` or a column for
        each attribute. `attrs["notes"]` says how balanced and efficient the design is, and
        `attrs["efficiency"]` or `attrs["d_error"]` has the figure.

    Raises:
        RankwrightError: If there is no such design. The message names the nearest that there is.
    """
    if (items is None) == (attributes is None):
        raise RankwrightError("A design takes either items or attributes.")
    for name, count in {"shown": shown, "tasks": tasks, "versions": versions}.items():
        if count is not None:
            require_whole(name, count, 1 + (name == "shown"), MOST[name])
    require_whole("seed", seed, 0, 2**63)
    request = DesignRequest(shown, tasks, versions, () if prohibit is None else prohibit, encoding)
    rng = stream(seed, "design")
    if items is not None:
        if priors is not None:
            raise RankwrightError("Priors are for attributes. A design of items treats all alike.")
        made = design_items(read_items(items, encoding), request, rng, none=none, sparse=sparse)
    else:
        made = design_products(read_attributes(attributes, encoding), request, rng, priors, none)
    keys = np.indices(made.shape).reshape(3, -1) + 1
    table = pd.DataFrame(dict(zip(("version", "task", "position"), keys, strict=True)))
    table = table.join(made.options)
    table.attrs.update(made.figures, notes=made.notes)
    return table
