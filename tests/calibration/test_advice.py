"""A quick part of the calibration of `optimize`, and of its benchmark."""

import pytest

from rankwright_validation.benchmark import optimize
from rankwright_validation.calibration import advice
from rankwright_validation.calibration.many_features import FeatureMarket


def test_the_advice_allows_for_a_threshold_and_copies_gain_little():
    values = advice.calibrate_advice("advice-threshold", range(1), 2).set_index("measure")["value"]
    assert 0.95 <= values[advice.EARNED] <= 1
    assert 0.95 <= values[advice.EARNED_BY_LINE] <= 1
    assert values[advice.COPY_GAIN] < 0.01 < values[advice.PLAIN_GAIN]
    assert values[advice.COLOUR_GAIN] < values[advice.PLAIN_GAIN] / 2


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_benchmarks_search_does_as_well_as_its_peers():
    line, _, single = optimize.optimize_rows(1, FeatureMarket(n_features=3, n_levels=2), people=60)
    assert line.ours >= line.theirs - 1e-9
    assert single.ours == pytest.approx(single.theirs)
