"""All that may be passed on. The sentences, the page, the charts and the files are made from this.

Nothing here has a person's key or row. A table gets in only through `Results.table`, which refuses
one that names people and rounds the others.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from rankwright.fitting.coding import Coding
from rankwright.readers.account import Account
from rankwright.survey.answers import QUESTIONS, TABLES, Answers
from rankwright.survey.checks.held_out import HeldOut
from rankwright.survey.consensus.head_to_head import Cycle, Misfit
from rankwright.survey.consensus.links import Links
from rankwright.survey.consensus.runoff import Runoff
from rankwright.survey.drivers.attributes import Explained
from rankwright.survey.individuals.divisive import Divisive
from rankwright.survey.individuals.influence import Pull
from rankwright.survey.individuals.split_half import SplitHalfTest
from rankwright.survey.labels import Labels
from rankwright.survey.model import Model
from rankwright.survey.offers.menus import Offers
from rankwright.survey.privacy.precision import rounded, to_digits
from rankwright.survey.products.market import Market
from rankwright.survey.products.scenario import Scenario
from rankwright.survey.question import Question
from rankwright.survey.segments.camps import Distinctness
from rankwright.survey.segments.count import HeldOutGain
from rankwright.survey.segments.rules import Rule

BY_PERSON = {name for question in QUESTIONS.values() for name in question.by_person}


@dataclass(frozen=True)
class DesignFacts:
    """How the survey was laid out.

    Attributes:
        kinds: The survey's `kinds`.
        coding: The attributes or varying columns that describe an option.
        confounded: Those of them whose effects cannot be told from each other's.
        groupings: The names of the `--by` columns.
        holds_positions: Whether the results allow for an option's place on the screen.
        has_two_sides: Whether there were only two such places.
        opt_out: The item that stands for "none of these", if there is one.
    """

    kinds: set[str]
    coding: Coding
    confounded: list[str]
    groupings: list[str]
    holds_positions: bool
    has_two_sides: bool
    opt_out: str | None


@dataclass(frozen=True)
class OrderFacts:
    """What was found about the order of the items, beside the tables.

    Attributes:
        has_weak_prior: Whether the scores needed it.
        too_little_seen: The items that too few people saw for them to be judged.
        held_equal: The varying columns that the adjusted order holds equal.
        beats_all: The item with a counted majority over every other, if there is one.
    """

    links: Links
    has_weak_prior: bool
    too_little_seen: list[str]
    held_equal: list[str]
    misfit: Misfit | None
    cycle: Cycle | None
    beats_all: str | None
    runoff: Runoff | None


@dataclass(frozen=True)
class PeopleFacts:
    """What was found about the respondents. The fields are counts, or as in `Variety`."""

    n_careless: int
    split_half: SplitHalfTest | None
    divisive: list[Divisive]
    differ: bool
    have_own_scores: bool
    notes: list[str]


@dataclass(frozen=True)
class SegmentFacts:
    """How the segments were found. `n_unplaced` people are in none. See `Segmentation`."""

    count: int
    method: str
    are_by_covariates: bool
    asked: int | None
    trials: list[HeldOutGain]
    distinctness: Distinctness | None
    sampled: int
    rules: list[Rule]
    n_unplaced: int

    @property
    def camps(self) -> int:
        return self.distinctness.camps if self.distinctness else 1


class Results:
    """The part of one survey's answers that may be passed on. Each piece is made on first use."""

    def __init__(self, answers: Answers) -> None:
        self._answers = answers
        self._tables: dict[str, pd.DataFrame] = {}

    def table(self, name: str) -> pd.DataFrame:
        """Return a table, rounded. One that does not suit this survey has no columns."""
        if name not in self._tables:
            if name in BY_PERSON or "respondent" in (table := self._answers.table(name)):
                raise ValueError(f"The table '{name}' names people. Declare it as `by_person`.")
            # The prices of a price curve are no estimates, and 129.99 must not become 130.
            self._tables[name] = rounded(table).assign(**table.filter(["price"]))
        return self._tables[name]

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """All the tables that suit this survey and name nobody, by the names of their files."""
        tables = {name: self.table(name) for name in TABLES if name not in BY_PERSON}
        return {name: table for name, table in tables.items() if len(table.columns)}

    @property
    def questions(self) -> list[Question[Any]]:
        return self._answers.asked

    @property
    def labels(self) -> Labels:
        return self._answers.survey.labels

    @cached_property
    def reading(self) -> Account:
        """How the file was read, without the rows, keys and answers that `check` names."""
        account = self._answers.reading
        are_judges = account.layout == "judge-columns"  # then a column is named after a person
        return replace(
            account,
            reading={
                key: account.reading[key] for key in account.reading.keys() & {"question", "price"}
            },
            absence=None,
            first_ranking="",
            first_row=0,
            ignored_columns=[] if are_judges else account.ignored_columns,
            dropped=[replace(dropped, rows=[]) for dropped in account.dropped],
            private_notes=[],
        )

    @property
    def notes(self) -> list[str]:
        return self._answers.notes

    @cached_property
    def design(self) -> DesignFacts:
        survey = self._answers.survey
        return DesignFacts(
            kinds=survey.kinds,
            coding=survey.coding_without_position,
            confounded=survey.confounded,
            groupings=list(map(str, survey.groupings)),
            holds_positions=survey.holds_positions,
            has_two_sides=survey.positions.max(initial=0) == 1,
            opt_out=survey.opt_out,
        )

    @cached_property
    def order(self) -> OrderFacts:
        answers = self._answers
        return OrderFacts(
            links=answers.consensus.links,
            has_weak_prior=answers.consensus.prior,
            too_little_seen=answers.consensus.too_little_seen,
            held_equal=answers.adjusted.columns,
            misfit=answers.head_to_head.misfit,
            cycle=answers.head_to_head.cycle,
            beats_all=answers.head_to_head.beats_all,
            runoff=answers.counts.runoff,
        )

    @cached_property
    def people(self) -> PeopleFacts:
        variety, scores = self._answers.variety, self._answers.person_scores
        return PeopleFacts(
            n_careless=int(variety.careless.sum()),
            split_half=variety.split_half,
            divisive=variety.divisive,
            differ=variety.people_differ,
            have_own_scores=bool(scores and len(scores.values)),
            notes=scores.notes if scores else [],
        )

    @cached_property
    def segments(self) -> SegmentFacts:
        found = self._answers.segments
        return SegmentFacts(
            count=len(found.segments),
            method=found.method,
            are_by_covariates=found.model is not None,
            asked=found.asked,
            trials=found.trials,
            distinctness=found.distinctness,
            sampled=found.sampled,
            rules=found.rules,
            n_unplaced=int((found.members["segment"] == 0).sum()),
        )

    @property
    def shows_preference(self) -> bool:
        """Whether the items differ by more than chance."""
        return bool(self.table("tests").query("model == 'overall'")["clear"].any())

    @property
    def is_contest(self) -> bool:
        """Whether the items are candidates or contestants."""
        return self.reading.kind in ("ballots", "pairs")

    @property
    def positions_are_confounded(self) -> bool:
        return self._answers.position.is_confounded

    @property
    def pull(self) -> Pull | None:
        return self._answers.influence.pull

    @property
    def held_out(self) -> HeldOut | None:
        return self._answers.held_out

    @property
    def offers(self) -> Offers:
        return self._answers.offers

    @property
    def explained(self) -> Explained | None:
        """How well the items' attributes explain their scores, if they have any."""
        return self._answers.attributes.explained if self._answers.attributes else None

    @property
    def new_items(self) -> pd.DataFrame:
        return rounded(self._answers.attributes.new_items)

    @property
    def validation_sizes(self) -> dict[str, int]:
        """How many `folds`, `rankings` and `respondents` the methods were compared on."""
        comparison = self._answers.comparison
        return {name: getattr(comparison, name) for name in ("folds", "rankings", "respondents")}

    @property
    def market(self) -> Market | None:
        return self._answers.partworths.market if self._answers.partworths else None

    @cached_property
    def scenario(self) -> Scenario | None:
        """The market that the report opens on, with its shares as the tables round them."""
        if (scenario := self._answers.scenario) is None:
            return None
        return replace(
            scenario, shares=self.table("market_shares"), curves=self.table("market_curves")
        )

    @property
    def declined(self) -> float | None:
        """The share of the tasks whose answer was "none of these", if that was offered."""
        return self._answers.partworths.declined

    @property
    def log_likelihoods(self) -> dict[str, float | None]:
        """The log-likelihood of each model with one taste. One that was not fitted has None."""
        answers = self._answers
        fits = {
            "consensus": answers.consensus,
            "attributes": answers.attributes or answers.plain_logit,
            "covariates": answers.covariates,
        }
        return {name: fit.log_likelihood for name, fit in fits.items() if fit}

    def model(self, with_respondents: bool = True) -> Model | None:
        """Return what model.json holds, or None for a survey without items.

        Args:
            with_respondents: Whether to include the models that order items for new respondents.
        """
        answers = self._answers
        if answers.consensus is None:
            return None
        covariates = answers.predictor.model if with_respondents else None
        segments = answers.segments.model if with_respondents else None
        items = answers.consensus.items
        return Model(
            items=items["item"].tolist(),
            scores=to_digits(items["score"].to_numpy()),
            se=to_digits(items["se"].to_numpy()),
            groups=items["group"].to_numpy(),
            attributes=answers.attributes.model,
            covariates=covariates
            and replace(covariates, coefficients=to_digits(covariates.coefficients)),
            segments=segments,
        )
