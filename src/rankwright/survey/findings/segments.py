"""This module writes the sentences on the segments: how many, what each likes, and who is in it."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from rankwright.survey.findings.presentation import presentation_of
from rankwright.survey.findings.wording import Finding, Text, amount, figures, joined, name, say
from rankwright.survey.privacy.results import Results
from rankwright.survey.segments.rules import Rule, RuleCondition


def on_segments(results: Results) -> Iterator[Finding]:
    """Yield the findings on how many segments there are, and on what each is like."""
    segments = results.segments
    count, asked = segments.count, segments.asked
    if asked is not None and count < asked:
        template = "{asked} segments were asked for, but the respondents fill only {count}."
        yield Finding("fewer segments", say(template, asked=asked, count=count))
    if count > 1 and asked is None:
        yield _on_camps(count, segments.camps)
        yield from _on_each_segment(results)
    elif count > 1:
        template = (
            "As asked, the respondents were divided into {count} segments; whether they truly "
            "differ was not tested."
        )
        yield Finding("segments as asked", say(template, count=count))
        yield from _on_each_segment(results)
    elif segments.trials:
        text = say(
            "No clear segments were found: dividing the respondents{how} did not help to predict "
            "other people's answers.",
            how=" by what is known about them" if segments.are_by_covariates else "",
        )
        yield Finding("one segment", text)
    elif asked is None and not results.is_contest:
        text = say(
            "Segments were not sought: there are too few people, or too few answers by each."
        )
        yield Finding("segments untested", text)
    if at_random := segments.n_unplaced - results.people.n_careless:
        template = (
            "{count:,} more people are in no segment: taken together, their answers are no better "
            "than chance."
        )
        yield Finding("careless", say(template, count=at_random))


def _on_camps(count: int, camps: int) -> Finding:
    """Say that people fall into segments only as far as those are shown to be distinct camps."""
    if camps == count:
        template = (
            "The respondents fall into {count} distinct segments, with few people in between."
        )
        return Finding("segments", say(template, count=count), {"camps": camps})
    if camps > 1:
        template = (
            "The respondents fall into {camps} distinct camps, with few people in between. The "
            "{count} segments here divide those camps more finely, which is only a convenience."
        )
        return Finding("segments", say(template, camps=camps, count=count), {"camps": camps})
    template = (
        "Tastes differ, but there is no clear sign of separate kinds of people. Tastes may simply "
        "shade into each other, so treat the {count} segments here as a convenient way to divide "
        "people, and no more."
    )
    return Finding("convenient segments", say(template, count=count))


def segment_sizes(results: Results) -> list[dict[Any, Any]]:
    """Return each segment's `segment` number, `share` and `respondents`."""
    rows = results.table(presentation_of(results).segments_table)
    return rows.drop_duplicates("segment")[["segment", "share", "respondents"]].to_dict("records")


def traits_of(results: Results, segment: int) -> list[Text]:
    """Return what kind of people are in a segment, the most telling trait first."""
    rows = results.table("segment_profiles")
    return [_trait_in_words(trait) for trait in rows[rows["segment"] == segment].to_dict("records")]


def rule_in_words(rule: Rule) -> Text:
    return say(
        "Where {conditions}, {inside:.0%} of {base:,} people are in it, against {outside:.0%} of "
        "the others",
        base=rule.base,
        conditions=joined(list(map(_condition_in_words, rule.conditions))),
        inside=rule.inside,
        outside=rule.outside,
    )


def _on_each_segment(results: Results) -> Iterator[Finding]:
    presentation = presentation_of(results)
    for size, taste in zip(segment_sizes(results), presentation.segment_tastes(), strict=True):
        text = say(
            "Segment {number} ({people} people, or {share:.0%}{weighted}){taste}.",
            number=size["segment"],
            share=size["share"],
            people=amount(size["respondents"]),
            weighted=" by weight" if results.reading.weight_kind == "sampling" else "",
            taste=taste,
        )
        for trait in traits_of(results, size["segment"])[:1]:
            text += say(" {trait}.", trait=trait)
        yield Finding("segment", text, {"segment": size["segment"]})


def _trait_in_words(trait: dict[Any, Any]) -> Text:
    column = name(trait["column"])
    if pd.isna(trait["level"]):
        template = "Its average {column} is {inside}, against {overall} for everyone"
        return say(
            template,
            column=column,
            inside=figures(trait["inside"]),
            overall=figures(trait["overall"]),
        )
    return say(
        "For {inside:.0%} of it {column} is {level}, against {overall:.0%} of everyone",
        inside=trait["inside"],
        overall=trait["overall"],
        column=column,
        level=name(trait["level"], trait["column"]),
    )


def _condition_in_words(condition: RuleCondition) -> Text:
    column = name(condition.column)
    if condition.level is not None:
        verb = " is " if condition.is_above else " is not "
        return column + say(verb) + name(condition.level, condition.column)
    verb = "is above" if condition.is_above else "is at most"
    value = f"{condition.threshold:,.10g}".replace("-", "−")
    return say("{column} {verb} {value}", column=column, verb=verb, value=value)
