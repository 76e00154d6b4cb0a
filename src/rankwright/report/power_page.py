"""This module makes the figure and the page of `rankwright power`."""

from collections.abc import Iterable
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from rankwright.files import Location
from rankwright.fitting.covariance import Z_95
from rankwright.planning.sample_size import WANTED_POWER, advice, names_in_table
from rankwright.planning.sizes import MOST_PEOPLE, simulated_sizes, surveys_at
from rankwright.planning.study import PlannedStudy
from rankwright.report.figures import COLOURS, MARKERS, colour, panels, save
from rankwright.report.pages import render

LONGEST_LABEL = 30


def _by_term(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """Return a column of power.csv, with a row for each term and a column for each size."""
    return table.assign(term=names_in_table(table)).pivot_table(
        column, "term", "respondents", sort=False, dropna=False
    )


def save_power_figure(curves: pd.DataFrame, paths: Iterable[Location]) -> None:
    """Plot the power against the size. Of many terms, it shows some from easiest to hardest."""
    power = _by_term(curves, "power")
    easiest_first = np.argsort(-power.sum(axis=1).to_numpy(), kind="stable")
    spaced = np.unique(np.linspace(0, len(power) - 1, len(COLOURS)).round().astype(int))
    power = power.iloc[easiest_first[spaced]]
    with matplotlib.rc_context({"text.parse_math": False}):
        figure, ((axes,),) = panels(1, 1, (6.5, 3.8))
        axes.axhline(WANTED_POWER, color="#999999", linestyle="--", linewidth=1)
        lines = [
            axes.plot(
                own, color=colour(n), marker=MARKERS[n], markersize=4, markevery=(n / 100, 0.1)
            )[0]
            for n, (_, own) in enumerate(power.iterrows())
        ]
        axes.set(xlabel="Respondents", ylabel="Chance of finding the effect", ylim=(0, 1.02))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        labels = [name[:LONGEST_LABEL] + "…" * (len(name) > LONGEST_LABEL) for name in power.index]
        figure.legend(lines, labels, loc="outside right upper")
        save(figure, paths)


def power_page(study: PlannedStudy, table: pd.DataFrame, figure: str) -> str:
    """Return the report on the rows of power.csv."""
    sizes = table["respondents"].unique().tolist()
    terms = table.set_axis(names_in_table(table)).query(f"respondents == {sizes[0]}")
    effects = study.effects
    assumed = effects.terms.assign(mean=effects.mean, sd=np.linalg.norm(effects.root, axis=1))
    return render(
        "power.html",
        study=study,
        advice=advice(table),
        figure=figure,
        is_selection=len(terms) > len(COLOURS),
        sizes=sizes,
        terms=terms.astype({"needed": float}),
        power=_by_term(table, "power"),
        margins=Z_95 * _by_term(table, "se"),
        source=Path(effects.source).name,
        assumed=assumed.iloc[:, 1:].rename(columns={"level": "item"})
        if study.is_of_items
        else assumed,
        simulated={size: surveys_at(size, study.is_of_items) for size in simulated_sizes(sizes)},
        wanted=WANTED_POWER,
        most_people=MOST_PEOPLE,
    )
