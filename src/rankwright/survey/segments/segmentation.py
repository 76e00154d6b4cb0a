"""Do respondents fall into segments, and how many?"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array, slices, stream
from rankwright.errors import RankwrightError
from rankwright.experiments.significance import paired_t
from rankwright.experiments.splits import Fold
from rankwright.experiments.trial import cross_validate
from rankwright.fitting.coding import POSITION
from rankwright.fitting.design import categories_of
from rankwright.fitting.mixture import Mixture
from rankwright.rankings.people import Respondents, heads_of, people_who_saw
from rankwright.survey import thinning
from rankwright.survey.data import FEWEST_TO_VALIDATE, Survey
from rankwright.survey.individuals.careless import LEAST_CONTRAST
from rankwright.survey.individuals.divisive import divisive_items
from rankwright.survey.individuals.split_half import split_half_test, split_in_half
from rankwright.survey.individuals.tastes import obstacle, says_one_pair_each
from rankwright.survey.model import SegmentModel
from rankwright.survey.segments.profiles import Trait, profile_of
from rankwright.survey.segments.rules import MOST_PEOPLE, Rule, find_rules
from rankwright.survey.segments.segmenters import ByCovariates, ByTaste, Segmenter

MOST_SEGMENTS = 8
MOST_RESPONDENTS = 10_000
MOST_RANKINGS = 50_000
# Tastes for products vary smoothly, so ever more segments would help, and describe nobody.
MOST_PRODUCT_SEGMENTS = 4
MOST_PRODUCT_TASKS = 20_000
# More segments must beat fewer on held-out respondents by this many standard errors.
EVIDENCE = 2.0
# A segment answers at random if its gain over chance is less than this share of everybody's.
CHANCE_SHARE = 0.25


@dataclass(frozen=True)
class Segment:
    """`share` is weighted, and `size` counts people. An item that none of them saw scores NaN.

    For products the `scores` are part-worths, and only those have `errors`.
    """

    share: float
    size: float
    scores: Array
    errors: Array
    profile: list[Trait]


@dataclass(frozen=True)
class Trial:
    """The held-out log-likelihood per respondent that so many segments gain over one."""

    segments: int
    gain: float
    se: float


@dataclass(frozen=True)
class Segmentation:
    """Segments are numbered from 1, the largest.

    Attributes:
        asked: The number that the user fixed, if any. Then there are no `trials`.
        sampled: How many respondents the segments were fitted to.
        rules: For segments by taste, who is in them.
        members: segments.csv, with the careless, and any segment like them, in segment 0.
    """

    method: str
    asked: int | None
    trials: list[Trial]
    sampled: int
    segments: list[Segment]
    rules: list[Rule]
    members: pd.DataFrame
    model: SegmentModel | None

    def leanings(self) -> list[Array]:
        """Each segment's scores, less the mean over everybody; 0 where some never saw the item."""
        average = sum(segment.share * segment.scores for segment in self.segments)
        return [np.nan_to_num(segment.scores - average) for segment in self.segments]


class _Choice(NamedTuple):
    n_segments: int
    trials: list[Trial]


def segmenter_for(survey: Survey, basis: str | None) -> type[Segmenter]:
    """`basis` is the option `segment_by`."""
    if survey.has_products:
        if basis == "covariates":
            raise RankwrightError("Segments for products are by taste. Leave out --segment-by.")
        return ByTaste
    if basis == "covariates" and survey.respondents.empty:
        raise RankwrightError(
            "Segments by covariates need some: give --respondents or --covariate, "
            "or use --segment-by taste."
        )
    return ByTaste if basis == "taste" or survey.respondents.empty else ByCovariates


def find_segments(
    whole: Survey, careless: Array, asked: int | None, basis: str | None, seed: int
) -> Segmentation:
    """By MM-PL on the covariates, or by a mixture. Unless `asked`, the number is chosen."""
    survey = whole.only(~careless)
    rng = stream(seed, "segments")
    kind = segmenter_for(survey, basis)
    most_rankings = MOST_PRODUCT_TASKS if survey.has_products else MOST_RANKINGS
    tasks_each = len(survey.rankings) / len(survey.people) if survey.has_products else 1
    sample = thinning.sample(
        survey, rng, min(MOST_RESPONDENTS, int(most_rankings / tasks_each) + 1), most_rankings
    )
    choice = _Choice(asked or 1, [])
    # One pair from each person looks the same whether or not tastes differ.
    is_too_little = obstacle(sample) if survey.has_products else says_one_pair_each(sample)
    can_be_seen = kind is ByCovariates or not is_too_little
    if asked is None and can_be_seen and len(sample.people) >= FEWEST_TO_VALIDATE:
        choice = _choose_count(kind, sample, rng)
        if kind is ByTaste and _only_mend_the_model(sample, choice.n_segments, seed):
            choice = choice._replace(n_segments=1)
    fit = kind(sample, choice.n_segments, rng)

    people = survey.people
    runs = slices(len(people), 1, 50_000)
    chances = np.concatenate([fit.memberships(survey.of_people(people[run])) for run in runs])
    heads = heads_of(survey.rankings)
    found = _in_large_enough(chances, heads, survey.min_group)
    if careless.any() and kind is ByTaste and (at_random := _at_random(survey, fit, found)).any():
        left_out = careless.copy()
        left_out[~careless] = at_random
        return find_segments(whole, left_out, asked, basis, seed)
    weights = Respondents.of(survey.rankings).weights
    totals = np.bincount(found, weights, chances.shape[1])
    by_size = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
    numbers = np.ones(len(totals), dtype=int)
    numbers[by_size] = np.arange(1, len(by_size) + 1)
    if isinstance(fit, ByTaste) and survey.has_products:
        scores, errors = _partworths(sample, fit)
    else:
        scores = _item_scores(survey, fit, chances, found)
        errors = np.zeros((0, scores.shape[1]))
    segments = [
        Segment(
            share=totals[k] / totals.sum(),
            size=heads[found == k].sum(),
            scores=scores[:, k],
            errors=errors[:, k],
            profile=profile_of(survey.respondents, found == k, weights, heads),
        )
        for k in by_size
    ]
    rules = []
    if kind is ByTaste and len(segments) > 1 and not survey.respondents.empty:
        everyone, rows = thinning.draw_people(survey, rng, MOST_PEOPLE)
        first_rows = np.unique(everyone.rankings.respondents, return_index=True)[1]
        person = Respondents.of(survey.rankings).of_ranking[rows[first_rows]]
        covariates = survey.respondents.iloc[person]
        rules = find_rules(covariates, numbers[found][person], (weights / heads)[person], rng)
    members = pd.DataFrame(
        {"respondent": whole.respondent_names, "segment": 0, "probability": np.nan}
    )
    members.loc[~careless, "segment"] = numbers[found]
    members.loc[~careless, "probability"] = chances[np.arange(len(found)), found].round(4)
    return Segmentation(
        method=fit.method,
        asked=asked,
        trials=choice.trials,
        sampled=len(sample.people),
        segments=segments,
        rules=rules,
        members=members,
        model=_stored(fit, numbers, survey) if isinstance(fit, ByCovariates) else None,
    )


def _choose_count(kind: type[Segmenter], survey: Survey, rng: np.random.Generator) -> _Choice:
    """Add segments until two in a row fail to improve on the number chosen so far."""
    folds = survey.folds(rng)
    weights = np.concatenate([Respondents.of(fold.held_out.rankings).weights for fold in folds])
    held_out: dict[int, Array] = {}
    trials = []
    chosen = 1
    most = MOST_PRODUCT_SEGMENTS if survey.has_products else MOST_SEGMENTS
    for count in range(1, min(most, len(survey.people) // 5) + 1):
        fits = cross_validate({count: partial(_log_likelihoods, kind, count, rng)}, folds)
        parts = [fit.predicted for fit in fits]
        held_out[count] = weights * np.concatenate(parts)
        gains = (held_out[count] - held_out[1]) / weights.mean()
        trials.append(Trial(count, gains.mean(), gains.std() / np.sqrt(len(gains))))
        lead = held_out[count] - held_out[chosen]
        t, _ = paired_t(lead)
        if t > EVIDENCE and lead.sum() > EVIDENCE:
            chosen = count
        if count >= chosen + 2:
            break
    return _Choice(chosen, trials)


def _log_likelihoods(
    kind: type[Segmenter], count: int, rng: np.random.Generator, fold: Fold[Survey]
) -> Array:
    return kind(fold.training, count, rng).log_likelihoods(fold.held_out)


def _in_large_enough(chances: Array, heads: Array, least: int) -> Array:
    """Each person's likeliest segment, among those with enough people to be shown."""
    kept = np.arange(chances.shape[1])
    while True:
        found: Array = kept[chances[:, kept].argmax(axis=1)]
        sizes = np.bincount(found, heads, chances.shape[1])[kept]
        if len(kept) == 1 or sizes.min() >= least:
            return found
        kept = np.delete(kept, sizes.argmin())


def _at_random(survey: Survey, fit: Segmenter, found: Array) -> Array:
    """A mask of people. The careless who escaped the flag one by one can still form a segment."""
    mixture = Mixture(survey.tasks)
    gains = mixture.by_segment(fit.scores) - mixture.by_segment(0 * fit.scores[:, :1])
    own = gains[np.arange(len(found)), found]
    by_segment = np.bincount(found, own) / np.bincount(found).clip(1)
    return np.asarray(by_segment[found] < min(LEAST_CONTRAST, CHANCE_SHARE * max(own.mean(), 0)))


def _item_scores(survey: Survey, fit: Segmenter, chances: Array, found: Array) -> Array:
    """Item × segment, centred on the items that all the segments saw."""
    rankings = survey.rankings
    scores = fit.scores[: rankings.n_items]
    if isinstance(fit, ByTaste) and (rankings.compared < rankings.n_items).any():
        scores = _as_assigned(scores, chances, Respondents.of(rankings).weights)
    seen = np.ones(scores.shape, dtype=bool)
    for k in np.unique(found):
        seen[:, k] = people_who_saw(survey.of_people(survey.people[found == k]).rankings) > 0
    common = seen.all(axis=1) if seen.all(axis=1).sum() > 1 else slice(None)
    return np.where(seen, scores - scores[common].mean(axis=0), np.nan)


def _partworths(survey: Survey, fit: ByTaste) -> tuple[Array, Array]:
    """Part-worth × segment, and their errors."""
    is_shown = (survey.coding.labels()["attribute"] != POSITION).to_numpy()
    rows = survey.coding.partworths()[is_shown]
    covariances = Mixture(survey.tasks).covariances(fit.components)
    return rows @ fit.scores, np.sqrt((rows @ covariances * rows).sum(axis=2)).T


def _as_assigned(scores: Array, chances: Array, weights: Array) -> Array:
    """Item × segment: what the people who are put in each segment are expected to like.

    Someone who saw few items is often put in the wrong one, so this is milder than the tastes.
    """
    assigned = np.eye(chances.shape[1])[chances.argmax(axis=1)] * weights[:, None]
    return np.asarray(scores @ (chances.T @ assigned) / np.maximum(assigned.sum(axis=0), 1e-300))


def _only_mend_the_model(survey: Survey, count: int, seed: int) -> bool:
    """Segments also fit better when one taste has other noise than the model's. True ones show in
    that one part of a person's answers foretells the rest, or in an item that divides people."""
    if divisive_items(survey):
        return False
    rng = stream(seed, "segments foretell")
    halves = split_in_half(survey, rng) if count > 1 else None
    if halves is None:
        return False
    shown = halves.shown
    fit = ByTaste(shown, count, rng)
    return not split_half_test(halves, fit.memberships(shown) @ fit.scores.T).is_shown


def _stored(fit: ByCovariates, numbers: Array, survey: Survey) -> SegmentModel:
    return SegmentModel(
        terms=fit.terms,
        categories=categories_of(survey.respondents),
        prototypes=fit.prototypes.positions.astype(float),
        stretch=fit.prototypes.stretch.astype(float),
        segments=numbers[fit.prototypes.clusters],
        pooled=survey.pooled,
    )
