"""Findings on what may bend the answers: places on the screen, the careless, and a heavy judge."""

from collections.abc import Iterator

import pandas as pd
from scipy.special import expit

from rankwright.arrays import Array
from rankwright.survey.drivers.position import Position
from rankwright.survey.findings.wording import (
    Finding,
    Text,
    evidence,
    item_name,
    item_names,
    say,
)
from rankwright.survey.gate import passes
from rankwright.survey.individuals.influence import Pull


def on_position(position: Position, is_held: bool, is_duel: bool) -> Iterator[Finding]:
    place = "the first side" if is_duel else "a place on the screen"
    if position.is_confounded:
        template = (
            "The options always stood in the same order, so any advantage of {place} cannot be "
            "told from their own appeal, and is part of their scores."
        )
        yield Finding("position confounded", say(template, place=place))
    elif is_held:
        p = position.tests["p"].iloc[0]
        text = say("There may be an advantage of {place}", place=place)
        if passes(p):
            text = _on_advantage(position.effects, is_duel)
        text += evidence(p) + say(". The results allow for that; counts are as they fell.")
        yield Finding("position" if passes(p) else "possible position", text)


def _on_advantage(effects: pd.DataFrame, is_duel: bool) -> Text:
    advantages = [*effects["estimate"], 0.0]
    if is_duel:
        return say(
            "The {side} side has an advantage: it would win {chance:.0%} of duels between equals",
            side="first" if advantages[0] > 0 else "second",
            chance=expit(abs(advantages[0])),
        )
    best = advantages.index(max(advantages)) + 1
    return say(
        "It matters where an option stands on the screen, and place {best} did best", best=best
    )


def on_careless(careless: Array) -> Iterator[Finding]:
    if careless.any():
        text = say(
            "{count:,} of the {total:,} respondents answered no better than chance. They are in no "
            "segment, but count in the other results; --drop-careless leaves them out.",
            count=careless.sum(),
            total=len(careless),
        )
        yield Finding("careless", text)


def on_segment_at_random(count: int) -> Iterator[Finding]:
    if count:
        text = say(
            "{count:,} more people are in no segment: taken together, their answers are no better "
            "than chance.",
            count=count,
        )
        yield Finding("careless", text)


def on_pull(pull: Pull | None) -> Iterator[Finding]:
    if pull is None:
        return
    leader, *rivals = pull.leaders
    text = say(
        "One respondent gave {share:.0%} of the answers, and {moves} {item} from place {without} "
        "to place {place}. Without them the order is {order}",
        share=pull.share,
        moves="lifts" if pull.is_lifted else "lowers",
        item=item_name(pull.item),
        without=pull.place_without,
        place=pull.place,
        order=item_names(pull.order, 12),
    )
    ending = ", with no clear winner." if rivals else ", with {leader} clearly first."
    yield Finding("pull", text + say(ending, leader=item_name(leader)), {"item": pull.item})


def on_anchor(items: pd.DataFrame) -> Iterator[Finding]:
    text = say("Set against what people said they would take at all,")
    for verdict, template in (
        ("above", " these items clearly make the mark: {items}."),
        ("below", " These clearly fall short: {items}."),
    ):
        own = items["item"][items["verdict"] == verdict]
        if len(own):
            text += say(template, items=item_names(own, 10))
        elif verdict == "above":
            text += say(" no item clearly makes the mark.")
    yield Finding("anchor", text)
