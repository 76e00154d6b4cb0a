"""This module sets the look of every figure, and saves figures."""

import re
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from rankwright.files import Location, replacing
from rankwright.report.fonts import make_legible

# Okabe and Ito's colours, which stay apart for colour-blind readers, and three more.
COLOURS = [
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9"),
    *("#D55E00", "#444444", "#999933", "#882255", "#999999"),
]
MARKERS = "os^Dv<>PXh"
# XML cannot hold control characters, and no font draws them.
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_UNDATED = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}

matplotlib.rcParams.update(
    {"font.size": 9, "axes.spines.top": False, "axes.spines.right": False, "legend.frameon": False}
)


def panels(
    n_rows: int, n_columns: int, size: tuple[float, float], **shared: Any
) -> tuple[Figure, Any]:
    """Return a figure and its 2-D array of axes, each of the given size in inches."""
    width, height = size
    figure = Figure(figsize=(width * n_columns, height * n_rows), layout="constrained")
    return figure, figure.subplots(n_rows, n_columns, squeeze=False, **shared)


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def style(number: int) -> dict[str, Any]:
    """Return the colour and marker of a plot's series with this number, as keywords."""
    return {"color": colour(number), "marker": MARKERS[number % len(MARKERS)], "markersize": 4}


def save(figure: Figure, paths: Iterable[Location], dots_per_inch: int = 130) -> bool:
    """Save the figure as SVG, PNG or PDF, according to each path's ending.

    The files hold no date, so a rerun gives the same bytes.

    Returns:
        Whether the machine had a font for every character.
    """
    for text in figure.findobj(Text):
        text.set_text(_CONTROLS.sub(" ", text.get_text()))
    by_ending = {Path(path).suffix: path for path in paths}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        crop = None if figure.get_layout_engine() else _bounding_box(figure)
        # An SVG uses its viewer's fonts, so save it before any character is replaced.
        if svg := by_ending.pop(".svg", None):
            _write(figure, svg, crop, dots_per_inch)
    is_legible = make_legible(figure)
    for path in by_ending.values():
        _write(figure, path, crop if is_legible else _bounding_box(figure), dots_per_inch)
    return is_legible


def _bounding_box(figure: Figure) -> Bbox:
    """Return a box around the whole figure, including any text that sticks out."""
    return figure.get_tightbbox().padded(0.2)


def _write(figure: Figure, path: Location, crop: Bbox | None, dots_per_inch: int) -> None:
    undated = _UNDATED.get(Path(path).suffix)
    with replacing(path) as scratch:
        figure.savefig(scratch, dpi=dots_per_inch, metadata=undated, bbox_inches=crop)
