"""LaTeX tables that need no package. Each compiles alone, and can be input into a paper."""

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
    """Text as it should appear. A character that pdfLaTeX lacks stands as its code point."""
    plain = unicodedata.normalize("NFKC", " ".join(text.split()))
    settable = (each if _can_be_set(each) else f"[U+{ord(each):04X}]" for each in plain)
    latex: str = unicode_to_latex("".join(settable))
    # The default font has other signs in the place of these.
    return latex.replace("--", "-{}-").replace("|", "$|$")


def _can_be_set(character: str) -> bool:
    letter, *marks = list(unicodedata.normalize("NFD", character))
    is_latin = letter.isascii() and letter.isprintable() and len(marks) <= 1
    return (is_latin and set(marks) <= set(_ACCENTS)) or character in _PLAIN_ENOUGH + _GREEK


def row(cells: list[str]) -> str:
    """In braces, a name that starts with [ or * is not taken for part of the line break above."""
    first, *others = cells
    return " & ".join([f"{{{first}}}", *others]) + r" \\"


def block_title(title: str, n_columns: int) -> str:
    """Return a row that spans the first column and `n_columns` more."""
    return f"\\multicolumn{{{n_columns + 1}}}{{l}}{{\\textit{{{escaped(title)}}}}} \\\\"


def tabular(body: list[str], n_columns: int, comments: list[str], characters: int) -> str:
    """Return the whole file.

    Args:
        body: The rows.
        n_columns: How many follow the first column, which names the rows.
        comments: Lines that head the file.
        characters: About how wide a row is, which sets the size of the page when it stands alone.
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
