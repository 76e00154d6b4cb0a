"""Fonts for the user's names, in whatever script they are."""

import re
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

OWN_FONT = "DejaVu Sans"
NO_FONT = (
    "This machine has no font for some characters, which stand as code points. "
    "Install one, such as Noto, and draw the figure again."
)


def make_legible(figure: Figure) -> bool:
    """Give the figure's texts the fonts that they need. Where there is none, it says so instead.

    Returns:
        Whether every character has a font.
    """
    texts = figure.findobj(Text)
    missing = {own for text in texts for own in text.get_text() if own.isprintable()}
    missing -= _characters_of(font_manager.findfont(OWN_FONT))
    families = [OWN_FONT]
    for font in _installed() if missing else ():
        if found := missing & _characters_of(font.fname):
            families.append(font.name)
            missing -= found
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
    """Those without serifs first. Matplotlib's own list misses any that came after it was made."""
    manager = font_manager.fontManager
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with suppress(RuntimeError, OSError, NotImplementedError):  # such as a bitmap font
            manager.addfont(path)
    regular = [
        font
        for font in manager.ttflist
        # The last resort has a box for every character.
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
