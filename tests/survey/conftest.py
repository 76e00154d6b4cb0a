import re

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import rankwright
from rankwright.report.outline import outline_of
from rankwright.report.survey_page import survey_page


@pytest.fixture(scope="session")
def need(fixtures):
    """Analyse one of the made-up surveys whose answers were worked out without rankwright."""
    return lambda name, **options: rankwright.analyze(fixtures / f"needs/{name}.csv", **options)


@pytest.fixture(scope="session")
def ranked():
    """A survey drawn from Plackett-Luce models: respondent × item scores give a table of ranks."""

    def draw(scores, people=None, seed=0):
        scores = np.asarray(scores, dtype=float)
        scores = np.tile(scores, (people, 1)) if people else scores
        noisy = scores + np.random.default_rng(seed).gumbel(size=scores.shape)
        index = pd.Index([f"r{n}" for n in range(len(scores))], name="respondent")
        names = list("ABCDEFGHIJKLMNOP"[: scores.shape[1]])
        return pd.DataFrame((-noisy).argsort().argsort() + 1, index, names)

    return draw


@pytest.fixture(scope="session")
def tasted():
    """People rank all the flavours in each of several tasks, given each person's utilities."""

    def draw(utilities, rng, n_tasks=3):
        n_people, n_flavours = utilities.shape
        person, task, flavour = np.indices((n_people, n_tasks, n_flavours)).reshape(3, -1)
        noisy = utilities[:, None] + rng.gumbel(size=(n_people, n_tasks, n_flavours))
        columns = {
            "respondent": person,
            "task": person * n_tasks + task,
            "flavour": np.array(list("ABCDEFGHIJKLMNOP"))[flavour],
            "rank": (-noisy).argsort().argsort().ravel() + 1,
        }
        return pd.DataFrame(columns)

    return draw


@pytest.fixture(scope="session")
def analyze_as():
    """Analyse such a table as "items", or as "products" whose one attribute is the flavour."""

    def run(kind, table, **options):
        if kind == "items":
            return rankwright.analyze(
                table.rename(columns={"flavour": "item", "task": "ranking"}), **options
            )
        return rankwright.analyze(table, layout="products", **options)

    return run


@pytest.fixture(scope="session")
def page_of():
    """Render an analysis's report, and parse it."""

    def render(analysis):
        outline = outline_of(analysis._results)
        return BeautifulSoup(survey_page(outline, outline.title, 1), "html.parser")

    return render


# An amount with its sign and unit, or a range of two. The ends of a fixed scale are not findings.
AMOUNT = r"−?[$€£]?\d(?:[\d,]*\d)?(?:\.\d+)?%?"
FIXED_SCALES = r"add up to 100|the items is 1,000|from 0 \(none\) to 1"


@pytest.fixture(scope="session")
def figures_in_no_table(page_of):
    """List the figures in a report's findings that none of its tables has, written just so."""

    def find(analysis):
        page = page_of(analysis)
        findings = page.select("[data-kind]")
        assert len(findings) == len(analysis.findings)
        cells = " | ".join(cell.text for cell in page.select("th, td:not(.plot)"))
        in_tables = {*re.findall(AMOUNT, cells), *re.findall(f"{AMOUNT} to {AMOUNT}", cells)}
        missing = []
        for finding in findings:
            words = " ".join(finding.find_all(string=True, recursive=False))  # without the names
            words = re.sub(FIXED_SCALES, "", words)
            ranges = re.findall(f"likely range (?:is )?({AMOUNT} to {AMOUNT})", words)
            figures = [*re.findall(AMOUNT, words), *ranges]
            missing += [(figure, finding.text) for figure in figures if figure not in in_tables]
        return missing

    return find
