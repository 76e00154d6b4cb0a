"""This module writes LaTeX tables that need no package, and compile alone or inside a paper."""

import unicodedata

from pylatexenc.latexencode import unicode_to_latex

# What pdfLaTeX can set without a package.
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_PLAIN_ENOUGH = "ßæÆœŒøØłŁı×±–—‘’“”"
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
# LaTeX makes \@nodocument \relax once a document has begun.
_OPENING = r"""\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\rankwrightend{}%%
\else
  \documentclass{article}
  \usepackage[paperwidth=%dcm, paperheight=%dcm, margin=1cm]{geometry}
  \pagestyle{empty}
  \def\rankwrightend{\end{document}}
  \begin{document}\noindent
\fi"""


def escaped(text: str) -> str:
    """Escape text for LaTeX. A character that pdfLaTeX cannot set is shown as its code point."""
    plain = unicodedata.normalize("NFKC", " ".join(text.split()))
    settable = (
        character if _can_be_set(character) else f"[U+{ord(character):04X}]" for character in plain
    )
    latex: str = unicode_to_latex("".join(settable))
    # In LaTeX's default font, -- and | would print as dashes.
    return latex.replace("--", "-{}-").replace("|", "$|$")


def _can_be_set(character: str) -> bool:
    letter, *marks = list(unicodedata.normalize("NFD", character))
    is_latin = letter.isascii() and letter.isprintable() and len(marks) <= 1
    return (is_latin and set(marks) <= set(_ACCENTS)) or character in _PLAIN_ENOUGH + _GREEK


def row(cells: list[str]) -> str:
    """Join cells into a row.

    The first cell is in braces, or a leading [ or * would be read as part of the line break above.
    """
    first, *others = cells
    return " & ".join([f"{{{first}}}", *others]) + r" \\"


def block_title(title: str, n_columns: int) -> str:
    """Return a row that spans the first column and `n_columns` more."""
    return f"\\multicolumn{{{n_columns + 1}}}{{l}}{{\\textit{{{escaped(title)}}}}} \\\\"


def tabular(body: list[str], n_columns: int, comments: list[str], characters: int) -> str:
    """Return the whole file.

    Args:
        body: The rows.
        n_columns: The number of columns after the first, which names the rows.
        comments: Lines that head the file.
        characters: The rough width of a row, which sets the page size when the file is compiled
            alone.
    """
    return "\n".join(
        [
            *(f"% {comment}" for comment in comments),
            _OPENING % (min(6 + characters / 4, 500), min(4 + len(body) / 2, 500)),
            f"\\begin{{tabular}}{{l{'c' * n_columns}}}",
            r"\hline",
            *body,
            r"\hline",
            r"\end{tabular}%",
            "\\rankwrightend\n",
        ]
    )
