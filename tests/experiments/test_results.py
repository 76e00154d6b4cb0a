"""These tests check an experiment's summary tables, and the pages that show them."""

import shutil
import subprocess
from math import nan

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from scipy import stats

from rankwright.experiments.problems import Facts
from rankwright.experiments.protocol import Condition, Protocol
from rankwright.experiments.run import FoldScores
from rankwright.experiments.significance import datasets_needed, differing
from rankwright.report.experiment_figures import average_ranks
from rankwright.report.experiment_latex import latex_table
from rankwright.report.experiment_page import save_results
from rankwright.studies.design import RESULT_FILES
from rankwright.studies.outcomes import Outcome
from rankwright.studies.summary import Tables

ODD = r"<b>$\frac{#%^~ τ é 茶 \input"
SETS = ["[one]", "*two", *"abcdef"]
PROTOCOL = Protocol(repeats=1, folds=2)


def outcome(dataset, method, taus):
    scores = [
        FoldScores(0.0, 0, fold, tau, (1 - tau) / 2, 1, "{}")._asdict()
        for fold, tau in enumerate(taus)
    ]
    return Outcome(dataset, method, scores)


@pytest.fixture(scope="module")
def tables():
    outcomes = []
    for index, name in enumerate(SETS):
        outcomes += [
            outcome(name, "a_b & c", [0.5 + index / 100, 0.7]),
            outcome(name, ODD, [0.2, 0.4]),
            outcome(name, "=near", [0.2, 0.4 + (-1) ** index * (index + 1) / 1000]),
            outcome(name, "frail", [0.9, 0.9])
            if index
            else Outcome(name, "frail", [], "<i>no</i>"),
        ]
    return Tables(outcomes)


def test_means_ranks_and_tests_leave_out_a_method_that_failed_somewhere(tables):
    first = tables.summary.iloc[0]
    assert (first["tau"], first["tau_sd"]) == pytest.approx((0.6, 0.02**0.5))
    assert (tables.summary["method"] == "frail").sum() == 7
    overall = tables.overall.set_index("method")
    assert overall["average_rank"].to_dict() == {"a_b & c": 1, ODD: 2.5, "=near": 2.5}
    friedman = stats.friedmanchisquare(*tables.means(Condition()).to_numpy().T).pvalue
    assert tables.tests["friedman_p"].tolist() == pytest.approx([friedman] * 3)
    assert tables.tests["difference"][0] == pytest.approx(0.3175)
    different = differing(tables.tests)
    assert different["other"].tolist() == [ODD, "=near"]
    assert different["p_holm"].tolist() == pytest.approx([3 * 2 / 2**8] * 2)


@pytest.mark.parametrize(
    "failure", [Outcome("set 0", "frail", [], "no"), outcome("set 0", "frail", [nan])]
)
def test_no_table_sets_means_over_different_data_sets_side_by_side(failure):
    complete = sweep(2, 7).outcomes
    partial = [outcome(f"set {index}", "frail", [0.9, 0.8]) for index in range(1, 7)]
    tables = Tables([*complete, failure, *partial])
    assert "frail" not in {*tables.overall["method"], *tables.against_the_rest["other"]}
    assert "frail" not in {*tables.tests["method"], *tables.tests["other"]}
    assert next(line for line in latex_table(tables).splitlines() if "{Mean}" in line).endswith(
        r"-- \\"
    )


def sweep(n_methods, n_sets):
    """Return tables in which each method beats all earlier ones on every set, by distinct gaps."""
    return Tables(
        [
            outcome(f"set {index}", f"method {method}", [method * (index + 1) / 100] * 2)
            for index in range(n_sets)
            for method in range(n_methods)
        ]
    )


@pytest.mark.parametrize("n_methods", [2, 3, 5])
def test_a_win_on_every_set_passes_from_the_number_of_sets_that_is_named(n_methods):
    needed = datasets_needed(n_methods)
    assert differing(sweep(n_methods, needed - 1).tests).empty
    assert not differing(sweep(n_methods, needed).tests).empty


@pytest.mark.parametrize(("n_sets", "n_bars"), [(5, 0), (6, 1), (7, 0)])
def test_one_bar_joins_all_methods_if_no_two_differ(n_sets, n_bars):
    figure = average_ranks(sweep(3, n_sets))
    bars = [line for line in figure.axes[0].lines if len(line.get_xdata()) == 2]
    assert [bar.get_xdata().round().tolist() for bar in bars] == [[1, 3]] * n_bars


@pytest.mark.parametrize(("n_sets", "warned"), [(6, True), (7, False)])
def test_the_report_says_when_no_test_could_have_passed(tmp_path, n_sets, warned):
    facts = [Facts(9, 2, 3, False, [])] * n_sets
    save_results(tmp_path, "", PROTOCOL, sweep(3, n_sets), facts, seed=1)
    assert ("That takes 7 data sets" in (tmp_path / "report.html").read_text("utf-8")) == warned


def test_few_data_sets_are_not_tested(tables):
    assert Tables(tables.outcomes[: 4 * 5]).tests.empty


@pytest.mark.parametrize("chosen", [slice(None), slice(3, 4)], ids=["all", "only a failure"])
def test_names_and_errors_stay_text(tables, tmp_path, chosen):
    tables = Tables(tables.outcomes[chosen])
    facts = [Facts(9, 2, 3, False, [])] * len(tables.datasets)
    save_results(tmp_path, ODD, PROTOCOL, tables, facts, seed=1)
    assert {path.name for path in tmp_path.iterdir()} == set(RESULT_FILES)
    page = BeautifulSoup((tmp_path / "report.html").read_text(encoding="utf-8"), "html.parser")
    assert page.h1.text == ODD
    assert "<i>no</i>" in page.text
    assert "=near" not in set(pd.read_csv(tmp_path / "scores.csv")["method"])


@pytest.mark.parametrize(("rate", "shown"), [(0.0, []), (0.3, ["30% missing"])])
def test_the_report_counts_the_chosen_settings(tmp_path, rate, shown):
    settings = ['{"k": 1, "metric": "l1"}'] * 2 + ['{"k": 3, "metric": null}']
    scores = [
        FoldScores(rate, 0, fold, 1, 0, 1, setting)._asdict()
        for fold, setting in enumerate(settings)
    ]
    tables = Tables([Outcome("panel", "mine", scores)])
    save_results(tmp_path, "", PROTOCOL, tables, [Facts(9, 2, 3, False, [])], seed=1)
    page = BeautifulSoup((tmp_path / "report.html").read_text(encoding="utf-8"), "html.parser")
    rows = page.find("h2", string="Tuning").find_next("tbody").find_all("tr")
    assert [list(row.stripped_strings) for row in rows] == [
        ["panel", "mine", *shown, "k=1, metric='l1'", "2"],
        ["panel", "mine", *shown, "k=3, metric=None", "1"],
    ]


def test_the_table_marks_the_best_and_the_failed(tables):
    lines = latex_table(tables).splitlines()
    assert any(line.startswith(r"{Data set} & a\_b \& c & ") for line in lines)
    cells = next(line for line in lines if line.startswith("{[one]}")).split(" & ")
    assert cells[1:3] == [r"$\mathbf{0.600} \pm 0.141$", r"$0.300 \pm 0.141\,\bullet$"]
    assert cells[4] == r"-- \\"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("main", ["table", "paper"])
def test_the_table_compiles_alone_and_in_a_paper(tables, tmp_path, main):
    (tmp_path / "table.tex").write_text(latex_table(tables), encoding="utf-8")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\begin{document}\begin{table}\centering"
        r"\input{table}\input{table}\end{table}\typeout{went on}\end{document}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", main]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert ("went on" in done.stdout) == (main == "paper")
    assert (tmp_path / f"{main}.pdf").exists()


def test_one_method_is_tested_against_the_rest_on_each_set_and_over_all():
    wobble = [0.01, -0.01] * 5
    outcomes = []
    for index in range(7):
        lead = 0.5 + index / 100
        outcomes += [
            outcome(f"set {index}", "weak", [0.1] * 10),
            outcome(f"set {index}", "mine", [lead + gap for gap in wobble]),
            outcome(f"set {index}", "close", [lead + (0.3 if index == 0 else 0.001)] * 10),
        ]
    tables = Tables(outcomes, control="mine")
    record = tables.against_the_rest.set_index("other")
    assert record[["wins", "ties", "losses"]].to_numpy().tolist() == [[7, 0, 0], [0, 6, 1]]
    assert record.loc["weak", "p_holm"] == pytest.approx(2 * 2 / 2**7)
    latex = latex_table(tables)
    assert (latex.count(r"\,\bullet"), latex.count(r"\,\circ")) == (7, 1)
    assert "7/0/0" in latex
    assert Tables(outcomes[:3], control="mine").dataset_tests["outcome"].tolist() == ["win", "loss"]
