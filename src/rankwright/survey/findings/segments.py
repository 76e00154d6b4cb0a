"""This module writes the sentences on the segments: how many, what each likes, and who is in it."""

from collections.abc import Iterator
from dataclasses import replace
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
        finding = _on_camps(count, segments.camps)
        yield replace(finding, text=finding.text + _on_each_segment(results))
    elif count > 1:
        template = (
            "As asked, the respondents were divided into {count} segments; whether they truly "
            "differ was not tested."
        )
        yield Finding("segments as asked", say(template, count=count) + _on_each_segment(results))
    elif segments.trials:
        text = say(
            "No segments are shown: dividing the respondents{how} gave no parts that hold "
            "up on answers that were kept aside.",
            how=" by their covariates" if segments.are_by_covariates else "",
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
            "The respondents fall into {count} segments, with few people between them. They "
            "predict people's answers better than one smooth range of tastes does."
        )
        return Finding("segments", say(template, count=count), {"camps": camps})
    if camps > 1:
        template = (
            "The respondents fall into {camps} distinct camps, with few people between them. The "
            "{count} segments here divide them more finely, which is only a convenience."
        )
        return Finding("segments", say(template, camps=camps, count=count), {"camps": camps})
    template = (
        "Tastes differ, but no distinct camps are shown: one smooth range of tastes explains the "
        "answers about as well. The {count} segments here are a convenient division of that range, "
        "so do not present them as separate kinds of people."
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


def _on_each_segment(results: Results) -> Text:
    presentation = presentation_of(results)
    text = presentation.on_segments_as_a_whole()
    for size, taste in zip(segment_sizes(results), presentation.segment_tastes(), strict=True):
        text += say(
            " Segment {number} ({share:.0%}, or {people} people){taste}",
            number=size["segment"],
            share=size["share"],
            people=amount(size["respondents"]),
            taste=taste,
        )
        if traits := traits_of(results, size["segment"]):
            text += say("; ") + traits[0]
        text += say(".")
    return text


def _trait_in_words(trait: dict[Any, Any]) -> Text:
    column = name(trait["column"])
    if pd.isna(trait["level"]):
        template = "mean {column} is {inside} (everyone: {overall})"
        return say(
            template,
            column=column,
            inside=figures(trait["inside"]),
            overall=figures(trait["overall"]),
        )
    return say(
        "{inside:.0%} have {column} {level} (everyone: {overall:.0%})",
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
