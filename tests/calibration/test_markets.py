"""A quick part of the calibration of products."""

import pytest

from rankwright.fitting.hierarchical.sampling import PopulationErrors
from rankwright.survey.findings.wording import Finding, Text
from rankwright_validation.calibration import markets, measure
from rankwright_validation.calibration.figures import markets_figure
from rankwright_validation.calibration.market_designs import MARKET_DESIGNS
from rankwright_validation.calibration.market_sentences import false_sentences
from rankwright_validation.calibration.sentences import FALSE
from rankwright_validation.calibration.targets import misses

RUNS = 20


@pytest.fixture(autouse=True)
def small_population(monkeypatch):
    monkeypatch.setattr(markets, "POPULATION", 20_000)


def calibrated():
    return measure.calibrate("products-first-place", range(RUNS), seed=1)


def test_the_intervals_of_a_market_cover():
    table = calibrated()
    assert misses(table)["measure"].tolist() == []
    assert len(markets_figure(table).axes[0].get_yticklabels()) == 1


def test_that_test_fails_if_the_errors_are_a_third_too_small(monkeypatch):
    as_it_is = PopulationErrors._inverse_and_sandwich

    def too_narrow(errors, gradients):
        inverse, sandwich = as_it_is(errors, gradients)
        return inverse, (2 / 3) ** 2 * sandwich

    monkeypatch.setattr(PopulationErrors, "_inverse_and_sandwich", too_narrow)
    assert markets.MARKET_COVERAGE in set(misses(calibrated())["measure"])


@pytest.mark.parametrize(
    ("design", "kind", "true", "false"),
    [
        ("threshold", "curve", {"steepest": (30, 40)}, {"steepest": (20, 30)}),
        ("peak", "curve", {"attribute": "litres", "peak": [1.5]}, {}),
        ("peak", "part-worth", {"attribute": "litres", "best": [1.5]}, {"is_liked": True}),
        ("by-brand", "interaction", {"strongest": "Alder"}, {"strongest": "Birch"}),
        ("by-brand", "interaction", {}, {"attributes": ["brand", "quiet"]}),
    ],
)
def test_a_false_sentence_is_told_from_a_true_one(design, kind, true, false):
    truth = markets._truth(MARKET_DESIGNS[f"products-{design}"])
    on_price = {"attribute": "price", "attributes": ["price", "brand"]}
    for about, is_false in ((true, 0), (false, 1)):
        judged = false_sentences([Finding(kind, Text(), on_price | about)], truth)
        assert judged[FALSE + kind] == sum(judged.values()) == is_false
