"""This module finds fonts for the names of items and groups, whatever their writing system."""

import re
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

DEFAULT_FONT = "DejaVu Sans"
NO_FONT = (
    "This machine has no font for some characters, which are shown as code points. "
    "Install one, such as Noto, and draw the figure again."
)


def make_legible(figure: Figure) -> bool:
    """Give the figure's texts the fonts that they need.

    A character that no installed font has is replaced by its code point, and a note says so.

    Returns:
        Whether every character has a font.
    """
    texts = figure.findobj(Text)
    missing = {
        character for text in texts for character in text.get_text() if character.isprintable()
    }
    missing -= _characters_of(font_manager.findfont(DEFAULT_FONT))
    families = [DEFAULT_FONT]
    for font in _installed() if missing else ():
        if covered := missing & _characters_of(font.fname):
            families.append(font.name)
            missing -= covered
        if not missing:
            break
    for text in texts:
        text.set_fontfamily(families)
    if missing:
        runs = re.compile(f"[{re.escape(''.join(sorted(missing)))}]+")
        for text in texts:
            text.set_text(runs.sub(_as_code_points, text.get_text()))
        bottom = min(figure.get_tightbbox().y0 / figure.get_figheight(), 0)
        figure.text(1, bottom - 0.02, NO_FONT, ha="right", va="top", fontsize=7, color="#c25400")
    return not missing


def _installed() -> list[font_manager.FontEntry]:
    """Return the installed regular fonts, with the sans-serif ones first.

    Matplotlib's cached list misses any font that was installed later, so those are added.
    """
    manager = font_manager.fontManager
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with suppress(RuntimeError, OSError, NotImplementedError):  # such as a bitmap font
            manager.addfont(path)
    regular = [
        font
        for font in manager.ttflist
        # The font "Last Resort" claims every character, but draws only a box.
        if (font.weight, font.style) == (400, "normal") and "Last Resort" not in font.name
    ]
    return sorted(
        regular, key=lambda font: ("Sans" not in font.name, "Mono" in font.name, font.name)
    )


@cache
def _characters_of(path: str) -> set[str]:
    with suppress(RuntimeError, OSError):
        return set(map(chr, FT2Font(path).get_charmap()))
    return set()


def _as_code_points(run: re.Match[str]) -> str:
    points = " ".join(f"U+{ord(character):04X}" for character in run[0][:2])
    return f"[{points}{'…' if len(run[0]) > 2 else ''}]"
