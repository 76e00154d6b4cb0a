"""The look of every figure, and how it is saved."""

import re
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.text import Text

from rankwright.files import Location, replacing
from rankwright.report.fonts import make_legible

# Okabe and Ito's colours, which stay apart for colour-blind readers, and three more.
COLOURS = [
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9"),
    *("#D55E00", "#444444", "#999933", "#882255", "#999999"),
]
MARKERS = "os^Dv<>PXh"
# XML cannot hold these, and no font draws them.
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_UNDATED = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}

matplotlib.rcParams.update(
    {"font.size": 9, "axes.spines.top": False, "axes.spines.right": False, "legend.frameon": False}
)


def panels(
    n_rows: int, n_columns: int, size: tuple[float, float], **shared: Any
) -> tuple[Figure, Any]:
    """A figure and its 2-D array of axes, each of the given size in inches."""
    width, height = size
    figure = Figure(figsize=(width * n_columns, height * n_rows), layout="constrained")
    return figure, figure.subplots(n_rows, n_columns, squeeze=False, **shared)


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def style(number: int) -> dict[str, Any]:
    """The keywords that draw the given series of a plot."""
    return {"color": colour(number), "marker": MARKERS[number % len(MARKERS)], "markersize": 4}


def save(figure: Figure, paths: Iterable[Location], dots_per_inch: int = 130) -> bool:
    """As SVG, PNG or PDF by each path's ending, with no date inside, so reruns give the same bytes.

    Returns:
        Whether the machine had a font for every character.
    """
    for text in figure.findobj(Text):
        text.set_text(_CONTROLS.sub(" ", text.get_text()))
    is_legible = None
    # An SVG is drawn with its reader's fonts, so it comes first, while the text is whole.
    for path in sorted(map(Path, paths), key=lambda path: path.suffix != ".svg"):
        if path.suffix != ".svg" and is_legible is None:
            is_legible = make_legible(figure)
        crop = "tight" if is_legible is False or figure.get_layout_engine() is None else None
        undated = _UNDATED.get(path.suffix)
        with replacing(path) as scratch, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")
            figure.savefig(scratch, dpi=dots_per_inch, metadata=undated, bbox_inches=crop)
    return is_legible is not False
