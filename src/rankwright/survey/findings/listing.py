"""All the findings of an analysis, in the sequence of the report."""

from dataclasses import replace

from rankwright.survey.answers import Answers
from rankwright.survey.consensus.scores import Consensus
from rankwright.survey.drivers.adjusted import Adjusted
from rankwright.survey.findings import (
    decisions,
    drivers,
    groups,
    order,
    people,
    product_segments,
    products,
    quality,
    tallies,
)
from rankwright.survey.findings.wording import Finding, say
from rankwright.survey.question import resolve
from rankwright.survey.tables import groups_table, items_table, tests_table


def has_menus(answers: Answers) -> bool:
    """Candidates and contestants are not put on menus, and in noise one menu is as good as any."""
    is_more_than_noise = answers.preference.is_shown or answers.individuals.people_differ
    is_about_people = bool(answers.individuals.respondents) or answers.offers.is_counted
    return is_more_than_noise and is_about_people and not _is_contest(answers)


def list_findings(answers: Answers) -> list[Finding]:
    tellers = [resolve(one.findings) for one in answers.asked if one.findings]
    findings = [finding for tell in tellers for finding in tell(answers)]
    findings += people.on_the_sample(answers.reading)
    return [replace(one, text=one.text.labelled(answers.survey.labels)) for one in findings]


def scale_of(answers: Answers) -> str:
    """The column of items.csv that a client reads."""
    return "rating" if answers.reading.kind == "pairs" else "share"


def on_the_consensus(answers: Answers) -> list[Finding]:
    consensus, adjusted = _doubting_positions(answers)
    duels = answers.head_to_head
    if answers.survey.holds_positions:  # a head-to-head is not net of where its sides stood
        duels = replace(
            duels, pairs=duels.pairs[:0], upset_p=duels.upset_p[:0], cycle=None, misfit=None
        )
    kind = answers.reading.kind
    leader, *_ = consensus.standing.leaders
    values = items_table(answers).set_index("item")[scale_of(answers)].to_dict()
    terms = order.Terms(answers.survey.labels.wording, scale_of(answers), values)
    overall = [
        *order.on_order(consensus, answers.preference, duels, terms),
        *order.on_adjusted_order(consensus, adjusted),
    ]
    counted = list(tallies.on_counts(kind, answers.counts, duels, leader))
    if kind == "ballots":
        # An election is decided by its count, whatever a model makes of it.
        first, *others = overall
        aside = say("The count aside, the ballots can be read as a survey of opinion. ")
        overall = [*counted, replace(first, text=aside + first.text), *others]
    elif answers.preference.is_shown:
        overall += counted
    return [
        *overall,
        *order.on_rare_items(consensus),
        *order.on_majorities(duels, is_election=kind == "ballots"),
        *order.on_unbounded_scores(consensus),
    ]


def _doubting_positions(answers: Answers) -> tuple[Consensus, Adjusted]:
    """Where places had no clear effect, an item is clearly first only if it is so with one too."""
    consensus, adjusted = answers.consensus, answers.adjusted
    placed = answers.position.standing
    if placed is None or answers.survey.holds_positions:
        return consensus, adjusted
    if adjusted.standing is None:
        return replace(consensus, standing=consensus.standing.widened_by(placed)), adjusted
    return consensus, replace(adjusted, standing=adjusted.standing.widened_by(placed))


def on_anchor(answers: Answers) -> list[Finding]:
    return list(quality.on_anchor(answers.anchored.items))


def on_partworths(answers: Answers) -> list[Finding]:
    found = answers.partworths
    findings = list(products.on_partworths(found, answers.individuals.people_differ))
    if not answers.survey.has_products:  # the findings on the items have said the rest
        return [
            one
            for one in findings
            if one.kind in ("part-worth", "no willingness") and found.market.price
        ]
    tests = tests_table(answers)
    return [
        *findings,
        *products.on_groups(found, tests),
        *products.on_covariates(found, tests),
        *drivers.on_unused_columns(answers.reading),
    ]


def on_pull(answers: Answers) -> list[Finding]:
    return list(quality.on_pull(answers.influence.pull))


def on_position(answers: Answers) -> list[Finding]:
    survey = answers.survey
    is_duel = survey.positions.max(initial=0) == 1
    return list(quality.on_position(answers.position, survey.holds_positions, is_duel))


def on_menus(answers: Answers) -> list[Finding]:
    return list(decisions.on_menus(answers.offers)) if has_menus(answers) else []


def on_differences(answers: Answers) -> list[Finding]:
    findings = decisions.on_differences(answers.individuals, answers.reading)
    told = [one for one in findings if one.kind != "people alike" or not answers.influence.pull]
    return [*quality.on_careless(answers.individuals.careless), *told]


def on_segments(answers: Answers) -> list[Finding]:
    segmentation = answers.segments
    if answers.survey.has_products:
        coding = answers.survey.shown_coding
        tastes = product_segments.segments_in_words(segmentation.segments, coding)
        described = people.on_each_segment(segmentation, tastes)
    else:
        described = people.on_favourites(segmentation, answers.consensus)
    n_unplaced = (segmentation.members["segment"] == 0).sum()
    return [
        *people.on_segments(segmentation, described, _is_contest(answers)),
        *quality.on_segment_at_random(n_unplaced - answers.individuals.careless.sum()),
    ]


def on_groups(answers: Answers) -> list[Finding]:
    if answers.survey.groupings.empty:
        return []
    tables = (groups_table(answers), tests_table(answers))
    return list(groups.on_groups(answers.groups, *tables, answers.survey.labels.wording))


def on_drivers(answers: Answers) -> list[Finding]:
    tests = tests_table(answers)
    return [
        *drivers.on_attributes(answers.attributes, tests),
        *drivers.on_covariates(answers.covariates, tests, answers.consensus.too_little_seen),
        *drivers.on_unused_columns(answers.reading),
    ]


def on_methods(answers: Answers) -> list[Finding]:
    return list(people.on_methods(answers.comparison, tests_table(answers)))


def _is_contest(answers: Answers) -> bool:
    return answers.reading.kind in ("ballots", "pairs")
