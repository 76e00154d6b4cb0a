"""The benchmark of designs and the check of the power."""

import sys

import numpy as np
import pytest

import rankwright
from rankwright_validation.benchmark import designs
from rankwright_validation.benchmark.peers import Installation
from rankwright_validation.benchmark.timing import benchmark_table
from rankwright_validation.planning_tables import design_cells

PROBLEM = designs.ChoiceProblem((3, 2), shown=2, tasks=4)


def test_a_peer_that_prints_our_design_gets_our_d_error():
    problem = PROBLEM._replace(prior=0.5)
    ours = rankwright.design(attributes=problem.attributes, shown=2, tasks=4, priors=problem.priors)
    levels = ours[list(problem.attributes)].to_numpy().ravel().tolist()
    theirs = designs._measured(problem, [sys.executable, "-c", f"print(1.5, *{levels})"])
    assert theirs == (pytest.approx(ours.attrs["d_error"]), 1.5)


def test_absent_peers_are_marked(tmp_path):
    rows = designs.compare_designs(Installation("", {}, []), "no-such-rscript", 1, (PROBLEM,))
    table = benchmark_table(rows)
    assert table["peer"].str.endswith("(absent)").tolist() == [False, True, True, True]
    assert np.isnan(table["theirs"][1:]).all()
    (tmp_path / "benchmark/speed").mkdir(parents=True)
    table.to_csv(tmp_path / "benchmark/speed/designs.csv")
    header, (line,) = design_cells(tmp_path)
    assert line[header.index("random")] == f"{table['theirs'][0]:.4f}"
