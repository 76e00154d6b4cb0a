"""This module gives each segment's scores or part-worths, with their standard errors."""

from collections.abc import Iterator

from rankwright.arrays import Array
from rankwright.fitting.covariance import Covariance
from rankwright.fitting.estimates import Estimates
from rankwright.fitting.mixture import Mixture
from rankwright.survey.consensus.scores import fit_held_equal
from rankwright.survey.data import Survey
from rankwright.survey.segments.segmenters import ByTaste, Segmenter
from rankwright.survey.subjects import subject_of

# Past this many coefficients in all, the mixture's own covariance is too slow and too rough.
MOST_COEFFICIENTS = 1000


def segment_estimates(
    sample: Survey, fit: Segmenter, coefficients: Array, shares: Array, centre: Array
) -> Iterator[Estimates]:
    """Yield the estimates of each of the fit's segments, for all the survey's terms.

    Args:
        sample: The part of the survey that the segments were fitted to.
        coefficients: One column for each segment.
        shares: Each segment's share of the people.
        centre: A mask of the terms on which the scores are centred.
    """
    subject = subject_of(sample)
    to_terms = subject.from_coefficients(sample.coding)
    for column, covariance in zip(coefficients.T, _covariances(sample, fit, shares), strict=True):
        estimates = Estimates(subject.terms, to_terms @ column, covariance)
        yield estimates.centred(subject.attributes, subject.is_level & centre)


def _covariances(sample: Survey, fit: Segmenter, shares: Array) -> Iterator[Covariance]:
    """Yield the covariance of each segment's terms."""
    if isinstance(fit, ByTaste) and len(shares) > 1 and fit.scores.size <= MOST_COEFFICIENTS:
        to_terms = subject_of(sample).from_coefficients(sample.coding)
        for matrix in Mixture(sample.tasks).covariances(fit.components):
            yield Covariance.of(matrix).transformed(to_terms)
        return
    # A segment with a quarter of the people has about four times the variance of everybody.
    of_everybody = fit_held_equal(sample).estimates.covariance
    for share in shares:
        yield of_everybody.times(1 / max(share, 1e-9))
