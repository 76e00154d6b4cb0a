"""This module describes the charts that only a survey of items has."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from rankwright.fitting.covariance import Z_95
from rankwright.report.chart import MOST_ROWS, Chart, ChartPoint, Row, of_kinds, points_in
from rankwright.survey.findings.amounts import PER_CENT, SCALES, NumberFormat
from rankwright.survey.findings.decisions import has_menus, in_top
from rankwright.survey.findings.presentation import ItemPresentation
from rankwright.survey.findings.wording import Finding, amount
from rankwright.survey.offers.menus import Menu
from rankwright.survey.privacy.results import Results

ON_THE_ORDER = (
    *("groups", "winner", "no clear winner", "majority winner", "disputed winner"),
    *("no preference", "last", "opt-out", "too little seen", "weak prior"),
)
ON_THE_ADJUSTED_ORDER = ("adjusted winner", "no clear adjusted winner")
ON_THE_ELECTION = ("first preferences", "pairwise winner", "no pairwise winner", "runoff")
ON_METHODS = ("better method", "no better method")


def item_charts(results: Results, findings: list[Finding]) -> Iterator[Chart]:
    """Yield the charts of the overall order, and of what follows from it."""
    if results.reading.kind == "ballots":
        yield _first_choices(results, findings)
    order = _order(results, "", of_kinds(findings, ON_THE_ORDER))
    if not results.shows_preference:
        order = replace(order, warning="There is no clear preference, so this order may be chance.")
    if results.order.held_equal:
        columns = " and ".join(map(results.labels.noun, results.order.held_equal))
        adjusted = _order(results, "adjusted_", of_kinds(findings, ON_THE_ADJUSTED_ORDER))
        yield replace(adjusted, name="adjusted", title=f"{order.title}, with {columns} held equal")
        note = f"These figures include whatever each item gained or lost by its {columns}."
        order = replace(order, title="The items as they were shown", note=f"{note} {order.note}")
    yield order
    if "anchor" in results.design.kinds:
        yield _anchored(results, findings)
    if has_menus(results) and results.offers.by_size:
        yield _menus(results, findings)
    if len(results.table("methods")):
        yield _methods(results, findings)


def _order(results: Results, prefix: str, findings: list[Finding]) -> Chart:
    """Chart the items' shares or ratings, from the columns of items.csv that have this prefix."""
    presentation = ItemPresentation(results)
    items = results.table("items")
    items = items.assign(is_rare=items["item"].isin(results.order.too_little_seen))
    items = items.sort_values(["is_rare", "group", f"{prefix}place"], kind="stable")
    note = _on_the_scale(results)
    if len(items) > MOST_ROWS:
        # The findings name the last item too.
        judged = items[items["item"].isin(presentation.judged)]
        items = pd.concat([items[: MOST_ROWS - 1], judged[MOST_ROWS - 1 :][-1:]])
        note += " Only the first items and the last are drawn. All of them are in items.csv."
    is_grouped = len(results.order.links.groups) > 1
    rows = [
        Row(item["label"], [None], "seen by too few people", is_faint=True)
        if item["is_rare"]
        else Row(
            item["label"],
            points,
            f"group {item['group']}" if is_grouped else "",
            is_faint=item["item"] == results.design.opt_out,
            aside=str(item[f"{prefix}place"]),
        )
        for item, points in zip(
            items.to_dict("records"), points_in(items, prefix + presentation.scale), strict=True
        )
    ]
    return Chart(
        name="items",
        title=f"Which is most {results.labels.wording}",
        heading="Item",
        measure=presentation.measure,
        form=SCALES[presentation.scale],
        rows=rows,
        note=note,
        shape="bars" if presentation.scale == "share" else "dots",
        origin=presentation.origin,
        findings=findings,
        aside="Place",
    )


def _on_the_scale(results: Results) -> str:
    each_group = " in each group" if len(results.order.links.groups) > 1 else ""
    note = (
        f"The points add up to 100{each_group}. They are worked out from all the answers, and are "
        "not a count of people. An item with twice the points of another would be put above it "
        "about two times in three."
    )
    if ItemPresentation(results).scale == "rating":
        aside = ", leaving aside any item that always or never won" * results.order.has_weak_prior
        note = (
            f"The ratings average 1,000{each_group}{aside}. An item that leads another by 50 would "
            "beat it about 57 times in 100, and with a lead of 100 about 64 times."
        )
    if results.order.has_weak_prior:
        note += " For an item that always or never won, the likely range is open at one end."
    if results.design.holds_positions:
        note += " The figures are corrected for any advantage of a place on the screen."
    return note + " Two items can differ clearly even if their likely ranges overlap a little."


def _first_choices(results: Results, findings: list[Finding]) -> Chart:
    counts = results.table("counts").nlargest(MOST_ROWS, "best")
    rows = [
        Row(results.labels.item(item), [ChartPoint(best)], aside=f"{best / shown:.1%}")
        for item, best, shown in counts[["item", "best", "shown"]].to_numpy()
    ]
    return Chart(
        name="first-choices",
        title="First-choice votes",
        heading="Candidate",
        measure="Votes",
        form=NumberFormat(0 if (counts["best"] % 1 == 0).all() else 1),
        rows=rows,
        note="These are counts of the ballots, and rest on no model.",
        shape="bars",
        findings=of_kinds(findings, ON_THE_ELECTION),
        aside="Share",
    )


def _anchored(results: Results, findings: list[Finding]) -> Chart:
    verdicts = {"above": "accepted", "below": "turned down", "unclear": "could be either"}
    table = results.table("anchored")[["item", "score", "se", "verdict"]]
    rows = [
        Row(
            results.labels.item(item),
            [ChartPoint(score, score - Z_95 * error, score + Z_95 * error)],
            verdicts[verdict],
            is_faint=verdict == "unclear",
        )
        for item, score, error, verdict in table.to_numpy()
    ]
    return Chart(
        name="anchored",
        title="What people would accept at all",
        heading="Item",
        measure="Score",
        form=NumberFormat(2),
        rows=rows,
        note="Zero is the line between what people would accept and what they would not.",
        findings=of_kinds(findings, ["anchor"]),
    )


def _menus(results: Results, findings: list[Finding]) -> Chart:
    """Chart each size's best menu, and under it the top-ranked items if they are others."""
    offers = results.offers

    def row_of(menu: Menu, detail: str, is_faint: bool) -> Row:
        point = ChartPoint(100 * menu.reach, 100 * menu.low, 100 * menu.high)
        return Row(" + ".join(map(results.labels.item, menu.items)), [point], detail, is_faint)

    rows = []
    for offer in offers.by_size:
        size = len(offer.best.items)
        found = "" if offer.is_exact else " that was found"
        rows.append(row_of(offer.best, f"the set of {size} that pleases most people{found}", False))
        if offer.best_liked.items != offer.best.items:
            rows.append(row_of(offer.best_liked, f"for comparison, the {size} top-ranked", True))
    source = "It is counted from the rankings."
    if not offers.is_counted:
        source = "Where a person's answers leave that open, it is estimated from their tastes."
    return Chart(
        name="menus",
        title="What to offer",
        heading="Items on offer",
        measure="People pleased",
        form=PER_CENT,
        rows=rows,
        note=(
            f"The share of the {amount(offers.respondents)} respondents who would find "
            f"{in_top(offers)} among the items on offer. {source} The top-ranked items often "
            "please the same people, so a more varied set can please more. A set that comes "
            "close to the best may be just as good."
        ),
        shape="bars",
        findings=of_kinds(findings, ["better menu", "menu"]),
    )


def _methods(results: Results, findings: list[Finding]) -> Chart:
    methods, sizes = results.table("methods"), results.validation_sizes
    rows = [
        Row(
            method["method"],
            [ChartPoint(*(100 * method[column] for column in ("difference", "low", "high")))],
            f"uses {method['uses']}",
            is_faint=not method["clear"],
            aside=f"{method['loss']:.1%}",
        )
        for method in methods.to_dict("records")
    ]
    return Chart(
        name="methods",
        title="Which method predicts best",
        heading="Method",
        measure="More errors than the overall order",
        form=NumberFormat(1, is_signed=True),
        rows=rows,
        note=(
            f"Each method predicted the answers of people whom it was not fitted to: "
            f"{sizes['rankings']:,} rankings by {sizes['respondents']:,} respondents, in "
            f"{sizes['folds']}-fold cross-validation. The plot shows how many more pairs in 100 it "
            "got wrong than the overall order (Consensus) did, so left is better. A grey method "
            "is not clearly better."
            + " CC is Cohen classification, and TR Thurstone regression."
            * bool(results.explained)
        ),
        findings=of_kinds(findings, ON_METHODS),
        aside="Pairs wrong",
    )
