import numpy as np
import pandas as pd
import pytest

from rankwright.papers.verdicts import CLOSE_CALL, Z_99, claim, fail_if_gaps_cancel, judge


def figures(ours, tolerance=0.02, error=0.0):
    deviation = (np.array(tolerance, dtype=float) - 0.0005) / Z_99
    lines = {"ours": ours, "published": 0.8, "deviation": deviation, "error": error}
    return judge(pd.DataFrame(lines), "high")


def test_a_figure_is_judged_on_both_sides_and_only_with_a_tolerance():
    judged = figures([0.82, 0.83, 0.77, 0.8], [0.02] * 3 + [None])
    expected = ["reproduced", "not reproduced", "not reproduced", "not judged"]
    assert judged["verdict"].tolist() == expected


@pytest.mark.parametrize(
    ("parts", "verdict"), [([0.79, 0.81], "reproduced"), ([0.7, 0.9], "not reproduced")]
)
def test_a_mean_fails_if_its_parts_only_cancel(parts, verdict):
    (mean,) = fail_if_gaps_cancel(figures([0.8]), figures(parts)).itertuples()
    assert mean.verdict == verdict
    assert ("cancel" in mean.note) == (verdict == "not reproduced")


@pytest.mark.parametrize("draws", [1, 2, 40])
def test_a_faithful_replication_misses_one_figure_in_a_hundred(draws):
    rng = np.random.default_rng(0)
    ours = rng.normal(size=(draws, 40_000)).mean(axis=0)
    lines = {
        "ours": ours,
        "published": rng.normal(size=40_000),
        "deviation": 1,
        "error": draws**-0.5,
    }
    missed = judge(pd.DataFrame(lines), "high")["verdict"] == "not reproduced"
    assert missed.mean() == pytest.approx(0.01, abs=0.002)


def test_a_figure_at_the_edge_of_its_tolerance_is_called_close():
    notes = figures([0.8, 0.819, 0.821, 0.9], error=0.001)["note"]
    assert notes.tolist() == ["", CLOSE_CALL, CLOSE_CALL, ""]


@pytest.mark.parametrize(
    ("held", "verdict"),
    [
        (20, "reproduced"),
        (18, "reproduced"),
        (17, "reproduced in some draws"),
        (2, "not reproduced"),
    ],
)
def test_a_claim_that_holds_in_some_draws_only_says_so(held, verdict):
    (line,) = claim("So", np.arange(20) < held, "t", np.ones(20), draws=20).itertuples()
    assert (line.verdict, line.holds_in, line.draws) == (verdict, held / 20, 20)
