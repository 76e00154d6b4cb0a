"""This module writes the sentences on the overall order of the items."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from rankwright.survey.consensus.links import Links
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
    names,
    on_scale,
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
        first, *others = overall
        aside = say("The count aside, the ballots can be read as a survey of opinion. ")
        overall = [*counted, replace(first, text=aside + first.text), *others]
    elif results.shows_preference:
        overall += counted
    yield from overall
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
    text = say("As the items were shown, with nothing held equal: ") + finding.text
    return Finding(finding.kind, text, {**finding.about, "is_as_shown": True})


def _size_of(results: Results, item: str, prefix: str = "") -> str:
    scale = ItemPresentation(results).scale
    row = results.table("items").set_index("item").to_dict("index")[item]
    # The figure of an item that always or never won is known only on one side.
    limits = {"below": ("at most ", "_high"), "above": ("at least ", "_low")}
    limit, end = limits.get(row["unbounded"], ("", ""))
    value = row[prefix + scale + end]
    if limit and scale == "share":  # a limit must not be rounded to 0 or 100
        value = min(max(value, 0.1), 99.9)
    size = f"a {scale} of {limit}{on_scale(value, scale)}"
    return f"{size} out of 100" if scale == "share" else size


def _on_order(results: Results) -> Iterator[Finding]:
    """Say whether there is any preference, and only if so, which items are first and last."""
    order = results.order
    test = results.table("tests").query("model == 'overall'").iloc[0]
    is_linked = len(order.links.groups) == 1
    if not is_linked:
        yield _on_groups(order.links)
    if not test["clear"]:
        template = (
            "No preference is shown: the differences between the items are no larger than chance "
            "would give{p}. Another sample could well give another order."
        )
        yield Finding("no preference", say(template, p=evidence(test["p"])))
        return
    if is_linked:
        pairs = results.table("pairs")
        is_rare = pairs[["item", "other"]].isin(order.too_little_seen).any(axis=1)
        pairs = pairs[:0] if results.design.holds_positions else pairs[~is_rare]
        for finding in (_on_first(results, pairs), *_on_last(results, pairs)):
            yield _among_well_seen(finding, order.too_little_seen)
    template = "The items are not all equally {wording}{p}."
    text = say(template, wording=results.labels.wording, p=evidence(test["p"]))
    if pd.notna(test["kendall_w"]):
        template = " Agreement between people is {w:.2f} on Kendall's scale from 0 to 1."
        text += say(template, w=test["kendall_w"])
    yield Finding("preference", text)


def _among_well_seen(finding: Finding, rare: list[str]) -> Finding:
    if not rare:
        return finding
    text = finding.text + say(" That is among the items that enough people saw.")
    return Finding(finding.kind, text, {**finding.about, "without": rare})


def _on_groups(links: Links) -> Finding:
    text = say(
        "The items fall into {count} groups that were never compared with each other, so shares "
        "and places hold within a group only:",
        count=len(links.groups),
    )
    for number, group in enumerate(links.groups[:10], 1):
        text += say(" ({number}) {items}.", number=number, items=item_names(group))
    return Finding("groups", text)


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
    about = {"item": leader}
    duels = pairs[pairs["item"] == leader]
    if len(lost := duels[passes(duels["upset_p"])]):
        worst = lost.iloc[int(lost["upset_p"].argmin())]
        text = say(
            "{leader} has the highest {scale}, but head to head {other} is put above it in "
            "{share:.0%} of {compared} comparisons. There is no undisputed winner.",
            scale=presentation.scale,
            leader=item_name(leader),
            other=item_name(worst["other"]),
            share=1 - worst["observed"],
            compared=amount(worst["compared"]),
        )
        return Finding("disputed winner", text, about | {"other": worst["other"]})
    meets_all = len(duels) == len(presentation.judged) - 1
    wins_every_duel = meets_all and ((duels["observed"] > 0.5) & passes(duels["observed_p"])).all()
    if rivals and wins_every_duel:
        text = say(
            "Head to head, {leader} beats each other item by more than chance. Its {scale} is the "
            "highest{rivals}",
            scale=presentation.scale,
            leader=item_name(leader),
            rivals=on_close_rivals(results.order, rivals, ", but not clearly above that of "),
        )
        return Finding("majority winner", text, about)
    if rivals:
        text = say(
            "There is no clear winner. {leader} leads with {size}{rivals}",
            size=_size_of(results, leader),
            leader=item_name(leader),
            rivals=on_close_rivals(results.order, rivals),
        )
        return Finding("no clear winner", text)
    text = say(
        "{leader} comes first: with {size}, it is clearly the most {wording}.",
        leader=item_name(leader),
        size=_size_of(results, leader),
        wording=results.labels.wording,
    )
    return Finding("winner", text + _against_runner_up(duels), about)


def _against_runner_up(duels: pd.DataFrame) -> Text:
    if duels.empty or not duels["compared"].iloc[0]:
        return Text()
    duel = duels.iloc[0]
    return say(
        " In {compared} direct comparisons with the runner-up, {other}, it was put higher "
        "{observed:.0%} of the time (likely {low:.0%} to {high:.0%}).",
        compared=amount(duel["compared"]),
        other=item_name(duel["other"]),
        observed=duel["observed"],
        low=duel["observed_low"],
        high=duel["observed_high"],
    )


def _on_last(results: Results, pairs: pd.DataFrame) -> Iterator[Finding]:
    *rivals, last = _best_first(results, "could_be_last")
    beats_another = passes(pairs["upset_p"][pairs["other"] == last]).any()
    if len(ItemPresentation(results).judged) > 2 and not rivals and not beats_another:
        text = say(
            "{last} comes last: with {size}, it is clearly the least {wording}.",
            last=item_name(last),
            size=_size_of(results, last),
            wording=results.labels.wording,
        )
        yield Finding("last", text, {"item": last})


def _on_adjusted_order(results: Results) -> Iterator[Finding]:
    if not results.order.held_equal or len(results.order.links.groups) > 1:
        return
    leader, *rivals = _best_first(results, "adjusted_could_be_first", by="adjusted_score")
    text = say("With {columns} held equal, ", columns=names(results.order.held_equal))
    size = _size_of(results, leader, "adjusted_")
    if rivals:
        text += say(
            "{leader} leads with {size}{rivals}",
            size=size,
            leader=item_name(leader),
            rivals=on_close_rivals(results.order, rivals),
        )
        yield Finding("no clear adjusted winner", text)
    else:
        text += say("{leader} is clearly first, with {size}.", leader=item_name(leader), size=size)
        yield Finding("adjusted winner", text, {"item": leader})


def _on_majorities(order: OrderFacts, is_election: bool) -> Iterator[Finding]:
    """Say where the head-to-heads contradict the scores. An election's count needs no test."""
    cycle = order.cycle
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
    if (misfit := order.misfit) is not None:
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
