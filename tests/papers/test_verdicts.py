import pandas as pd
import pytest

from rankwright.papers.tolerances import tolerance_of_two_runs
from rankwright.papers.verdicts import held_to_parts, judge


def figures(ours, tolerance=0.02):
    return judge(pd.DataFrame({"ours": ours, "published": 0.8, "tolerance": tolerance}), "high")


def test_a_figure_is_judged_on_both_sides_and_only_with_a_tolerance():
    judged = figures([0.82, 0.83, 0.77, 0.8], [0.02] * 3 + [None])
    expected = ["reproduced", "not reproduced", "not reproduced", "not judged"]
    assert judged["verdict"].tolist() == expected


@pytest.mark.parametrize(
    ("parts", "verdict"), [([0.79, 0.81], "reproduced"), ([0.7, 0.9], "not reproduced")]
)
def test_a_mean_fails_if_its_parts_only_cancel(parts, verdict):
    (mean,) = held_to_parts(figures([0.8]), figures(parts)).itertuples()
    assert mean.verdict == verdict
    assert ("cancel" in mean.note) == (verdict == "not reproduced")


def test_a_tolerance_is_rounding_alone_without_spread():
    assert tolerance_of_two_runs(0.0, decimals=2) == pytest.approx(0.005)
    assert tolerance_of_two_runs(0.01) == pytest.approx(0.0369, abs=1e-4)
