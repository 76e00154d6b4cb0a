"""What sets each segment of buyers apart."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.fitting.coding import Coding
from rankwright.survey.findings.products import feature_in_words
from rankwright.survey.findings.wording import Text, joined, name, say
from rankwright.survey.gate import least_z
from rankwright.survey.segments.segmentation import Segment

MOST_FEATURES_TOLD = 2


class _Worths(NamedTuple):
    """What each feature is worth to one segment."""

    values: Array
    variances: Array


def segments_in_words(segments: list[Segment], coding: Coding) -> list[Text]:
    """Each by the features that it likes clearly more than the others do, or else clearly less.

    A segment that is merely surer of itself has larger part-worths throughout. So a difference
    must also hold when each segment is scaled by the sum of its attributes' ranges.
    """
    if len(segments) < 2:
        return [Text() for _ in segments]
    features, rows = _features(coding)
    attributes = coding.labels()["attribute"].to_numpy()[np.abs(rows).argmax(axis=1)]
    plain = [_plain(segment, rows) for segment in segments]
    scaled = [_scaled(segment, rows, attributes) for segment in segments]
    others = _shares_among_others(segments)
    leads = np.array([_leads(plain, others), _leads(scaled, others)])
    worths = np.array([own.values for own in plain])
    keenness = leads.min(axis=0) * (worths > 0)
    coolness = -leads.max(axis=0) * (others @ worths > 0)

    def clearest(z: Array) -> list[Text]:
        leading = np.argsort(-z)[:MOST_FEATURES_TOLD]
        return [features[at] for at in leading if z[at] > least_z(worths.size)]

    return [
        _taste(clearest(keen), clearest(cool))
        for keen, cool in zip(keenness, coolness, strict=True)
    ]


def _taste(keen_on: list[Text], cool_on: list[Text]) -> Text:
    if keen_on:
        return say(" cares more than the others for {features}", features=joined(keen_on))
    if cool_on:
        return say(" cares less than the others for {features}", features=joined(cool_on))
    return say(" is not shown to stand out on any one feature")


def _shares_among_others(segments: list[Segment]) -> Array:
    """Row s has each segment's share of the people outside segment s."""
    shares = np.array([segment.share for segment in segments]) * (1 - np.eye(len(segments)))
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def _plain(segment: Segment, rows: Array) -> _Worths:
    return _Worths(rows @ segment.scores, rows**2 @ segment.errors**2)


def _scaled(segment: Segment, rows: Array, attributes: Array) -> _Worths:
    """As shares of the sum of the attributes' ranges, with variances by the delta method."""
    worths = rows @ segment.scores
    by_attribute = pd.Series(worths).groupby(attributes)
    summing = (rows[by_attribute.idxmax()] - rows[by_attribute.idxmin()]).sum(axis=0)
    total = max(summing @ segment.scores, 1e-9)
    slopes = (rows - np.outer(worths / total, summing)) / total
    return _Worths(worths / total, slopes**2 @ segment.errors**2)


def _leads(by_segment: list[_Worths], others: Array) -> Array:
    """Segment × feature lead over everybody else, in standard errors."""
    values = np.array([own.values for own in by_segment])
    variances = np.array([own.variances for own in by_segment])
    errors = np.sqrt(variances + others**2 @ variances)
    return np.asarray((values - others @ values) / errors.clip(1e-9))


def _features(coding: Coding) -> tuple[list[Text], Array]:
    """Each level, and both ends of each quantity, with feature × part-worth rows."""
    labels = coding.labels()
    unit = np.eye(len(labels))
    features, rows = [], []
    for at, column in enumerate(labels["attribute"][: len(labels) - coding.has_opt_out]):
        attribute = coding.attributes[coding.names.index(column)]
        reach = 1 if attribute.levels else np.ptp(attribute.values) / 2
        features.append(feature_in_words(coding, at))
        rows.append(reach * unit[at])
        if not attribute.levels:
            opposite = "no {column}" if attribute.values == [0, 1] else "a lower {column}"
            features.append(say(opposite, column=name(column)))
            rows.append(-reach * unit[at])
    return features, np.array(rows)
