"""Findings on the respondents: their segments, how well they can be predicted, and who they are."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.readers.account import Account
from rankwright.survey.comparison import BASELINE, Comparison
from rankwright.survey.consensus.scores import Consensus
from rankwright.survey.findings.wording import Finding, Text, amount, figures, joined, name, say
from rankwright.survey.gate import least_z, passes
from rankwright.survey.segments.profiles import Trait
from rankwright.survey.segments.rules import Condition, Rule
from rankwright.survey.segments.segmentation import Segmentation

FEW_RESPONDENTS = 10
# A method that gets fewer further pairs right than this is no better to anybody.
LEAST_GAIN = 0.005


def trait_in_words(trait: Trait) -> Text:
    if trait.level is None:
        template = "mean {column} is {own} (everyone: {overall})"
        return say(
            template,
            column=name(trait.column),
            own=figures(trait.own),
            overall=figures(trait.overall),
        )
    return say(
        "{own:.0%} have {column} {level} (everyone: {overall:.0%})",
        own=trait.own,
        overall=trait.overall,
        column=name(trait.column),
        level=name(trait.level),
    )


def rule_in_words(rule: Rule) -> Text:
    return say(
        "Where {conditions}, {inside:.0%} of {base:,} people are in it, against {outside:.0%} of "
        "the others",
        base=rule.base,
        conditions=joined(list(map(_condition_in_words, rule.conditions))),
        inside=rule.inside,
        outside=rule.outside,
    )


def _condition_in_words(condition: Condition) -> Text:
    column = name(condition.column)
    if condition.level is not None:
        verb = " is " if condition.is_above else " is not "
        return column + say(verb) + name(condition.level)
    verb = "is above" if condition.is_above else "is at most"
    value = f"{condition.threshold:,.10g}".replace("-", "−")
    return say("{column} {verb} {value}", column=column, verb=verb, value=value)


def on_segments(segmentation: Segmentation, described: Text, is_contest: bool) -> Iterator[Finding]:
    count = len(segmentation.segments)
    asked = segmentation.asked
    if asked is not None and count < asked:
        template = "{asked} segments were asked for, but the respondents fill only {count}."
        yield Finding("fewer segments", say(template, asked=asked, count=count))
    if count > 1 and asked is None:
        text = say(
            "The respondents fall into {count} segments, which predict them better than fewer.",
            count=count,
        )
        yield Finding("segments", text + described)
    elif count > 1:
        text = say(
            "As asked, the respondents were divided into {count} segments; whether they truly "
            "differ was not tested.",
            count=count,
        )
        yield Finding("segments as asked", text + described)
    elif segmentation.trials:
        text = say(
            "No segments are shown: dividing the respondents{how} gave no parts that hold "
            "up on answers that were kept aside.",
            how=" by their covariates" if segmentation.model else "",
        )
        yield Finding("one segment", text)
    elif asked is None and not is_contest:
        text = say(
            "Segments were not sought: there are too few people, or too few answers by each."
        )
        yield Finding("segments untested", text)


def clear_leanings(segmentation: Segmentation, consensus: Consensus) -> list[Array]:
    """How far each segment leans from everybody on each item; 0 where that could be chance."""
    items = consensus.items
    errors = np.where(items["item"].isin(consensus.too_little_seen), np.inf, items["se"])
    bound = least_z(len(items) * len(segmentation.segments)) * errors
    # A part's score strays from the whole's by the whole's error times √(1 / share − 1).
    return [
        leaning * (np.abs(leaning) / np.sqrt(max(1 / segment.share - 1, 1e-9)) > bound)
        for segment, leaning in zip(segmentation.segments, segmentation.leanings(), strict=True)
    ]


def on_favourites(segmentation: Segmentation, consensus: Consensus) -> Text:
    text = Text()
    items = consensus.items["item"].to_numpy()
    is_common = ~np.isnan([segment.scores for segment in segmentation.segments]).any(axis=0)
    is_told = ~np.isin(items, consensus.too_little_seen)
    if (is_told & ~is_common).any() and (is_told & is_common).sum() > 1:
        is_told &= is_common
        text += say(" They are compared on the {count} items that all saw.", count=is_told.sum())
    if_seen = np.where(is_told, 0, -np.inf)
    favourites = [items[np.nanargmax(own.scores + if_seen)] for own in segmentation.segments]
    leanings = clear_leanings(segmentation, consensus)
    tastes = []
    for favourite, leaning in zip(favourites, leanings, strict=True):
        taste = say(" scores {item} highest", item=name(favourite))
        if favourites.count(favourite) > 1 and leaning.max() > 0:
            taste += say(", and is keener than most on {item}", item=name(items[leaning.argmax()]))
        tastes.append(taste if len(consensus.links.groups) == 1 else Text())
    return text + on_each_segment(segmentation, tastes)


def on_each_segment(segmentation: Segmentation, tastes: list[Text]) -> Text:
    text = Text()
    for number, (segment, taste) in enumerate(zip(segmentation.segments, tastes, strict=True), 1):
        text += say(
            " Segment {number} ({share:.0%}, or {size} people){taste}",
            number=number,
            share=segment.share,
            size=amount(segment.size),
            taste=taste,
        )
        if segment.profile:
            text += say("; ") + trait_in_words(segment.profile[0])
        text += say(".")
    return text


def on_methods(comparison: Comparison, tests: pd.DataFrame) -> Iterator[Finding]:
    """Folds share their training data, so on noise one method can lead by the luck of the split.

    A lead therefore counts only if a test shows that there was something for the method to learn,
    or if it is far beyond such luck.
    """
    methods = comparison.methods
    if methods.empty:
        return
    consensus_loss = methods.set_index("method")["loss"][BASELINE]
    supported = set(tests["model"][passes(tests["p_holm"])])
    uses_covariates = methods["uses"] == "covariates"
    by_covariates = uses_covariates & (("covariates" in supported) | passes(methods["p"], among=50))
    had_reason = by_covariates | (~uses_covariates & ("overall" in supported))
    had_reason &= ~methods["method"].isin(comparison.idle_rules)
    better = methods[had_reason & passes(methods["p"]) & (methods["difference"] <= -LEAST_GAIN)]
    if len(better):
        text = say(
            "{method} predicts new respondents better than the consensus does: it gets {loss:.1%} "
            "of their pairs wrong, against {plain:.1%} ({count:,} people).",
            count=comparison.respondents,
            method=name(better["method"].iloc[0]),
            loss=better["loss"].iloc[0],
            plain=consensus_loss,
        )
        yield Finding("better method", text, {"uses": better["uses"].iloc[0]})
    else:
        text = say(
            "No method clearly predicts new respondents better than the consensus, which gets "
            "{plain:.1%} of their pairs wrong ({count:,} people); guessing gets 50%.",
            count=comparison.respondents,
            plain=consensus_loss,
        )
        yield Finding("no better method", text)


def on_the_sample(account: Account) -> Iterator[Finding]:
    if account.weight_kind == "sampling":
        text = say(
            "The weights are read as sampling weights. They make the {count:,} respondents as "
            "informative as {size:,.0f} unweighted ones, and every interval allows for that.",
            count=account.respondents,
            size=account.effective_size,
        )
        yield Finding("sampling weights", text)
    elif account.total_weight != account.rankings:
        text = say(
            "The weights are read as frequencies, so the {count:,} rows count as {total} answers.",
            count=account.rankings,
            total=amount(account.total_weight),
        )
        yield Finding("frequency weights", text)
    if account.respondents == 1 < account.rankings:
        text = say("One respondent gave every ranking, so the findings describe that person alone.")
        yield Finding("one respondent", text)
    elif account.respondents < min(FEW_RESPONDENTS, account.rankings):
        text = say(
            "Only {count} people answered. Their many rankings say little about anyone else, so "
            "intervals are wide.",
            count=account.respondents,
        )
        yield Finding("few respondents", text)
    if account.dropped:
        count = sum(line.count for line in account.dropped)
        reasons = "; ".join(f"{line.reason}: {line.count:,}" for line in account.dropped)
        text = say("Rankings left out: {count:,} ({reasons}).", count=count, reasons=reasons)
        yield Finding("dropped", text)
