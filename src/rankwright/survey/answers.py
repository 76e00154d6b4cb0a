"""This module declares every question that is asked of a survey, in the order of the report.

A *question* is one thing that the analysis works out, such as the segments. The workflow's rules,
`Analysis`, the files, the workbook and the page all follow from these.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rankwright.survey.question import Question, resolve

if TYPE_CHECKING:
    import pandas as pd

    from rankwright.arrays import Array
    from rankwright.fitting.estimates import Estimates
    from rankwright.readers.account import Account
    from rankwright.survey.checks.held_out import HeldOut
    from rankwright.survey.checks.model import CheckedModel
    from rankwright.survey.comparison import Comparison
    from rankwright.survey.consensus.anchored import Anchored
    from rankwright.survey.consensus.counts import Counts
    from rankwright.survey.consensus.head_to_head import HeadToHead
    from rankwright.survey.consensus.preference import Preference
    from rankwright.survey.consensus.scores import Consensus, Fitted
    from rankwright.survey.data import Survey
    from rankwright.survey.drivers.adjusted import Adjusted
    from rankwright.survey.drivers.attributes import AttributeEffects
    from rankwright.survey.drivers.covariates import CovariateEffects, ShrunkenEffects
    from rankwright.survey.drivers.position import Position
    from rankwright.survey.groups.comparison import Groups
    from rankwright.survey.individuals.influence import Influence
    from rankwright.survey.individuals.person_scores import PersonEstimates
    from rankwright.survey.individuals.tastes import Tastes
    from rankwright.survey.individuals.variety import Variety
    from rankwright.survey.offers.completions import Completions
    from rankwright.survey.offers.menus import Offers
    from rankwright.survey.products.partworths import Partworths
    from rankwright.survey.products.plain_logit import PlainLogit
    from rankwright.survey.products.scenario import Scenario
    from rankwright.survey.segments.segmentation import Segmentation


class Answers:
    """This holds one survey's answers. Any not passed as `known` are computed on first use."""

    survey: Survey
    reading: Account
    seed: int
    n_segments: int | None = None
    segment_by: str | None = None
    shows_progress: bool = False  # jobs share a terminal, so the workflow counts them instead

    def __init__(self, **known: object) -> None:
        vars(self).update(known)

    modelled: Question[Survey] = Question(
        "checks.model:as_modelled", needs=("survey", "model"), asked_of="all"
    )
    fitted: Question[Fitted] = Question("consensus.scores:fit_consensus", needs=("survey",))
    tastes: Question[Tastes | None] = Question(
        "checks.model:find_tastes",
        needs=("modelled", "model", "seed"),
        asked_of="all",
        job="check_model",
        searches=True,
    )
    consensus: Question[Consensus] = Question(
        "consensus.scores:find_consensus",
        needs=("survey", "fitted", "seed"),
        job="find_consensus",
        tables={
            "items": "tables.items:items_table",
            "groups": "tables.items:groups_table",
            "segment_scores": "tables.items:segments_table",
        },
        findings="findings.order:on_the_consensus",
        section="survey_consensus.html",
    )
    preference: Question[Preference] = Question(
        "consensus.preference:find_preference", needs=("survey", "fitted"), job="find_consensus"
    )
    anchored: Question[Anchored] = Question(
        "consensus.anchored:anchor_scores",
        needs=("survey", "seed"),
        asked_of="anchor",
        job="find_individuals",
        tables={"anchored": "tables.items:anchored_table"},
        findings="findings.quality:on_anchor",
        section="survey_anchored.html",
        searches=True,
    )
    partworths: Question[Partworths] = Question(
        "products.partworths:find_partworths",
        needs=("survey", "model", "seed"),
        asked_of="market",
        job="find_individuals",
        tables={
            "partworths": "tables.products:partworths_table",
            "importance": "tables.products:importance_table",
            "willingness": "tables.products:willingness_table",
            "individual_partworths": "tables.products:individuals_table",
        },
        by_person=("individual_partworths",),
        findings="findings.products:on_partworths",
        section="survey_partworths.html",
        searches=True,
    )
    scenario: Question[Scenario] = Question(
        "products.scenario:find_scenario",
        needs=("survey", "partworths"),
        asked_of="market",
        job="find_individuals",
        tables={
            "market_products": "tables.products:market_products_table",
            "market_shares": "tables.products:market_shares_table",
            "market_curves": "tables.products:market_curves_table",
        },
        findings="findings.market:on_the_market",
        section="survey_market.html",
    )
    model: Question[CheckedModel] = Question(
        "checks.model:check_model",
        needs=("survey", "seed"),
        asked_of="all",
        job="check_model",
        tables={"curves": "tables.checks:curves_table"},
        findings="findings.model:on_the_model",
        section="survey_curves.html",
        searches=True,
    )
    influence: Question[Influence] = Question(
        "individuals.influence:find_influence",
        needs=("survey", "seed"),
        asked_of="all",
        job="find_consensus",
        findings="findings.quality:on_pull",
    )
    offers: Question[Offers] = Question(
        "offers.menus:find_offers",
        needs=("survey", "completions"),
        for_duels=False,
        job="find_individuals",
        tables={"menus": "tables.items:menus_table"},
        findings="findings.decisions:on_menus",
        section="survey_menus.html",
    )
    completions: Question[Completions] = Question(
        "offers.completions:complete_answers",
        needs=("modelled", "tastes", "seed"),
        on_demand=("tastes",),  # complete rankings give shares and menus without that fit
        job="find_individuals",
        searches=True,
    )
    mean_tastes: Question[Estimates | None] = Question(
        "products.partworths:mean_tastes", needs=("partworths",), asked_of="products"
    )
    groups: Question[Groups] = Question(
        "groups.comparison:compare_groups",
        needs=("survey", "mean_tastes", "seed"),
        asked_of="all",
        job="find_individuals",
        tables={"differences": "tables.shared:differences_table"},
        findings="findings.groups:on_groups",
        section="survey_groups.html",
        searches=True,
    )
    careless: Question[Array] = Question(
        "individuals.careless:find_careless",
        needs=("modelled", "tastes", "seed"),
        on_demand=("tastes",),
        asked_of="all",
        job="check_model",
        searches=True,
    )
    person_scores: Question[PersonEstimates] = Question(
        "individuals.person_scores:find_person_scores",
        needs=("modelled", "tastes", "seed"),
        job="find_individuals",
        tables={"individuals": "tables.items:individuals_table"},
        by_person=("individuals",),
        searches=True,
    )
    variety: Question[Variety] = Question(
        "individuals.variety:find_variety",
        needs=("modelled", "careless", "seed"),
        asked_of="all",
        job="find_individuals",
        tables={"quality": "tables.shared:quality_table"},
        by_person=("quality",),
        findings="findings.people:on_variety",
        searches=True,
    )
    segment_count: Question[int | None] = Question(
        "relevance:segment_count", needs=("reading", "n_segments", "segment_by"), asked_of="all"
    )
    segments: Question[Segmentation] = Question(
        "segments.segmentation:find_segments",
        needs=("modelled", "careless", "segment_count", "segment_by", "seed"),
        asked_of="all",
        job="find_segments",
        tables={
            "segments": "tables.shared:members_table",
            "segment_differences": "tables.shared:segment_differences_table",
            "segment_profiles": "tables.shared:segment_profiles_table",
        },
        by_person=("segments",),
        findings="findings.segments:on_segments",
        section="survey_segments.html",
        searches=True,
    )
    attributes: Question[AttributeEffects] = Question(
        "drivers.attributes:fit_attributes", needs=("survey",), job="find_consensus"
    )
    covariates: Question[CovariateEffects] = Question(
        "drivers.covariates:fit_covariates",
        needs=("survey", "seed"),
        asked_of="all",
        job="find_consensus",
        findings="findings.drivers:on_drivers",
        section="survey_effects.html",
    )
    position: Question[Position] = Question(
        "drivers.position:fit_position",
        needs=("modelled", "seed"),
        asked_of="all",
        job="find_consensus",
        tables={"effects": "tables.shared:effects_table", "tests": "tables.shared:tests_table"},
        findings="findings.quality:on_position",
    )
    adjusted: Question[Adjusted] = Question(
        "drivers.adjusted:adjust_scores", needs=("modelled", "seed"), job="find_consensus"
    )
    head_to_head: Question[HeadToHead] = Question(
        "consensus.head_to_head:compare_pairs",
        needs=("survey", "fitted"),
        job="find_consensus",
        tables={"pairs": "tables.items:pairs_table"},
    )
    counts: Question[Counts] = Question(
        "consensus.counts:count_answers",
        needs=("survey",),
        job="find_consensus",
        tables={"counts": "tables.items:counts_table", "runoff": "tables.items:runoff_table"},
        section="survey_counts.html",
    )
    comparison: Question[Comparison] = Question(
        "comparison:compare_methods",
        needs=("survey", "seed"),
        for_duels=False,
        job="compare_methods",
        tables={"methods": "tables.items:methods_table"},
        findings="findings.people:on_methods",
        searches=True,
        runs_methods=True,
    )
    held_out: Question[HeldOut | None] = Question(
        "checks.held_out:find_held_out",
        needs=("survey", "seed"),
        asked_of="all",
        job="find_consensus",
        tables={"checks": "tables.checks:checks_table"},
        section="survey_trust.html",
        searches=True,
    )
    predictor: Question[ShrunkenEffects] = Question(
        "drivers.covariates:fit_predictor",
        needs=("survey", "seed"),
        job="find_consensus",
        section="survey_methods.html",
        searches=True,
    )
    plain_logit: Question[PlainLogit] = Question(
        "products.plain_logit:fit_plain_logit",
        needs=("survey", "seed"),
        asked_of="products",
        job="find_consensus",
        tables={
            "group_partworths": "tables.products:groups_table",
            "segment_partworths": "tables.products:segments_table",
        },
        section="survey_market_methods.html",
    )

    @property
    def notes(self) -> list[str]:
        """The notes on everything that was changed or left out."""
        answers = (self.attributes, self.covariates, self.groups, self.partworths, self.plain_logit)
        return [
            *self.reading.notes,
            *(note for answer in answers if answer for note in answer.notes),
        ]

    @property
    def asked(self) -> list[Question[Any]]:
        """The questions that suit this survey."""
        return [question for question in QUESTIONS.values() if question.suits(self)]

    def table(self, name: str) -> pd.DataFrame:
        """Return a table by its file's name. One that does not suit the survey has no columns."""
        import pandas as pd

        if not any(name in question.tables for question in self.asked):
            return pd.DataFrame()
        table: pd.DataFrame = resolve(TABLES[name])(self)
        return table


QUESTIONS: dict[str, Question[Any]] = {
    name: question for name, question in vars(Answers).items() if isinstance(question, Question)
}
TABLES = {
    name: function for question in QUESTIONS.values() for name, function in question.tables.items()
}
