"""table.tex, which needs no package. It compiles alone, and can be input into a paper."""

import unicodedata

from pylatexenc.latexencode import unicode_to_latex

from rankwright.experiments.conditions import Condition
from rankwright.report.experiment_grid import Cell, Grid, Line, grids_of
from rankwright.studies.summary import Tables

# What pdfLaTeX can set without a package.
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_PLAIN_ENOUGH = "ßæÆœŒøØłŁı×±–—‘’“”"
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
_MARKS = {"win": r"\,\bullet", "loss": r"\,\circ"}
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


def latex_table(tables: Tables) -> str:
    """One tabular of means ± their deviations, with a block for each condition."""
    methods = tables.methods
    body = [_row(["Data set", *map(escaped, methods)])]
    for grid in grids_of(tables):
        body += _block(grid, len(methods), titled=tables.conditions != [Condition()])
    longest = max(map(len, tables.datasets))
    width = 6 + 0.25 * (longest + sum(max(13, len(name)) for name in methods))
    return "\n".join(
        [
            f"% Mean {tables.measure} and its standard deviation. The best of each row is bold.",
            f"% A bullet: {escaped(tables.champion)} is clearly better. A circle: clearly worse.",
            _OPENING % (min(width, 500), min(4 + len(body) / 2, 500)),
            f"\\begin{{tabular}}{{l{'c' * len(methods)}}}",
            r"\hline",
            *body,
            r"\hline",
            r"\end{tabular}%",
            "\\rankwrightend\n",
        ]
    )


def _block(grid: Grid, n_methods: int, titled: bool) -> list[str]:
    rows = [r"\hline"]
    if titled:
        title = f"\\textit{{{escaped(grid.condition.title)}}}"
        rows.append(f"\\multicolumn{{{n_methods + 1}}}{{l}}{{{title}}} \\\\")
    rows += map(_line, grid.lines)
    if grid.totals:
        rows += [r"\hline", *map(_line, grid.totals)]
    if grid.records:
        rows.append(_row(["Wins/ties/losses", *grid.records]))
    return rows


def _line(line: Line) -> str:
    return _row([escaped(line.name), *(_cell(cell, line.digits) for cell in line.cells)])


def _row(cells: list[str]) -> str:
    """In braces, a name that starts with [ or * is not taken for part of the line break above."""
    first, *others = cells
    return " & ".join([f"{{{first}}}", *others]) + r" \\"


def _cell(cell: Cell, digits: int) -> str:
    if cell.value is None:
        return "--"
    value = f"{cell.value:z.{digits}f}"
    shown = f"\\mathbf{{{value}}}" if cell.best else value
    spread = "" if cell.deviation is None else f" \\pm {cell.deviation:.{digits}f}"
    return f"${shown}{spread}{_MARKS.get(cell.outcome, '')}$"
