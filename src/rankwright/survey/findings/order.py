"""Findings on the overall order."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import pandas as pd

from rankwright.arrays import Array
from rankwright.fitting.estimation import WEAK_PRIOR_SD
from rankwright.survey.consensus.head_to_head import HeadToHead
from rankwright.survey.consensus.links import Links
from rankwright.survey.consensus.preference import Preference
from rankwright.survey.consensus.scores import Consensus
from rankwright.survey.drivers.adjusted import Adjusted
from rankwright.survey.findings.wording import (
    Finding,
    Text,
    amount,
    evidence,
    item_name,
    item_names,
    joined,
    names,
    on_scale,
    say,
)
from rankwright.survey.gate import passes


class Terms(NamedTuple):
    """What the top item is the most of, the client's `scale`, and each item's value on that."""

    wording: str
    scale: str
    values: Mapping[Any, float]

    def size_of(self, item: str) -> str:
        size = f"a {self.scale} of {on_scale(self.values[item], self.scale)}"
        return f"{size} out of 100" if self.scale == "share" else size


def on_order(
    consensus: Consensus, preference: Preference, duels: HeadToHead, terms: Terms
) -> Iterator[Finding]:
    """No item is called first or last unless some preference is shown."""
    is_linked = len(consensus.links.groups) == 1
    if not is_linked:
        yield _on_groups(consensus.links)
    if not preference.is_shown:
        text = say(
            "No preference is shown: the differences between the items are no larger than chance "
            "would give{p}. Another sample could well give another order.",
            p=evidence(preference.p),
        )
        yield Finding("no preference", text)
        return
    if is_linked:
        pairs = duels.pairs.assign(upset_p=duels.upset_p)
        pairs = pairs[~pairs[["item", "other"]].isin(consensus.too_little_seen).any(axis=1)]
        for finding in (_on_first(consensus, pairs, terms), *_on_last(consensus, pairs, terms)):
            yield _among_well_seen(finding, consensus)
    text = say(
        "The items are not all equally {wording}{p}.",
        wording=terms.wording,
        p=evidence(preference.p),
    )
    if preference.kendall_w is not None:
        text += say(
            " Agreement between people is {w:.2f} on Kendall's scale from 0 to 1.",
            w=preference.kendall_w,
        )
    yield Finding("preference", text)


def _among_well_seen(finding: Finding, consensus: Consensus) -> Finding:
    if not consensus.too_little_seen:
        return finding
    text = finding.text + say(" That is among the items that enough people saw.")
    return Finding(finding.kind, text, {**finding.about, "without": consensus.too_little_seen})


def _on_groups(links: Links) -> Finding:
    text = say(
        "The items fall into {count} groups that were never compared with each other, so shares "
        "and places hold within a group only:",
        count=len(links.groups),
    )
    for number, group in enumerate(links.groups[:10], 1):
        text += say(" ({number}) {items}.", number=number, items=item_names(group))
    return Finding("groups", text)


def on_rare_items(consensus: Consensus) -> Iterator[Finding]:
    if rare := consensus.too_little_seen:
        most = consensus.items.set_index("item")["respondents"][rare].max()
        text = say(
            "{items} {was} seen by too few people to be judged ({count}{most}), and {be} left "
            "out of these findings.",
            items=item_names(rare, 10),
            was="was" if len(rare) == 1 else "were",
            be="is" if len(rare) == 1 else "are",
            count="" if len(rare) == 1 else "at most ",
            most=amount(most),
        )
        yield Finding("too little seen", text)


def _upsets(pairs: pd.DataFrame) -> pd.DataFrame:
    """Those of one item's pairs whose counts refute the scores, beyond the luck of so many."""
    is_upset: Array = passes(pairs["upset_p"].to_numpy(), among=(pairs["compared"] > 0).sum())
    return pairs[is_upset]


def _on_first(consensus: Consensus, pairs: pd.DataFrame, terms: Terms) -> Finding:
    leader, *rivals = consensus.standing.leaders
    about = {"item": leader}
    own = pairs[pairs["item"] == leader]
    if len(lost := _upsets(own)):
        worst = lost.iloc[int(lost["upset_p"].argmin())]
        text = say(
            "{leader} has the highest {scale}, but head to head {other} is put above it in "
            "{share:.0%} of {compared} comparisons. There is no undisputed winner.",
            scale=terms.scale,
            leader=item_name(leader),
            other=item_name(worst["other"]),
            share=1 - worst["observed"],
            compared=amount(worst["compared"]),
        )
        return Finding("disputed winner", text, about | {"other": worst["other"]})
    meets_all = len(own) == len(consensus.items) - len(consensus.too_little_seen) - 1
    wins_every_duel = meets_all and ((own["observed"] > 0.5) & passes(own["observed_p"])).all()
    if rivals and wins_every_duel:
        text = say(
            "Head to head, {leader} beats each other item by more than chance. Its {scale} is the "
            "highest, but not clearly above that of {rivals}.",
            scale=terms.scale,
            leader=item_name(leader),
            rivals=item_names(rivals, joint="or"),
        )
        return Finding("majority winner", text, about)
    if rivals:
        text = say(
            "There is no clear winner. {leader} leads with {size}, but is not clearly ahead of "
            "{rivals}.",
            size=terms.size_of(leader),
            leader=item_name(leader),
            rivals=item_names(rivals, joint="or"),
        )
        return Finding("no clear winner", text)
    text = say(
        "{leader} comes first: with {size}, it is clearly the most {wording}.",
        leader=item_name(leader),
        size=terms.size_of(leader),
        wording=terms.wording,
    )
    return Finding("winner", text + _against_runner_up(own), about)


def _against_runner_up(own: pd.DataFrame) -> Text:
    if own.empty or not own["compared"].iloc[0]:
        return Text()
    duel = own.iloc[0]
    return say(
        " In {compared} direct comparisons with the runner-up, {other}, it was put higher "
        "{observed:.0%} of the time (likely {low:.0%} to {high:.0%}).",
        compared=amount(duel["compared"]),
        other=item_name(duel["other"]),
        observed=duel["observed"],
        low=duel["observed_low"],
        high=duel["observed_high"],
    )


def _on_last(consensus: Consensus, pairs: pd.DataFrame, terms: Terms) -> Iterator[Finding]:
    last, *rivals = consensus.standing.trailers
    beats_another = len(_upsets(pairs[pairs["other"] == last])) > 0
    if (
        len(consensus.items) - len(consensus.too_little_seen) > 2
        and not rivals
        and not beats_another
    ):
        text = say(
            "{last} comes last: with {size}, it is clearly the least {wording}.",
            last=item_name(last),
            size=terms.size_of(last),
            wording=terms.wording,
        )
        yield Finding("last", text, {"item": last})


def on_adjusted_order(consensus: Consensus, adjusted: Adjusted) -> Iterator[Finding]:
    if not adjusted.columns or adjusted.standing is None or len(consensus.links.groups) > 1:
        return
    leader, *rivals = adjusted.standing.leaders
    text = say(
        "That is as the items were shown. With {columns} held equal, ",
        columns=names(adjusted.columns),
    )
    if rivals:
        text += say(
            "{leader} leads, but is not clearly ahead of {rivals}.",
            leader=item_name(leader),
            rivals=item_names(rivals, joint="or"),
        )
        yield Finding("no clear adjusted winner", text)
    else:
        text += say("{leader} is clearly first.", leader=item_name(leader))
        yield Finding("adjusted winner", text, {"item": leader})


def on_majorities(duels: HeadToHead, is_election: bool) -> Iterator[Finding]:
    """Where one list of scores does not tell the whole story. An election's count needs no test."""
    cycle = duels.cycle
    if cycle is not None and (cycle.is_clear or is_election):
        following = [*cycle.items[1:], cycle.items[0]]
        template = "{item} beats {other} ({share:.0%} of {count})"
        wins = [
            say(
                template,
                item=item_name(item),
                other=item_name(other),
                share=share,
                count=amount(count),
            )
            for item, other, share, count in zip(
                cycle.items, following, cycle.shares, cycle.compared, strict=True
            )
        ]
        text = say("Majorities form a cycle: {wins}. ", wins=joined(wins))
        if cycle.is_clear:
            text += say("No single order agrees with all three.")
            yield Finding("cycle", text, {"items": cycle.items})
        else:
            yield Finding("possible cycle", text + say("Other voters might not repeat that."))
    if (misfit := duels.misfit) is not None:
        text = say(
            "The scores fit {count:,} of {checked:,} head-to-heads badly, as happens when tastes "
            "differ. At worst, they have {item} above {other} {chance:.0%} of the time, where "
            "people gave {observed:.0%} in {compared} comparisons. Quote the counted shares.",
            **vars(misfit)
            | {
                "item": item_name(misfit.item),
                "other": item_name(misfit.other),
                "compared": amount(misfit.compared),
            },
        )
        yield Finding("misfit", text, {"item": misfit.item, "other": misfit.other})


def on_unbounded_scores(consensus: Consensus) -> Iterator[Finding]:
    if not consensus.prior:
        return
    links = consensus.links
    text = Text()
    if links.never_won:
        text += say("{items} never beat another item. ", items=item_names(links.never_won, 20))
    if links.never_lost:
        text += say("{items} never lost to another item. ", items=item_names(links.never_lost, 20))
    for group in links.one_sided[:5]:
        text += say("{items} always fell on one side of the other items. ", items=item_names(group))
    text += say(
        "The rankings alone put no bound on such scores, so all scores have a weak prior "
        "(normal, standard deviation {sd}).",
        sd=WEAK_PRIOR_SD,
    )
    yield Finding("weak prior", text)
