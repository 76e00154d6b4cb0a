"""This module writes the sentences on what to offer."""

from collections.abc import Iterator

from rankwright.survey.findings.wording import Finding, amount, item_names, say
from rankwright.survey.offers.menus import Offers
from rankwright.survey.privacy.results import Results

MENU_SIZE = 3


def has_menus(results: Results) -> bool:
    """Return whether the report should show menus.

    It does not for candidates or contestants, nor for answers that are only noise.
    """
    if results.is_contest:
        return False
    is_more_than_noise = results.shows_preference or results.people.differ
    is_about_people = results.people.have_own_scores or results.offers.is_counted
    return is_more_than_noise and is_about_people


def in_top(offers: Offers) -> str:
    return "their first choice" if offers.top == 1 else f"one of their top {offers.top}"


def on_menus(results: Results) -> Iterator[Finding]:
    """Describe the best menu of one size, claiming only that it is the best in this survey."""
    offers = results.offers
    small = [offer for offer in offers.by_size if len(offer.best.items) <= MENU_SIZE]
    if not small or not has_menus(results):
        return
    offer = small[-1]
    best = offer.best
    text = say(
        "Offering just {items} gives {about}{reach:.0%} of the {count} respondents {wanted}. For "
        "people like them, the likely range is {low:.0%} to {high:.0%}. {none} that for more of "
        "them.",
        about="" if offers.is_counted else "an estimated ",
        items=item_names(best.items),
        reach=best.reach,
        count=amount(offers.respondents),
        wanted=in_top(offers),
        low=best.low,
        high=best.high,
        none=f"No other set of {len(best.items)} items "
        + ("does" if offer.is_exact and offers.is_counted else "was found that does"),
    )
    about = {"items": best.items, "top": offers.top, "low": best.low, "high": best.high}
    if offer.is_clearly_better:
        text += say(
            " Offering the {size} top-ranked items instead does it for only {reach:.0%}, which is "
            "clearly fewer.",
            size=len(best.items),
            reach=offer.best_liked.reach,
        )
        yield Finding("better menu", text, about | {"others": offer.best_liked.items})
    else:
        yield Finding("menu", text, about)
