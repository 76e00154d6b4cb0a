"""This module writes the sentences on the overall order of the items."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from rankwright.survey.consensus.links import Links
from rankwright.survey.findings.amounts import SCALES
from rankwright.survey.findings.presentation import ItemPresentation
from rankwright.survey.findings.tallies import on_counts
from rankwright.survey.findings.unbounded import on_close_rivals, on_unbounded_scores
from rankwright.survey.findings.wording import (
    Finding,
    Text,
    amount,
    evidence,
    item_name,
    item_names,
    joined,
    likely_share,
    names,
    say,
)
from rankwright.survey.gate import passes
from rankwright.survey.privacy.results import OrderFacts, Results


def on_the_consensus(results: Results) -> Iterator[Finding]:
    """Yield the findings on the overall order, the counts and the head-to-heads."""
    overall = list(_on_order(results))
    if adjusted := list(_on_adjusted_order(results)):
        overall = [*adjusted, *map(_as_shown, overall)]
    leader, *_ = _best_first(results, "could_be_first")
    counted = list(on_counts(results, leader))
    is_election = results.reading.kind == "ballots"
    if is_election:
        # An election is decided by its count, whatever a model makes of it.
        overall = [*counted, *map(_as_opinion, overall)]
    elif results.shows_preference:
        overall += counted
    yield from overall
    yield from _on_opt_out(results)
    yield from _on_rare_items(results)
    if not results.design.holds_positions:  # a head-to-head count does not allow for positions
        yield from _on_majorities(results.order, is_election)
    yield from on_unbounded_scores(results.order)


def _best_first(results: Results, column: str, by: str = "score") -> list[str]:
    """Return the items for which a column of items.csv is true."""
    items = results.table("items").sort_values(by, ascending=False, kind="stable")
    return items["item"][items[column]].tolist()


def _as_shown(finding: Finding) -> Finding:
    """Mark a finding that makes no allowance for the varying columns, so that it is no headline."""
    if finding.kind == "preference":
        return finding
    text = finding.text.after("With nothing held equal, ")
    return Finding(finding.kind, text, {**finding.about, "is_as_shown": True})


def _as_opinion(finding: Finding) -> Finding:
    """Mark a finding on an election that is the model's, and has no bearing on who won."""
    if finding.kind == "preference":
        return finding
    return replace(finding, text=finding.text.after("If the ballots are read as an opinion poll, "))


def _size_of(results: Results, item: str, prefix: str = "") -> Text:
    """Return a sentence that gives an item's figure, and says what scale it is on."""
    scale = ItemPresentation(results).scale
    row = results.table("items").set_index("item").to_dict("index")[item]
    # The figure of an item that always or never won is known only on one side.
    limits = {"below": ("at most ", "_high"), "above": ("at least ", "_low")}
    limit, end = limits.get(row["unbounded"], ("", ""))
    value = row[prefix + scale + end]
    if limit and scale == "share":  # a limit must not be rounded to 0 or 100
        value = min(max(value, 0.1), 99.9)
    template = " {item} has {size} preference points, on a scale where all the items add up to 100."
    if scale == "rating":
        template = " {item} has a rating of {size}, where the average of the items is 1,000."
    return say(template, item=item_name(item), size=limit + SCALES[scale](value))


def _on_order(results: Results) -> Iterator[Finding]:
    """Say whether there is any preference, and only if so, which items are first and last."""
    order = results.order
    test = results.table("tests").query("model == 'overall'").iloc[0]
    is_linked = len(order.links.groups) == 1
    if not is_linked:
        yield _on_groups(order.links)
    if not test["clear"]:
        template = (
            "There is no clear preference: the differences between the items are small enough to "
            "be chance{p}. Another survey could well give another order."
        )
        yield Finding("no preference", say(template, p=evidence(test["p"])))
        return
    judged = ItemPresentation(results).judged
    if is_linked and len(judged) > 1:
        pairs = results.table("pairs")
        is_judged = pairs[["item", "other"]].isin(judged).all(axis=1)
        pairs = pairs[:0] if results.design.holds_positions else pairs[is_judged]
        for finding in (_on_first(results, pairs), *_on_last(results, pairs)):
            yield _among_well_seen(finding, order.too_little_seen)
    template = "Taken together, the differences between the {items} are too large to be chance{p}."
    items = "items" if results.design.opt_out is None else 'items and "none of these"'
    text = say(template, items=items, p=evidence(test["p"]))
    if pd.notna(test["kendall_w"]):
        template = (
            " People's agreement on the order is {w:.2f}, on a scale from 0 (none) to 1 (everybody "
            "gives the same order)."
        )
        text += say(template, w=test["kendall_w"])
    yield Finding("preference", text)


def _among_well_seen(finding: Finding, rare: list[str]) -> Finding:
    if not rare:
        return finding
    text = finding.text.after("Among the items that enough people saw, ")
    return Finding(finding.kind, text, {**finding.about, "without": rare})


def _on_groups(links: Links) -> Finding:
    text = say(
        "The items fall into {count} groups that were never compared with each other, so an item "
        "can only be compared with the others of its group. The groups are:",
        count=len(links.groups),
    )
    for number, group in enumerate(links.groups[:10], 1):
        text += say(" ({number}) {items}.", number=number, items=item_names(group))
    return Finding("groups", text)


def _on_opt_out(results: Results) -> Iterator[Finding]:
    if (opt_out := results.design.opt_out) is not None:
        counts = results.table("counts").set_index("item")
        text = say(
            "People picked {none} in {share:.0%} of the answers in which it was on offer. It is "
            "in the chart for comparison, but is never named as first or last.",
            none=item_name(opt_out),
            share=counts["best"][opt_out] / counts["shown"][opt_out],
        )
        yield Finding("opt-out", text)


def _on_rare_items(results: Results) -> Iterator[Finding]:
    if rare := results.order.too_little_seen:
        most = results.table("items").set_index("item")["respondents"][rare].max()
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


def _on_first(results: Results, pairs: pd.DataFrame) -> Finding:
    presentation = ItemPresentation(results)
    leader, *rivals = _best_first(results, "could_be_first")
    about: dict[str, Any] = {"item": leader}
    most = "highest rating" if presentation.scale == "rating" else "most preference points"
    duels = pairs[pairs["item"] == leader]
    if len(lost := duels[passes(duels["upset_p"])]):
        worst = lost.iloc[int(lost["upset_p"].argmin())]
        other = worst["other"]
        text = say(
            "There is no undisputed winner: {leader} has the {most}, but lost to {other} head to "
            "head. Of the {compared} answers that compared these two, {share:.0%} put {other} "
            "higher.",
            most=most,
            leader=item_name(leader),
            other=item_name(other),
            share=1 - worst["observed"],
            compared=amount(worst["compared"]),
        )
        return Finding(
            "disputed winner", text, about | {"other": other, "pairs": [(other, leader)]}
        )
    meets_all = len(duels) == len(presentation.judged) - 1
    wins_every_duel = meets_all and ((duels["observed"] > 0.5) & passes(duels["observed_p"])).all()
    if rivals and wins_every_duel:
        text = say(
            "{leader} comes first, because it clearly wins its direct comparison with every other "
            "item.",
            leader=item_name(leader),
        )
        (duel,) = duels[:1].to_dict("records")
        alone = f" The {presentation.measure.lower()} alone would not have set it apart from "
        text += _against_runner_up(duel)
        text += on_close_rivals(results.order, rivals, alone, otherwise="")
        return Finding("majority winner", text, about | {"pairs": [(leader, duel["other"])]})
    if rivals:
        text = say(
            "There is no clear winner: {leader} leads{rivals}{size}",
            size=_size_of(results, leader),
            leader=item_name(leader),
            rivals=on_close_rivals(results.order, rivals),
        )
        return Finding("no clear winner", text)
    text = say(
        "{leader} comes first: it is clearly the most {wording}.{size}",
        leader=item_name(leader),
        size=_size_of(results, leader),
        wording=results.labels.wording,
    )
    for duel in duels[:1].query("compared > 0").to_dict("records"):
        text += _against_runner_up(duel)
        about["pairs"] = [(leader, duel["other"])]
    return Finding("winner", text, about)


def _against_runner_up(duel: dict[Any, Any]) -> Text:
    return say(
        " Of the {compared} answers that compared it with the runner-up, {other}, {observed:.0%} "
        "put {leader} higher ({likely}).",
        compared=amount(duel["compared"]),
        leader=item_name(duel["item"]),
        other=item_name(duel["other"]),
        observed=duel["observed"],
        likely=likely_share(duel["observed_low"], duel["observed_high"]),
    )


def _on_last(results: Results, pairs: pd.DataFrame) -> Iterator[Finding]:
    *rivals, last = _best_first(results, "could_be_last")
    beats_another = passes(pairs["upset_p"][pairs["other"] == last]).any()
    if len(ItemPresentation(results).judged) > 2 and not rivals and not beats_another:
        text = say(
            "{last} comes last: it is clearly the least {wording}.{size}",
            last=item_name(last),
            size=_size_of(results, last),
            wording=results.labels.wording,
        )
        yield Finding("last", text, {"item": last})


def _on_adjusted_order(results: Results) -> Iterator[Finding]:
    has_rivals = len(ItemPresentation(results).judged) > 1
    if not (results.order.held_equal and has_rivals) or len(results.order.links.groups) > 1:
        return
    leader, *rivals = _best_first(results, "adjusted_could_be_first", by="adjusted_score")
    text = say(
        "With {columns} held equal for all the items, ", columns=names(results.order.held_equal)
    )
    size = _size_of(results, leader, "adjusted_")
    if rivals:
        text += say(
            "{leader} leads{rivals}{size}",
            size=size,
            leader=item_name(leader),
            rivals=on_close_rivals(results.order, rivals),
        )
        yield Finding("no clear adjusted winner", text)
    else:
        text += say("{leader} is clearly first.{size}", leader=item_name(leader), size=size)
        yield Finding("adjusted winner", text, {"item": leader})


def _on_majorities(order: OrderFacts, is_election: bool) -> Iterator[Finding]:
    """Say where the head-to-heads contradict the scores. An election's count needs no test."""
    cycle = order.cycle
    if cycle is not None and (cycle.is_clear or is_election):
        following = [*cycle.items[1:], cycle.items[0]]
        template = "{item} beats {other} (in {share:.0%} of {count} comparisons)"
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
        text = say("The head-to-head results go round in a circle: {wins}. ", wins=joined(wins))
        about: dict[str, Any] = {
            "items": cycle.items,
            "pairs": list(zip(cycle.items, following, strict=True)),
        }
        if cycle.is_clear:
            text += say("No single order agrees with all three.")
            yield Finding("cycle", text, about)
        else:
            yield Finding(
                "possible cycle", text + say("Other voters might not repeat that."), about
            )
    if (misfit := order.misfit) is not None:
        text = say(
            "The overall order is a poor guide to some head-to-head results, as happens when "
            "tastes differ. At worst, it suggests that {item} is put above {other} {chance:.0%} of "
            "the time, but that happened in {observed:.0%} of {compared} comparisons. To compare "
            "two items, quote the head-to-head counts.",
            **vars(misfit)
            | {
                "item": item_name(misfit.item),
                "other": item_name(misfit.other),
                "compared": amount(misfit.compared),
            },
        )
        about = {"item": misfit.item, "other": misfit.other}
        yield Finding("misfit", text, about | {"pairs": [(misfit.item, misfit.other)]})
