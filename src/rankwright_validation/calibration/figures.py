"""This module plots the coverage, false findings and power in each kind of simulated survey."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from rankwright.report.figures import panels, style
from rankwright_validation.calibration import decisions, markets, measure, sentences
from rankwright_validation.calibration.tally import WORST

# The vertical distance between the points in one survey's row.
SPACING = 0.17


def calibration_figure(measures: pd.DataFrame) -> Figure:
    titles = _titles_with(measures, measure.SCORE_COVERAGE)
    figure, (row,) = panels(1, 3, (4.0, 11.5), sharey=True, width_ratios=[2.2, 3, 2.2])
    by_model, coverage, findings = row
    _points(by_model, measures, titles, [measure.MODEL_COVERAGE], first_style=6)
    by_model.set(
        title="If the model is trusted", xlabel="95% intervals that cover (%)", xlim=(0, 100)
    )
    as_reported = [measure.SCORE_COVERAGE, measure.OBSERVED_COVERAGE, measure.EFFECT_COVERAGE]
    _points(coverage, measures, titles, as_reported, first_style=0)
    _points(coverage, measures, titles, [WORST + measure.SCORE_COVERAGE], first_style=7)
    coverage.set(title="As reported", xlabel="95% intervals that cover (%)")
    for axes in (by_model, coverage):
        axes.axvspan(92, 98, color="#009E73", alpha=0.12, linewidth=0)
    tests = [measure.FALSE_COLUMN, measure.FALSE_ORDER, measure.POWER]
    _points(findings, measures, titles, tests, first_style=3)
    findings.set_xscale("function", functions=(lambda x: x.clip(0) ** 0.5, lambda x: x**2))
    findings.set(title="Tests at 5%", xlabel="Surveys with the finding (%)", xlim=(0, 100))
    findings.set_xticks([0, 1, 5, 10, 25, 50, 100])
    findings.axvspan(0, 7, color="#009E73", alpha=0.12, linewidth=0)
    by_model.set_yticks(range(len(titles)), titles)
    by_model.set_ylim(len(titles) - 0.4, -0.6)
    figure.legend(loc="outside lower center", ncols=4)
    return figure


def decisions_figure(measures: pd.DataFrame) -> Figure:
    names = [
        decisions.OWN_COVERAGE,
        decisions.SHARE_COVERAGE,
        decisions.REACH_COVERAGE,
        decisions.BEST_REACH_COVERAGE,
    ]
    return _coverage_figure(measures, names, height=5.6)


def markets_figure(measures: pd.DataFrame) -> Figure:
    names = [
        markets.PARTWORTH_COVERAGE,
        markets.WILLINGNESS_COVERAGE,
        markets.CURVE_COVERAGE,
        markets.MARKET_COVERAGE,
        markets.IMPORTANCE_COVERAGE,
    ]
    return _coverage_figure(measures, [WORST + name for name in names], height=11.0)


def _coverage_figure(measures: pd.DataFrame, names: list[str], height: float) -> Figure:
    titles = _titles_with(measures, names[-1])
    figure, ((axes,),) = panels(1, 1, (7.0, height))
    _points(axes, measures, titles, names, first_style=0)
    axes.axvspan(92, 98, color="#009E73", alpha=0.12, linewidth=0)
    axes.set(xlabel="95% intervals that cover (%)", ylim=(len(titles) - 0.4, -0.6))
    axes.set_yticks(range(len(titles)), titles)
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def sentences_figure(measures: pd.DataFrame) -> Figure:
    """Plot how often each kind of sentence is false, with a point for each kind of survey."""
    rows = measures[measures["measure"].str.startswith(sentences.FALSE)]
    kinds = rows["measure"].str.removeprefix(sentences.FALSE)
    names = list(kinds.unique())
    figure, ((axes,),) = panels(1, 1, (7.0, 5.2))
    # Equal shares would hide each other.
    jitter = np.linspace(-0.3, 0.3, rows["survey"].nunique())[rows["survey"].factorize()[0]]
    heights = kinds.map(names.index).astype(float) + jitter
    axes.plot(100 * rows["value"], heights, **style(0) | {"linestyle": "none", "markersize": 3})
    axes.axvspan(0, 7, color="#009E73", alpha=0.12, linewidth=0)
    axes.set(xlabel="Surveys in which it is said and false (%)", ylim=(len(names) - 0.4, -0.6))
    axes.set_yticks(range(len(names)), names)
    axes.grid(axis="y", alpha=0.25)
    return figure


def _titles_with(measures: pd.DataFrame, name: str) -> list[str]:
    return list(measures["title"][measures["measure"] == name])


def _points(
    axes: Any, measures: pd.DataFrame, titles: list[str], names: list[str], first_style: int
) -> None:
    """Plot each measure, with a 95% interval for the simulation's own error."""
    for number, name in enumerate(names):
        rows = measures[measures["measure"] == name]
        offset = SPACING * (number - (len(names) - 1) / 2)
        heights = rows["title"].map(titles.index).astype(float) + offset
        look = style(first_style + number) | {"linestyle": "none", "linewidth": 0.8}
        axes.errorbar(100 * rows["value"], heights, xerr=196 * rows["se"], label=name, **look)
    axes.grid(axis="y", alpha=0.25)
