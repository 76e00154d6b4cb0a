"""This module lists the figures that describe a survey as a whole, and that no chart holds."""

from collections.abc import Iterator

import pandas as pd

from rankwright.survey.checks import assumptions
from rankwright.survey.findings.quality import best_place, first_side_wins
from rankwright.survey.findings.wording import amount
from rankwright.survey.privacy.results import Results

Line = tuple[str, str]


def key_figures(results: Results) -> list[Line]:
    """Return what each figure is, and the figure as text."""
    lines = [*_on_the_sample(results), *_on_the_answers(results), *_on_predictions(results)]
    if "items" in results.design.kinds:
        lines += _on_the_items(results)
    return lines


def _on_the_sample(results: Results) -> Iterator[Line]:
    account = results.reading
    yield "Respondents", f"{account.respondents:,}"
    yield "Answers", f"{account.rankings:,}"
    if account.weight_kind == "sampling":
        yield "Unweighted respondents who would tell as much", f"{account.effective_size:,.0f}"
    elif account.total_weight != account.rankings:
        yield "Answers, each counted as often as its weight says", amount(account.total_weight)
    if account.dropped:
        yield "Answers left out", f"{sum(line.count for line in account.dropped):,}"
    for line in account.dropped:
        yield f"Left out: {line.reason}", f"{line.count:,}"
    if careless := results.people.n_careless:
        yield "Respondents who seem to have answered at random", f"{careless:,}"
    if (asked := results.segments.asked or 0) > results.segments.count:
        yield "Segments that were asked for", str(asked)
    if unplaced := results.segments.n_unplaced - careless:
        yield "Other respondents who are in no segment", f"{unplaced:,}"


def _on_the_answers(results: Results) -> Iterator[Line]:
    labels = results.labels
    if "products" in results.design.kinds and results.declined is not None:
        yield 'Choices of "none of these"', f"{results.declined:.0%}"
    if results.design.holds_positions and results.design.has_two_sides:
        chance = first_side_wins(results)
        yield "Between equal items, wins for the one shown first", f"{chance:.0%}"
        yield "Between equal items, wins for the one shown second", f"{1 - chance:.0%}"
    elif results.design.holds_positions:
        yield "The place on the screen that did best", str(best_place(results))
    checks = results.table("checks")
    one_sided = checks["assumption"].isin([assumptions.SOMETIMES_WINS, assumptions.SOMETIMES_LOSES])
    for column, level, count in checks[one_sided][["about", "level", "statistic"]].to_numpy():
        option = "" if pd.isna(level) else f": {labels.value(level, column)}"
        yield (
            f"Comparisons that all went one way, by {labels.noun(column)}{option}",
            f"{count:,.0f}",
        )
    if pull := results.pull:
        yield "Answers from the one respondent who sways the order", f"{pull.share:.0%}"
        yield f"The place of {labels.item(pull.item)} with that respondent", str(pull.place)
        yield "Its place without them", str(pull.place_without)


def _on_predictions(results: Results) -> Iterator[Line]:
    if held_out := results.held_out:
        yield "Answers that were hidden to test the model", f"{held_out.tasks:,}"
        yield "Their first choice was predicted rightly", f"{held_out.hit_rate:.0%}"
        if held_out.one_taste_hit_rate is not None:
            yield (
                "The same, without the person's other answers",
                f"{held_out.one_taste_hit_rate:.0%}",
            )
        yield "The same, by guessing", f"{held_out.chance:.0%}"


def _on_the_items(results: Results) -> Iterator[Line]:
    order = results.order
    yield "Items", f"{results.reading.items:,}"
    if (opt_out := results.design.opt_out) is not None:
        counts = results.table("counts").set_index("item")
        share = counts["best"][opt_out] / counts["shown"][opt_out]
        yield f"Picks of {results.labels.item(opt_out)}, where it was on offer", f"{share:.0%}"
    if len(order.links.groups) > 1:
        yield "Groups of items that were never compared", f"{len(order.links.groups):,}"
    if order.too_little_seen:
        seen_by = results.table("items").set_index("item")["respondents"][order.too_little_seen]
        yield "The most people who saw an item that is not judged", amount(seen_by.max())
    for agreement in results.table("tests")["kendall_w"].dropna():
        yield "Agreement on the order, from 0 to 1 (Kendall's W)", f"{agreement:.2f}"
    for divisive in results.people.divisive[:1]:
        rankings = f"Rankings that put {results.labels.item(divisive.item)}"
        yield f"{rankings} first", f"{divisive.first:.0%}"
        where = "nowhere" if divisive.left_out else "last"
        yield f"{rankings} {where}", f"{divisive.left_out or divisive.last:.0%}"
    if misfit := order.misfit:
        yield (
            "Head-to-heads that the overall order fits badly",
            f"{misfit.count:,} of {misfit.checked:,}",
        )
    if results.explained and results.table("tests").query("model == 'attributes'")["clear"].any():
        yield (
            "Real differences between items that their attributes explain",
            f"{results.explained.share:.0%}",
        )
