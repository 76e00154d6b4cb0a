"""This module fills out each ranking to a whole order of all the items, by multiple imputation.

One such order is a *completion*. For example, the top two "B, D" of four items may be completed as
"B, D, A, C" or "B, D, C, A". A completion always agrees with its ranking. So whatever the rankings
settle is the same in every completion, and is in effect counted. The rest is drawn from the
person's own scores.

`survey.coding` lists the varying columns, such as the price or the place on the screen. If it has
any, the rankings hold only for those values, so the whole order is drawn.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from rankwright.arrays import Array, stream
from rankwright.files import Location
from rankwright.fitting.estimation import fit_scores
from rankwright.rankings.data import Rankings, ranks_of
from rankwright.rankings.folds import hold_out
from rankwright.rankings.people import Respondents, Units
from rankwright.survey.data import FEWEST_TO_VALIDATE, Survey
from rankwright.survey.individuals.tastes import POPULATION_WORK, Tastes, most_people, thinned
from rankwright.survey.offers.drawn_scores import PopulationSource, one_taste_draws, own_taste_draws
from rankwright.survey.storage import load_user_file
from rankwright.survey.thinning import draw_people, fewer_each

# The most ranks to store if the rankings are complete already.
MOST_COUNTED = 30_000_000
# The most ranks to store, over all draws, if they are not.
MOST_DRAWN = 8_000_000
DRAWS = range(16, 41)
# Many cases need fewer draws for the same precision: about this many orders in all.
ENOUGH_ORDERS = 100_000
# Someone with several partial rankings gets this many orders from each draw of their scores.
REPEATS = 4
FILE_NAME = "completions.npz"
# Version 2 has an `opt_out`. A file without one is written as version 1.
FORMAT_VERSION = 2


@dataclass(frozen=True)
class Cases:
    """This describes the *cases* that are completed.

    A case is normally a ranking. But if people gave several partial rankings, each person has
    `repeats` cases, and each of those takes one of their rankings at random.

    Attributes:
        person: The number of each case's person, from 0.
        weights: Each case's weight, divided by its person's `copies`.
        copies: How many people with the same answers each person stands for, by frequency weights.
        repeats: How many cases each person has. If it is 1, each ranking is a case.
    """

    person: Array
    weights: Array
    copies: Array
    repeats: int


@dataclass(frozen=True)
class Completed(Cases):
    """This adds the completions. `ranks` is indexed by draw, case and item."""

    ranks: Array


@dataclass(frozen=True)
class Everybody:
    """This holds all the rankings of a survey of which only a sample is completed.

    Whatever the rankings settle can then still be counted on everybody. The first three fields are
    those of `Rankings`.

    Attributes:
        rest_is_below: Whether the items that a ranking leaves out rank below those that it lists.
        weights: Each ranking's weight, divided by its `copies`.
        copies: How many people each ranking stands for.
        row_of_case: For each case of the sample, the number of its ranking here.
    """

    offsets: Array
    listed: Array
    places: Array
    rest_is_below: bool
    weights: Array
    copies: Array
    row_of_case: Array


@dataclass(frozen=True)
class Completions(Completed):
    """This is completions.npz, which holds all that `shares` and `menu` need.

    Attributes:
        groups: The number of each item's group of linked items.
        is_sample: Whether the survey was so large that the cases are a random sample of it.
        halves: If people saw only some items, the completions of each half of the people, each from
            a model that was fitted to that half alone.
        too_little_seen: The numbers of the items that too few people saw. They are put on no menu.
        heads: How many people answered, counting frequencies. It is 0 in a file that does not say.
        opt_out: The number of the item "none of these", which is always on offer.
    """

    items: list[str]
    groups: Array
    is_sample: bool
    format_version: int = 1
    everybody: Everybody | None = None
    halves: list[Completed] = field(default_factory=list)
    too_little_seen: list[int] = field(default_factory=list)
    heads: float = 0.0
    opt_out: int | None = None


def complete_answers(
    survey: Survey, get_tastes: Callable[[], Tastes | None], seed: int
) -> Completions:
    """Return the survey's completions. If `get_tastes` gives None, everybody has one taste."""
    rng = stream(seed, "completions")
    rankings = survey.rankings
    settled = is_settled(survey)
    tastes = None if settled else get_tastes()
    has_varying = bool(survey.coding.size)
    compare_all = bool((rankings.compared == rankings.n_items).all()) and not has_varying
    one_each = len(rankings) == len(survey.people)
    repeats = 1 if compare_all or one_each else REPEATS

    most_cases = (MOST_COUNTED if settled else MOST_DRAWN // DRAWS[0]) // rankings.n_items
    sample, rows = survey, np.arange(len(rankings))
    # Sample as many people as the limits on stored ranks and on the model's cost (`work`) allow. A
    # row with a frequency becomes separate people, who may differ in what they did not rank.
    if not settled or len(rankings) > most_cases:
        by_model = tastes is not None
        affordable_people = most_people(survey, 4 * POPULATION_WORK) if by_model else most_cases
        sample, rows = draw_people(survey, rng, min(most_cases // repeats, affordable_people))
        if not one_each:
            # If that is still too much, keep fewer of each person's rankings, under either limit.
            sample = fewer_each(sample, rng, most_cases) if repeats == 1 else sample
            sample = thinned(sample, 4 * POPULATION_WORK, rng) if by_model else sample
    is_sample = sample.n_heads < round(survey.n_heads) - 0.5 or len(sample.rankings) < len(rows)
    everybody = None
    if is_sample and one_each and not has_varying and survey.opt_out is None:
        units = Units.of(rankings)
        everybody = Everybody(
            offsets=rankings.offsets,
            listed=rankings.listed,
            places=rankings.places,
            rest_is_below=rankings.unranked == "below",
            weights=units.per_copy(rankings.weights),
            copies=units.copies,
            row_of_case=rows,
        )
    source = None
    if tastes is not None:
        source = PopulationSource(tastes.people(sample), POPULATION_WORK, tastes.population)
    return Completions(
        **vars(_completed(survey, sample, source, repeats, rng)),
        items=list(map(str, rankings.items)),
        groups=fit_scores(rankings).groups,
        is_sample=is_sample,
        everybody=everybody,
        halves=[] if compare_all or tastes is None else _halves(sample, tastes, repeats, rng),
        too_little_seen=np.flatnonzero(~survey.is_well_seen).tolist(),
        heads=survey.n_heads,
        opt_out=None if survey.opt_out is None else rankings.items.index(survey.opt_out),
        format_version=1 if survey.opt_out is None else FORMAT_VERSION,
    )


def _completed(
    survey: Survey,
    sample: Survey,
    source: PopulationSource | None,
    repeats: int,
    rng: np.random.Generator,
) -> Completed:
    n_items = survey.rankings.n_items
    cases = _RankingsToComplete.of(sample.rankings, repeats)
    if is_settled(survey):
        ranks = np.nan_to_num(sample.rankings.to_ranks(), nan=n_items).astype(np.int16)[None]
    else:
        wanted = int(np.clip(ENOUGH_ORDERS // len(cases.person), DRAWS[0], DRAWS[-1]))
        n_draws = min(MOST_DRAWN // (len(cases.person) * n_items), wanted)
        if source is None:
            draws = one_taste_draws(survey, len(sample.people), n_draws, rng)
        else:
            draws = own_taste_draws(sample, source, n_draws, rng)
        is_binding = not survey.coding.size
        ranks = np.stack([cases.completed(scores, is_binding, rng) for scores in draws])
    return Completed(cases.person, cases.weights, cases.copies, repeats, ranks)


def _halves(
    sample: Survey, tastes: Tastes, repeats: int, rng: np.random.Generator
) -> list[Completed]:
    """Split the people in two, and complete each half by a model that is fitted to it alone."""
    if len(sample.people) < FEWEST_TO_VALIDATE:
        return []
    halves = []
    for people in hold_out(len(sample.people), len(sample.people) // 2, rng):
        half = sample.of_people(sample.people[people])
        source = PopulationSource(tastes.people(half), POPULATION_WORK / 2)
        halves.append(_completed(half, half, source, repeats, rng))
    return halves


def load_completions(location: Location) -> Completions:
    """Load the completions from the folder that `analyze` wrote, or from its completions.npz."""
    hint = "For choices among products, `shares` takes --products."
    return load_user_file(location, FILE_NAME, Completions, FORMAT_VERSION, hint)


def complete(places: Array, scores: Array, rng: np.random.Generator) -> Array:
    """Draw ranks of all the items from Plackett-Luce models, given the places that are known.

    The model is a race in which each item arrives after an exponential time, at the rate of its
    worth. Given the order of the placed items, the gaps between their arrivals are exponential, at
    the rate of the total worth that has not yet arrived. Tied items are ordered by a race among
    themselves.

    Args:
        places: One row for each case and one column for each item. An item that was not compared
            has NaN.
        scores: The log-worths, in the same shape.
    """
    worths = np.exp((scores - scores.max(axis=1, keepdims=True)).clip(-200))
    times = rng.exponential(size=places.shape) / worths
    is_placed = ~np.isnan(places)
    order = np.lexsort((times, places), axis=1)
    worths_in_order = np.take_along_axis(worths * is_placed, order, axis=1)
    remaining_worth = np.cumsum(worths_in_order[:, ::-1], axis=1)[:, ::-1]
    gaps = rng.exponential(size=places.shape) / np.maximum(remaining_worth, 1e-200)
    times_in_order = np.take_along_axis(times, order, axis=1)
    times_in_order = np.where(worths_in_order > 0, np.cumsum(gaps, axis=1), times_in_order)
    by_time = np.argsort(times_in_order, axis=1, kind="stable")
    return ranks_of(np.take_along_axis(order, by_time, axis=1)).astype(np.int16)


@dataclass(frozen=True)
class _RankingsToComplete:
    """This holds the rankings behind the cases.

    If `repeats` is 1, each ranking is a case. Otherwise each person has that many cases, and each
    takes one of their rankings at random.

    Attributes:
        respondent: For each case, whose scores complete it.
        person: For each case, its sampling unit, as in `Cases`. That is its respondent too, unless
            one respondent gave all the rankings: each ranking is then a unit.
    """

    rankings: Rankings
    repeats: int
    respondent: Array
    person: Array
    weights: Array
    copies: Array

    @classmethod
    def of(cls, rankings: Rankings, repeats: int) -> "_RankingsToComplete":
        respondents = Respondents.of(rankings)
        units = Units.of(rankings)
        weights = units.per_copy(rankings.weights)
        if repeats == 1:
            # People count alike, however many rankings each gave.
            weights = weights / np.bincount(units.of_ranking)[units.of_ranking]
            return cls(rankings, 1, respondents.of_ranking, units.of_ranking, weights, units.copies)
        person = np.repeat(np.arange(len(respondents.weights)), repeats)
        copies = units.copies if len(respondents.weights) > 1 else np.ones(1)
        weights = (respondents.weights / copies)[person] / repeats
        return cls(rankings, repeats, person, person, weights, copies)

    def completed(self, scores: Array, is_binding: bool, rng: np.random.Generator) -> Array:
        """Return one completion of each case.

        Args:
            scores: One row for each respondent and one column for each item.
            is_binding: Whether the completions must agree with the rankings. They need not if the
                answers were given at particular prices or screen positions.
        """
        case_scores = scores[self.respondent]
        if not is_binding:
            return complete(np.full(case_scores.shape, np.nan), case_scores, rng)
        rankings = self.rankings
        if self.repeats > 1:
            owner = Respondents.of(rankings).of_ranking
            n_rankings = np.bincount(owner)
            starts = np.cumsum(n_rankings) - n_rankings
            picks = starts[self.person] + rng.integers(n_rankings[self.person])
            rankings = rankings.take(np.argsort(owner, kind="stable")[picks])
        places = rankings.to_ranks()
        if rankings.unranked == "below":
            places = np.nan_to_num(places, nan=rankings.n_items + 1)
        return complete(places, case_scores, rng)


def is_settled(survey: Survey) -> bool:
    """Return whether every ranking strictly orders all the items, with no varying column."""
    rankings = survey.rankings
    if survey.coding.size:
        return False
    compare_all = (rankings.compared == rankings.n_items).all()
    lists_enough = (rankings.lengths >= rankings.n_items - 1).all()
    return bool(compare_all and lists_enough and (rankings.tie_sizes == 1).all())
