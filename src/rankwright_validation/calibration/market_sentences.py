"""This module checks a report's sentences on products against the true buyers."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from rankwright.survey.findings.wording import Finding
from rankwright_validation.calibration.buyers import BRANDS, PRICE
from rankwright_validation.calibration.market_truth import MarketTruth
from rankwright_validation.calibration.sentences import FALSE

# The truth is itself measured on a sample, so a smaller effect than this counts as none.
_NEGLIGIBLE = 0.02
FEW_PRICE_LOVERS = 0.02


def _is_liked_so(about: Mapping[str, Any], truth: MarketTruth) -> bool:
    curve = truth.curves[about["attribute"]]
    if "best" in about:
        return curve.idxmax() in about["best"]
    return bool(curve.idxmax() == curve.index[-1 if about["is_liked"] else 0])


def _bends_so(about: Mapping[str, Any], truth: MarketTruth) -> bool:
    curve = truth.curves[about["attribute"]]
    slopes = np.diff(curve) / np.diff(curve.index)
    step = int(np.abs(slopes).argmax())
    steepest = tuple(curve.index[step : step + 2])
    return bool(
        np.ptp(slopes) * np.ptp(curve.index) > _NEGLIGIBLE
        and about.get("steepest", steepest) == steepest
        and curve.idxmax() in about.get("peak", curve.index)
        and curve.idxmin() in about.get("dip", curve.index)
    )


def _interacts_so(about: Mapping[str, Any], truth: MarketTruth) -> bool:
    is_planted = truth.design.price_by_brand and set(about["attributes"]) == {"brand", "price"}
    return bool(is_planted and about.get("strongest", BRANDS[0]) == BRANDS[0])


_CHECKS: dict[str, Callable[[Mapping[str, Any], MarketTruth], bool]] = {
    "importance": lambda about, truth: truth.importance.idxmax() == about["attribute"],
    "part-worth": _is_liked_so,
    "curve": _bends_so,
    "interaction": _interacts_so,
    "price lovers": lambda _, truth: bool(np.mean(truth.buyers[:, PRICE] > 0) > FEW_PRICE_LOVERS),
    "one-sided": lambda _, truth: truth.design.shunned or truth.design.cheapest,
    "segments": lambda _, truth: bool(truth.design.camps),
    "people differ": lambda _, truth: not truth.design.has_one_taste,
}


def false_sentences(findings: Iterable[Finding], truth: MarketTruth) -> dict[str, float]:
    """Return 1 for each kind of sentence that was false, and 0 for the other kinds checked."""
    false_kinds = {
        finding.kind
        for finding in findings
        if finding.kind in _CHECKS and not _CHECKS[finding.kind](finding.about, truth)
    }
    checked = [kind for kind in _CHECKS if kind != "segments" or truth.design.with_segments]
    return {FALSE + kind: float(kind in false_kinds) for kind in checked}
