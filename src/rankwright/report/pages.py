"""This module renders HTML templates. Every value is escaped, and a page needs no other file."""

import base64
import math
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import numpy as np
import pandas as pd


def _number(value: float | None, digits: int = 3, signed: bool = False) -> str:
    if value is None or math.isnan(value):
        return ""
    return f"{value:{'+' if signed else ''}z,.{digits}f}".replace("-", "−")


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else _number(value)


def _figures(value: float) -> str:
    """Format a number with three significant figures, which suits effects in any unit."""
    return np.format_float_positional(value, 3, fractional=False, trim="-").replace("-", "−")


def _statistic(value: float) -> str:
    """Format a number with three decimals, or in words if those would all be zero."""
    if 0 < abs(value) < 0.0005:
        return "under 0.001" if value > 0 else "just below 0"
    return _number(value, 0 if value == round(value) else 3)


def _percent(share: float) -> str:
    return f"{share:.0%}"


def _embedded(path: str) -> str:
    return "data:image/png;base64," + base64.b64encode(Path(path).read_bytes()).decode()


class _ComparisonTable(NamedTuple):
    """Holds one table of a comparison: its column names, and each row's cells by column."""

    columns: list[str]
    rows: dict[str, dict[str, object]]


def _comparison_table(comparison: pd.DataFrame, table: str) -> _ComparisonTable:
    cells = comparison[comparison["table"] == table]
    rows: dict[str, dict[str, object]] = {}
    for cell in cells.to_dict("records"):
        rows.setdefault(cell["row"], {})[cell["column"]] = cell
    return _ComparisonTable(list(cells["column"].unique()), rows)


def render(template: str, **values: Any) -> str:
    """Return the HTML of a template in templates/, filled in with the `values`."""
    return _environment().get_template(template).render(**values)


@cache
def _environment() -> jinja2.Environment:
    """Return the one environment, which compiles each template only once."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(
        number=_number,
        figures=_figures,
        percent=_percent,
        p_value=p_value,
        embedded=_embedded,
        comparison_table=_comparison_table,
        statistic=_statistic,
    )
    return environment
