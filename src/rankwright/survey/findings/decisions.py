"""Findings on whether people differ, and on what to offer."""

from collections.abc import Iterator

from rankwright.readers.account import Account
from rankwright.survey.findings.wording import (
    Finding,
    amount,
    item_name,
    item_names,
    say,
)
from rankwright.survey.individuals.own_scores import Individuals
from rankwright.survey.offers.menus import Offers

MENU_SIZE = 3


def in_top(offers: Offers) -> str:
    return "their first choice" if offers.top == 1 else f"one of their top {offers.top}"


def on_menus(offers: Offers) -> Iterator[Finding]:
    """For one size. The best of a survey need not be the best of its population, and is not said
    to be."""
    small = [offer for offer in offers.by_size if len(offer.best.items) <= MENU_SIZE]
    if not small:
        return
    offer = small[-1]
    best = offer.best
    text = say(
        "A menu of {items} gives {about}{reach:.0%} of the {count} respondents {wanted} (likely "
        "{low:.0%} to {high:.0%} of such people). No other {size} items {did} more of them.",
        about="" if offers.is_counted else "an estimated ",
        items=item_names(best.items),
        reach=best.reach,
        count=amount(offers.respondents),
        wanted=in_top(offers),
        low=best.low,
        high=best.high,
        size=len(best.items),
        did="reach" if offer.is_exact and offers.is_counted else "were found that reach",
    )
    about = {"items": best.items, "top": offers.top, "low": best.low, "high": best.high}
    if offer.is_clearly_better:
        text += say(
            " The {size} best-liked items reach only {reach:.0%}, which is clearly fewer.",
            size=len(best.items),
            reach=offer.best_liked.reach,
        )
        yield Finding("better menu", text, about | {"others": offer.best_liked.items})
    else:
        yield Finding("menu", text, about)


def on_differences(individuals: Individuals, account: Account) -> Iterator[Finding]:
    for divisive in individuals.divisive[:1]:
        text = say(
            "Opinion on {item} is divided: of {count} rankings, {first:.0%} put it first, and "
            "{last:.0%} {where}.",
            where="leave it out" if divisive.left_out else "last",
            count=amount(
                account.total_weight if account.weight_kind == "frequency" else account.rankings
            ),
            item=item_name(divisive.item),
            first=divisive.first,
            last=divisive.left_out or divisive.last,
        )
        yield Finding("divisive", text, {"item": divisive.item})
    differences = individuals.differences
    if individuals.divisive and not (differences and differences.is_shown):
        return
    if differences is None:
        if account.respondents > 1 and account.kind not in ("pairs", "ballots"):
            text = say("Too little is known of each person to test whether people differ in taste.")
            yield Finding("differences untested", text)
        return
    if not differences.is_shown:
        text = say(
            "People are not shown to differ in taste: one part of a person's answers did not "
            "foretell the rest. So do not act on differences between their own scores."
        )
        yield Finding("people alike", text)
        return
    text = say("People differ in taste: one part of a person's answers foretells the rest.")
    if round(differences.own_wrong, 2) < round(differences.consensus_wrong, 2):
        text += say(
            " Their own scores get {own:.0%} of {pairs:,} hidden pairs right, and the consensus "
            "{plain:.0%}.",
            pairs=differences.pairs,
            own=1 - differences.own_wrong,
            plain=1 - differences.consensus_wrong,
        )
    yield Finding("people differ", text)
