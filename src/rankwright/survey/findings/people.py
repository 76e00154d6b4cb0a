"""Findings on the respondents: their segments, how well they can be predicted, and who they are."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.readers.account import Account
from rankwright.survey.comparison import BASELINE, Comparison
from rankwright.survey.consensus.scores import Consensus
from rankwright.survey.findings.wording import (
    Finding,
    Text,
    amount,
    figures,
    item_name,
    item_names,
    joined,
    name,
    say,
)
from rankwright.survey.gate import least_z, passes
from rankwright.survey.segments.profiles import Trait
from rankwright.survey.segments.rules import Condition, Rule
from rankwright.survey.segments.segmentation import Segmentation

FEW_RESPONDENTS = 10
# A method that gets fewer further pairs right than this is no better to anybody.
LEAST_GAIN = 0.005
# A segment is flat if its top item would beat its bottom one less than two times in three.
FLAT_RANGE = np.log(2)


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
        level=name(trait.level, trait.column),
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
        return column + say(verb) + name(condition.level, condition.column)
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
    is_told = _items_told(segmentation, consensus)
    text = Text()
    if is_told.sum() < len(is_told) - len(consensus.too_little_seen):
        text = say(" They are compared on the {count} items that all saw.", count=is_told.sum())
    return text + on_each_segment(segmentation, tastes_in_words(segmentation, consensus))


def _items_told(segmentation: Segmentation, consensus: Consensus) -> Array:
    """A mask of those that enough people saw, and if possible every segment."""
    is_common = ~np.isnan([segment.scores for segment in segmentation.segments]).any(axis=0)
    is_told = ~consensus.items["item"].isin(consensus.too_little_seen).to_numpy()
    return np.asarray(is_told & is_common if (is_told & is_common).sum() > 1 else is_told)


def tastes_in_words(segmentation: Segmentation, consensus: Consensus) -> list[Text]:
    """What each segment ranks high and low. Each text goes on from the segment's name."""
    if len(consensus.links.groups) > 1:
        return [Text()] * len(segmentation.segments)
    items = consensus.items["item"].to_numpy()
    is_told = _items_told(segmentation, consensus)
    best_first = [
        pd.Series(segment.scores, items)[is_told].dropna().sort_values(ascending=False)
        for segment in segmentation.segments
    ]
    tops = [set(scores.index[:1]) for scores in best_first]
    tastes = []
    for scores, leaning in zip(best_first, clear_leanings(segmentation, consensus), strict=True):
        if not scores.max() - scores.min() >= FLAT_RANGE:
            tastes.append(say(" is flat: it hardly tells the items apart"))
            continue
        count = 2 if len(scores) > 5 else 1
        taste = say(
            " ranks {high} highest, and {low} lowest",
            high=item_names(scores.index[:count]),
            low=item_names(scores.index[::-1][:count]),
        )
        keenest = items[leaning.argmax()]
        shares_its_top = tops.count({scores.index[0]}) > 1
        if shares_its_top and leaning.max() > 0 and keenest not in scores.index[:count]:
            taste += say("; it is keener than most on {item}", item=item_name(keenest))
        tastes.append(taste)
    return tastes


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
            "the likely ranges are wide.",
            count=account.respondents,
        )
        yield Finding("few respondents", text)
    if account.dropped:
        count = sum(line.count for line in account.dropped)
        reasons = "; ".join(f"{line.reason}: {line.count:,}" for line in account.dropped)
        text = say("Rankings left out: {count:,} ({reasons}).", count=count, reasons=reasons)
        yield Finding("dropped", text)
