"""This module writes the sentences on the anchor, screen position and one dominant respondent."""

from collections.abc import Iterator

from scipy.special import expit

from rankwright.survey.findings.wording import (
    Finding,
    Text,
    evidence,
    item_name,
    item_names,
    say,
)
from rankwright.survey.privacy.results import Results


def on_position(results: Results) -> Iterator[Finding]:
    """Yield the finding on the advantage of a side or a place on the screen, if there is one."""
    is_duel = results.design.has_two_sides
    place = "being shown first" if is_duel else "a place on the screen"
    if results.positions_are_confounded:
        template = (
            "The options always stood in the same order, so any advantage of {place} cannot be "
            "told from their own appeal, and is part of their results."
        )
        yield Finding("position confounded", say(template, place=place))
    elif results.design.holds_positions:
        test = results.table("tests").query("model == 'position'").iloc[0]
        text = say("There may be an advantage of {place}", place=place)
        if test["clear"]:
            text = _on_advantage(results)
        text += evidence(test["p"]) + say(
            ". The charts and conclusions are corrected for that. Only raw counts, such as how "
            "often an option won, are not."
        )
        yield Finding("position" if test["clear"] else "possible position", text)


def first_side_wins(results: Results) -> float:
    """Return the chance that the first of two sides wins a duel between equals."""
    return float(expit(_advantages(results)[0]))


def best_place(results: Results) -> int:
    """Return the place on the screen that has the greatest advantage, counting from 1."""
    advantages = _advantages(results)
    return advantages.index(max(advantages)) + 1


def _advantages(results: Results) -> list[float]:
    """Return the advantage of each place on the screen over the last one."""
    return [*results.table("effects").query("model == 'position'")["estimate"], 0.0]


def _on_advantage(results: Results) -> Text:
    if results.design.has_two_sides:
        chance = first_side_wins(results)
        return say(
            "The item that is shown {side} has an advantage: between two equally good items, it "
            "would win {chance:.0%} of the time",
            side="first" if chance > 0.5 else "second",
            chance=max(chance, 1 - chance),
        )
    template = "It matters where an option stands on the screen, and place {best} did best"
    return say(template, best=best_place(results))


def on_pull(results: Results) -> Iterator[Finding]:
    """Yield the finding on one respondent whose many answers change an item's place, if any do."""
    pull = results.pull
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


def on_anchor(results: Results) -> Iterator[Finding]:
    """Yield the finding on which items people would clearly take, and which clearly not."""
    items = results.table("anchored")
    text = Text()
    for verdict, template in (
        ("above", "On average, people would clearly accept {items}."),
        ("below", " They would clearly turn down {items}."),
    ):
        judged = items["item"][items["verdict"] == verdict]
        if len(judged):
            text += say(template, items=item_names(judged, 10))
        elif verdict == "above":
            text += say("On average, there is no item that people would clearly accept.")
    yield Finding("anchor", text)
