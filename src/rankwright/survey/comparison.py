"""This module tests whether any method predicts held-out respondents better than the consensus."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.experiments.methods import Method, build
from rankwright.experiments.significance import holm, paired_t
from rankwright.experiments.splits import Fold, Split
from rankwright.experiments.trial import Predictor, cross_validate
from rankwright.fitting.coding import POSITION
from rankwright.fitting.covariance import Z_95
from rankwright.fitting.design import terms_of
from rankwright.fitting.estimation import fit_scores
from rankwright.rankings.distances import pairs_wrong
from rankwright.rankings.people import Respondents
from rankwright.registry import SURVEY_CANDIDATES
from rankwright.survey import thinning
from rankwright.survey.consensus.scores import SIMPLE_RULES, simple_scores
from rankwright.survey.data import FEWEST_TO_VALIDATE, Survey
from rankwright.survey.drivers.explanatory import prepare, shrunken_coefficients
from rankwright.survey.gate import passes

BASELINE = "Consensus"
COLUMNS = ["method", "uses", "loss", "difference", "low", "high", "p"]
MOST_RESPONDENTS = 5000
MOST_RANKINGS = 20_000
MOST_PAIRS = 50_000_000
MOST_LABELS = 200


@dataclass(frozen=True)
class Comparison:
    """This says how well each method predicts new respondents.

    Attributes:
        methods: The rows of methods.csv. It is empty if there are too few respondents to hold some
            out.
        rules_without_lead: The simple rules that do not clearly beat the consensus even on the
            rankings that they were fitted to. If one leads on held-out people, that is an accident
            of the folds.
    """

    methods: pd.DataFrame
    respondents: int = 0
    rankings: int = 0
    folds: int = 0
    rules_without_lead: tuple[str, ...] = ()


class _Candidate(NamedTuple):
    name: str
    uses: str


# Each predictor returns a utility for every held-out entry.
_Candidates: TypeAlias = dict[_Candidate, Predictor[Survey]]


def compare_methods(survey: Survey, seed: int) -> Comparison:
    """Cross-validate each method's share of wrongly ordered pairs, with tests paired by person."""
    rng = stream(seed, "comparison")
    # No method earns credit for knowing where an item will stand.
    without_positions = survey.varying.drop(columns=POSITION, errors="ignore")
    survey = replace(survey, varying=without_positions, coding=survey.coding_without_position)
    pairs_each = np.sum(survey.rankings.compared.astype(float) ** 2) / len(survey.people)
    most_people = int(np.clip(MOST_PAIRS / pairs_each, 30, MOST_RESPONDENTS))
    sample = thinning.sample(survey, rng, most_people, MOST_RANKINGS)
    # A draw is neither right nor wrong.
    decided = sample.take(np.flatnonzero(sample.rankings.informative))
    if len(decided.people) < FEWEST_TO_VALIDATE:
        return Comparison(pd.DataFrame(columns=COLUMNS))

    judged = sample.of_people(decided.people)
    folds = judged.folds(rng)
    table = _evaluate(_simple_rules() | _learners(sample, rng), folds)
    in_sample = _evaluate(_simple_rules(), [Fold(Split(), judged, judged)])
    leads = passes(in_sample["p"]) & (in_sample["difference"] < 0)
    rules_without_lead = tuple(in_sample["method"][~leads])
    return Comparison(
        table, len(decided.people), len(sample.rankings), len(folds), rules_without_lead
    )


def _evaluate(candidates: _Candidates, folds: list[Fold[Survey]]) -> pd.DataFrame:
    """Return a row of methods.csv for each candidate that could take part in every fold."""
    losses: dict[_Candidate, list[Array]] = {}
    for trial in cross_validate(candidates, folds):
        held_out = trial.fold.held_out.rankings.spelled_out()
        person = Respondents.of(held_out).of_ranking
        pairs = pairs_wrong(held_out, trial.predicted)
        share_wrong = np.bincount(person, pairs.wrong) / np.bincount(person, pairs.ordered)
        losses.setdefault(trial.method, []).append(share_wrong)
    weights = [Respondents.of(fold.held_out.rankings).weights for fold in folds]
    by_person = {
        candidate: np.concatenate(parts)
        for candidate, parts in losses.items()
        if len(parts) == len(folds)
    }
    return _against_baseline(by_person, np.concatenate(weights))


def _simple_rules() -> _Candidates:
    """Return the consensus and the other rules that use only rankings. They share each fit."""
    scores_by_split: dict[Split, dict[str, Array]] = {}

    def by_rule(name: str, fold: Fold[Survey]) -> Array:
        if fold.split not in scores_by_split:
            rankings = fold.training.rankings
            fit = fit_scores(rankings)
            scores_by_split[fold.split] = {BASELINE: fit.scores} | simple_scores(rankings, fit)
        return _at_entries(scores_by_split[fold.split][name], fold)

    names = (BASELINE, *SIMPLE_RULES)
    return {_Candidate(name, "rankings"): partial(by_rule, name) for name in names}


def _learners(survey: Survey, rng: np.random.Generator) -> _Candidates:
    """Return the methods that use the survey's attributes or covariates."""
    candidates: _Candidates = {}
    if not survey.items.empty:
        for name, method in SURVEY_CANDIDATES["ordering"].items():
            candidates[_Candidate(name, "attributes")] = partial(_by_attributes, method)
    candidates[_Candidate("Covariate effects", "covariates")] = partial(_by_effects, rng)
    if not survey.respondents.empty and survey.rankings.n_items <= MOST_LABELS:
        for name, method in SURVEY_CANDIDATES["label_ranking"].items():
            candidates[_Candidate(name, "covariates")] = partial(_by_ranker, method, rng)
    return candidates


def _at_entries(scores: Array, fold: Fold[Survey]) -> Array:
    utilities: Array = scores[fold.held_out.rankings.spelled_out().listed]
    return utilities


def _by_attributes(method: Method, fold: Fold[Survey]) -> Array:
    items = fold.training.items
    order = build(method).fit(fold.training.rankings, items).order(items)
    return _at_entries(-pd.Index(order).get_indexer(items.index), fold)


def _by_effects(rng: np.random.Generator, fold: Fold[Survey]) -> Array | None:
    terms, sample, _ = prepare(fold.training, rng)
    if not terms:
        return None
    coefficients = shrunken_coefficients(terms, sample, rng)
    return terms.regression(fold.held_out).utilities(coefficients)


def _by_ranker(method: Method, rng: np.random.Generator, fold: Fold[Survey]) -> Array:
    training = fold.training
    every_level = terms_of(training.respondents.iloc[training.people], with_reference=False)
    state = int(rng.integers(2**31))
    ranker = build(method, n_clusters=None, n_estimators=50, random_state=state)
    ranker.fit(training.respondent_features(every_level), training.rankings)
    ranks = ranker.predict(fold.held_out.respondent_features(every_level))
    held_out = fold.held_out.rankings.spelled_out()
    return np.asarray(-ranks[held_out.owners, held_out.listed])


def _against_baseline(losses: dict[_Candidate, Array], weights: Array) -> pd.DataFrame:
    weights = weights / weights.mean()
    baseline = losses[_Candidate(BASELINE, "rankings")]
    rows = []
    for candidate, loss in losses.items():
        gaps = weights * (loss - baseline)
        gap = gaps.mean()
        margin = Z_95 * gaps.std(ddof=1) / np.sqrt(len(gaps))
        _, p = paired_t(gaps)
        rows.append((*candidate, np.mean(weights * loss), gap, gap - margin, gap + margin, p))
    table = pd.DataFrame(rows, columns=COLUMNS)
    others = table["method"] != BASELINE
    table.loc[others, "p"] = holm(table["p"][others])
    return table.sort_values("loss", kind="stable", ignore_index=True)
