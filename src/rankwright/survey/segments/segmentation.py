"""This module divides the respondents into segments, and estimates what each segment likes.

`heads` is how many people each respondent stands for, which is 1 without frequency weights.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rankwright.arrays import Array, slices, stream
from rankwright.errors import RankwrightError
from rankwright.fitting.design import categories_of
from rankwright.fitting.mixture import Mixture
from rankwright.rankings.people import Respondents, heads_of
from rankwright.survey import thinning
from rankwright.survey.data import Survey
from rankwright.survey.individuals.careless import LEAST_CONTRAST
from rankwright.survey.model import SegmentModel
from rankwright.survey.privacy.protection import safe_segments
from rankwright.survey.segments.camps import Distinctness, find_camps
from rankwright.survey.segments.count import HeldOutGain, choose_count, enough_to_count
from rankwright.survey.segments.differences import SegmentFigures, segment_differences
from rankwright.survey.segments.estimates import segment_estimates
from rankwright.survey.segments.profiles import Trait, profile_of
from rankwright.survey.segments.rules import MOST_PEOPLE, Rule, find_rules
from rankwright.survey.segments.segmenters import ByCovariates, ByTaste, Segmenter
from rankwright.survey.subjects import subject_of

MOST_RESPONDENTS = 10_000
# A sample keeps all of each person's answers, unless that leaves fewer people than this.
ENOUGH_RESPONDENTS = 1000
# A segment answers at random if its gain over chance is less than this share of everybody's.
CHANCE_SHARE = 0.25


@dataclass(frozen=True)
class Segment:
    """This holds a segment's weighted `share` of the people, their number, and their traits."""

    share: float
    size: float
    profile: list[Trait]


@dataclass(frozen=True)
class Segmentation:
    """This holds the segments, which are numbered from 1 for the largest.

    Attributes:
        asked: The number of segments that the user asked for, if any. Then there are no `trials`.
        trials: The held-out gain of each number of segments that was tried.
        distinctness: The test of whether the segments are camps, or divide a smooth range of
            tastes. It is None if there is one segment, or if their number was asked for.
        sampled: On how many respondents their number was chosen.
        estimates: A row for each segment and each term that its members saw.
        differences: The tests of each segment against the others.
        rules: For segments by taste, rules on the covariates that tell who is in them.
        members: Each respondent's segment. Careless respondents are in segment 0.
    """

    method: str
    asked: int | None
    trials: list[HeldOutGain]
    distinctness: Distinctness | None
    sampled: int
    segments: list[Segment]
    estimates: pd.DataFrame
    differences: pd.DataFrame
    rules: list[Rule]
    members: pd.DataFrame
    model: SegmentModel | None


def segmenter_for(survey: Survey, basis: str | None) -> type[Segmenter]:
    """Return the way to find segments, given the option `segment_by`."""
    bases = subject_of(survey).segment_bases
    if basis is not None and basis not in bases:
        raise RankwrightError("Segments for products are by taste. Leave out --segment-by.")
    if basis == "covariates" and survey.respondents.empty:
        raise RankwrightError(
            "Segments by covariates need some: give --respondents or --covariate, "
            "or use --segment-by taste."
        )
    return ByTaste if (basis or bases[0]) == "taste" or survey.respondents.empty else ByCovariates


def find_segments(
    whole: Survey, careless: Array, asked: int | None, basis: str | None, seed: int
) -> Segmentation:
    """Divide the attentive respondents, by MM-PL on the covariates or by a mixture model."""
    survey = whole.only(~careless)
    rng = stream(seed, "segments")
    segmenter = segmenter_for(survey, basis)
    sample = _sample(survey, rng)
    to_count = sample if asked else enough_to_count(sample, rng)
    count, trials = (asked, []) if asked else choose_count(segmenter, to_count, rng, seed)
    fit = segmenter(sample, count, rng)

    people = survey.people
    chunks = slices(len(people), 1, 50_000)
    chances = np.concatenate([fit.memberships(survey.of_people(people[chunk])) for chunk in chunks])
    heads = heads_of(survey.rankings)
    assigned = _in_large_enough(chances, heads, survey.min_group)
    if (
        careless.any()
        and segmenter is ByTaste
        and (at_random := _at_random(survey, fit, assigned)).any()
    ):
        left_out = careless.copy()
        left_out[~careless] = at_random
        return find_segments(whole, left_out, asked, basis, seed)

    weights = Respondents.of(survey.rankings).weights
    shares = np.bincount(assigned, weights, chances.shape[1]) / weights.sum()
    by_size = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
    numbers = np.ones(len(shares), dtype=int)
    numbers[by_size] = np.arange(1, len(by_size) + 1)
    members = pd.DataFrame(
        {"respondent": whole.respondent_names, "segment": 0, "probability": np.nan}
    )
    members.loc[~careless, "segment"] = numbers[assigned]
    members.loc[~careless, "probability"] = chances[np.arange(len(assigned)), assigned].round(4)

    coefficients = fit.scores
    # These are plain fits to known sets of people, so a reader could subtract them.
    are_groups = segmenter is ByCovariates if len(by_size) > 1 else careless.any()
    if are_groups and sample.n_heads == survey.n_heads:
        coefficients = _safe_coefficients(whole, careless, assigned, fit)
    elif segmenter is ByTaste and (survey.rankings.compared < survey.tasks.n_scores).any():
        coefficients = _as_assigned(coefficients, chances, weights)
    rules = []
    if segmenter is ByTaste and len(by_size) > 1 and not survey.respondents.empty:
        rules = _rules(survey, numbers[assigned], rng)
    segments = [
        Segment(
            shares[k],
            heads[assigned == k].sum(),
            profile_of(survey.respondents, assigned == k, weights, heads),
        )
        for k in by_size
    ]
    by_segment = {k: survey.of_people(people[assigned == k]) for k in by_size}
    distinctness = None
    if trials and len(by_size) > 1:
        distinctness = find_camps(sample, len(by_size), stream(seed, "camps"))
    return Segmentation(
        fit.method,
        asked,
        trials,
        distinctness,
        len(to_count.people),
        segments,
        *_tables(survey, sample, fit, coefficients, shares, by_segment),
        rules,
        members,
        model=_stored(fit, numbers, survey) if isinstance(fit, ByCovariates) else None,
    )


def _sample(survey: Survey, rng: np.random.Generator) -> Survey:
    most_rankings = subject_of(survey).most_rankings_for_segments
    with_all_answers = int(most_rankings * len(survey.people) / len(survey.rankings)) + 1
    most_people = int(np.clip(with_all_answers, ENOUGH_RESPONDENTS, MOST_RESPONDENTS))
    return thinning.sample(survey, rng, most_people, most_rankings)


def _in_large_enough(chances: Array, heads: Array, least: int) -> Array:
    """Return each person's likeliest segment, among those with enough people to be shown."""
    kept = np.arange(chances.shape[1])
    while True:
        assigned: Array = kept[chances[:, kept].argmax(axis=1)]
        sizes = np.bincount(assigned, heads, chances.shape[1])[kept]
        if len(kept) == 1 or sizes.min() >= least:
            return assigned
        kept = np.delete(kept, sizes.argmin())


def _at_random(survey: Survey, fit: Segmenter, assigned: Array) -> Array:
    """Return a mask of the people in any segment that does no better than chance.

    Careless people who were not flagged one by one can still form such a segment.
    """
    mixture = Mixture(survey.tasks)
    gains = mixture.by_segment(fit.scores) - mixture.by_segment(0 * fit.scores[:, :1])
    by_person = gains[np.arange(len(assigned)), assigned]
    by_segment = np.bincount(assigned, by_person) / np.bincount(assigned).clip(1)
    least_gain = min(LEAST_CONTRAST, CHANCE_SHARE * max(by_person.mean(), 0))
    return np.asarray(by_segment[assigned] < least_gain)


def _safe_coefficients(whole: Survey, careless: Array, assigned: Array, fit: Segmenter) -> Array:
    """Return the segments' coefficients, refitted without a few people if they expose someone."""
    by_person = np.full(len(careless), -1)
    by_person[~careless] = assigned
    by_ranking = by_person[Respondents.of(whole.rankings).of_ranking]
    is_kept = safe_segments(whole, by_ranking)
    if is_kept.all():
        return fit.scores
    memberships = (by_ranking[:, None] == np.arange(fit.scores.shape[1])) & is_kept[:, None]
    return Mixture(whole.tasks).fit_known(whole.tasks.consensus(), 1.0 * memberships)


def _as_assigned(coefficients: Array, chances: Array, weights: Array) -> Array:
    """Return what the people who are put in each segment are expected to like.

    Someone who saw only a few items is often put in the wrong segment, so this is milder than
    the segments' own coefficients.
    """
    assigned = np.eye(chances.shape[1])[chances.argmax(axis=1)] * weights[:, None]
    totals = np.maximum(assigned.sum(axis=0), 1e-300)
    return np.asarray(coefficients @ (chances.T @ assigned) / totals)


def _terms_seen(members: Survey) -> Array:
    subject = subject_of(members)
    return np.broadcast_to(subject.incidence.sum(axis=0) > 0, len(subject.terms))


def _tables(
    survey: Survey,
    sample: Survey,
    fit: Segmenter,
    coefficients: Array,
    shares: Array,
    members: dict[int, Survey],
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the segments' estimates and their differences.

    Args:
        members: The answers of each segment's members. Its keys are the fit's numbers of the
            segments that have members, the largest first.
    """
    subject = subject_of(survey)
    seen = [_terms_seen(answers) for answers in members.values()]
    bounds = [subject_of(answers).bounds() for answers in members.values()]
    is_common = np.all(seen, axis=0)
    is_compared = is_common & subject.is_well_seen & (subject.attributes >= 0)
    is_bounded = is_common & np.all([each.centre for each in bounds], axis=0)
    centres = (is_bounded, is_common)
    centred_on = next((mask for mask in centres if mask.sum() > 1), np.ones_like(is_common))
    ends = [each.of_scores(centred_on) for each in bounds]
    by_fit = list(segment_estimates(sample, fit, coefficients, shares, centred_on))
    by_size = [
        SegmentFigures.of(by_fit[k], sides, subject, is_compared)
        for k, sides in zip(members, ends, strict=True)
    ]
    tables = [
        subject.terms.assign(
            segment=number, score=segment.values, se=segment.errors, unbounded=sides.open_sides
        )[is_seen]
        for number, (segment, sides, is_seen) in enumerate(zip(by_size, ends, seen, strict=True), 1)
    ]
    differences = segment_differences(by_size, shares[list(members)], subject.terms, is_compared)
    return pd.concat(tables, ignore_index=True), differences


def _rules(survey: Survey, segments: Array, rng: np.random.Generator) -> list[Rule]:
    respondents = Respondents.of(survey.rankings)
    everyone, rows = thinning.draw_people(survey, rng, MOST_PEOPLE)
    first_rows = np.unique(everyone.rankings.respondents, return_index=True)[1]
    person = respondents.of_ranking[rows[first_rows]]
    weights = respondents.weights / heads_of(survey.rankings)
    return find_rules(survey.respondents.iloc[person], segments[person], weights[person], rng)


def _stored(fit: ByCovariates, numbers: Array, survey: Survey) -> SegmentModel:
    return SegmentModel(
        terms=fit.terms,
        categories=categories_of(survey.respondents),
        prototypes=fit.prototypes.positions.astype(float),
        stretch=fit.prototypes.stretch.astype(float),
        segments=numbers[fit.prototypes.clusters],
        pooled=survey.pooled,
    )
