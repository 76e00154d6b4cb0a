"""This module finds the shares of first choices among some items, and the best menus.

A menu's *reach* is the share of people who find one of their top few items on it, as in TURF
analysis.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.errors import RankwrightError, listing
from rankwright.options import hint
from rankwright.rankings.data import order_by
from rankwright.rankings.names import name_as_text
from rankwright.readers.cells import folded
from rankwright.survey.data import FEWEST_TO_VALIDATE, Survey
from rankwright.survey.drivers.explanatory import affordable_part
from rankwright.survey.gate import least_z
from rankwright.survey.offers.completions import Completions
from rankwright.survey.offers.luck import WeightedPicks, luck_of_the_best
from rankwright.survey.offers.menu_search import best_menus
from rankwright.survey.offers.picks import Picks, picks_of
from rankwright.survey.offers.proportions import estimate, proportion

JOINT = " + "
CUT_SHORT = "The search is not exact: there are too many menus to rule out a better one."
LARGEST_MENU = 50
MENUS_SHOWN = 10
# A search for menus stops once it has examined about this many rows of picks.
MOST_WORK = 300_000_000
REPORTED_SIZES = (2, 3, 4, 5)
# With more items than this, few people would find their very first choice on a small menu.
MOST_ITEMS_FOR_FIRST = 20


class NotedTable(NamedTuple):
    table: pd.DataFrame
    warnings: list[str]


@dataclass(frozen=True)
class Menu:
    """This holds a set of items, and its reach with a 95% interval."""

    items: list[str]
    reach: float
    low: float
    high: float


@dataclass(frozen=True)
class Offer:
    """This compares the best menu of one size with a menu of the highest-scoring items.

    Attributes:
        is_clearly_better: Whether `best` reaches significantly more people than `best_liked`.
        is_exact: Whether the search ruled out every other menu.
    """

    best: Menu
    best_liked: Menu
    is_clearly_better: bool
    is_exact: bool


@dataclass(frozen=True)
class Offers:
    """This holds the menus of the report.

    Attributes:
        top: A menu reaches someone if it has one of this many of their top items.
        is_counted: Whether the rankings settle every reach, so that no model was needed.
    """

    top: int = 1
    is_counted: bool = True
    by_size: list[Offer] = field(default_factory=list)
    respondents: float = 0.0


class _Ranked(NamedTuple):
    """This holds menus, best first, and by how much the best one's reach is overstated."""

    menus: list[tuple[int, ...]]
    luck: float
    is_exact: bool


class Tops(NamedTuple):
    """This holds what the search for menus works on.

    Attributes:
        picks: Everybody's top few items.
        halves: The same for each half of the people, if the halves have their own models.
        allowed: The numbers of the items that may be on a menu.
    """

    picks: Picks
    halves: list[Picks]
    allowed: Array

    @classmethod
    def of(cls, completions: Completions, top: int) -> "Tops":
        allowed = _on_offer(completions)
        everybody_and_halves = (completions, *completions.halves)
        picks, *halves = (
            picks_of(completed, allowed.tolist(), top, completions.opt_out)
            for completed in everybody_and_halves
        )
        return cls(picks, halves, allowed)

    def ranked(self, size: int, n_wanted: int, most_work: float) -> _Ranked:
        best = best_menus(*WeightedPicks.of(self.picks), self.allowed, size, n_wanted, most_work)
        luck = luck_of_the_best(self.picks, self.halves, size, self.allowed)
        return _Ranked(best.menus, luck, best.is_exact)


def shares(completions: Completions, offer: Sequence[object]) -> NotedTable:
    """Return each item's share of first choices if only these items are offered.

    The columns are `item`, `share`, `share_low` and `share_high`.
    """
    numbers = _item_numbers(completions.items, offer, completions.opt_out)
    if np.ptp(completions.groups[numbers]):
        raise RankwrightError("The offer mixes groups of items that were never compared.")
    names = completions.items
    if rare := [names[item] for item in numbers if item in completions.too_little_seen]:
        raise RankwrightError(f"Too few people saw {listing(rare)} to give it a share.")
    picks = picks_of(completions, numbers, 1)
    rows = [(names[item], *proportion(picks, picks.reached([item]))) for item in numbers]
    table = pd.DataFrame(rows, columns=["item", "share", "share_low", "share_high"])
    table = table.sort_values("share", ascending=False, kind="stable", ignore_index=True)
    return NotedTable(table, _caveats(completions, picks))


def menu(completions: Completions, size: int, top: int) -> NotedTable:
    """Return the best menus of a size, as `items`, `reach`, `reach_low` and `reach_high`."""
    n_items = len(_on_offer(completions))
    largest = min(n_items, LARGEST_MENU)
    for name, value, most in (("size", size, largest), ("top", top, n_items)):
        if value not in range(1, most + 1):
            raise RankwrightError(f"{name} is a whole number from 1 to {most}, not {value!r}.")
    if np.ptp(completions.groups):
        raise RankwrightError("No menu is best: some groups of items were never compared.")
    tops = Tops.of(completions, top)
    ranked = tops.ranked(size, MENUS_SHOWN, MOST_WORK)
    menus = [_menu(completions, tops.picks, items, ranked.luck) for items in ranked.menus]
    rows = [(JOINT.join(option.items), option.reach, option.low, option.high) for option in menus]
    warnings = _caveats(completions, tops.picks)
    if rare := [completions.items[item] for item in completions.too_little_seen]:
        warnings.append(
            f"Too few people saw {listing(rare)} to count it, so it is left out of people's top "
            "choices."
        )
    if not ranked.is_exact:
        warnings.append(CUT_SHORT)
    table = pd.DataFrame(rows, columns=["items", "reach", "reach_low", "reach_high"])
    return NotedTable(table, warnings)


def find_offers(survey: Survey, completions: Completions) -> Offers:
    """Return the best menu of each small size, beside the menu of the best-liked items."""
    n_items = len(_on_offer(completions))
    if np.ptp(completions.groups) or completions.heads < FEWEST_TO_VALIDATE:
        return Offers()
    top = 1 if n_items <= MOST_ITEMS_FOR_FIRST else 3
    sample = survey
    if survey.coding.size:
        sample = affordable_part(survey, 1 + survey.coding.size, stream(0, "offers"))
    consensus = sample.tasks.consensus()
    tops = Tops.of(completions, top)
    picks = tops.picks
    offers = []
    for size in (size for size in REPORTED_SIZES if size <= len(tops.allowed) / 2):
        ranked = tops.ranked(size, 1, MOST_WORK / 20)
        (best,) = ranked.menus
        liked = tuple(sorted(tops.allowed[order_by(consensus[tops.allowed])[:size]].tolist()))
        lead = estimate(picks, picks.reached(best).astype(float) - picks.reached(liked))
        # The best-liked items are picked by the same answers, and share some of the luck.
        shared_luck = ranked.luck * len(set(best) & set(liked)) / size
        offer = Offer(
            best=_menu(completions, picks, best, ranked.luck),
            best_liked=_menu(completions, picks, liked, shared_luck),
            is_clearly_better=bool(lead.value - ranked.luck > least_z() * np.sqrt(lead.variance)),
            is_exact=ranked.is_exact,
        )
        offers.append(offer)
    return Offers(top, picks.open_share == 0, offers, completions.heads)


def _on_offer(completions: Completions) -> Array:
    """Return the numbers of the items that can be put on a menu."""
    barred = {*completions.too_little_seen, completions.opt_out}
    return np.array(
        [item for item in range(len(completions.items)) if item not in barred], dtype=int
    )


def _item_numbers(items: list[str], offer: Sequence[object], opt_out: int | None) -> list[int]:
    """Return the numbers of the offered items, and of the opt-out if there is one.

    Letter case matters only where it tells two items apart.
    """
    exact = {item: number for number, item in enumerate(items)}
    ignoring_case = {folded(item): number for item, number in exact.items()}
    numbers = []
    for name in map(name_as_text, [offer] if isinstance(offer, str) else offer):
        if name not in exact and folded(name) not in ignoring_case:
            advice = hint(name, items).replace("The keys here", "The items")
            raise RankwrightError(f"The survey has no item '{name}'. {advice}")
        numbers.append(exact.get(name, ignoring_case[folded(name)]))
    numbers = list(dict.fromkeys(numbers if opt_out is None else [*numbers, opt_out]))
    if len(numbers) < 2:
        raise RankwrightError(f"Offer at least two of the items: {listing(items)}.")
    return numbers


def _caveats(completions: Completions, picks: Picks) -> list[str]:
    caveats = []
    if picks.open_share:
        caveats.append(
            f"The rankings leave this open for {picks.open_share:.0%} of the respondents, whose "
            "answers come from the model."
        )
    if completions.is_sample and (picks.open_share or completions.everybody is None):
        caveats.append(
            "The survey is large, so whatever was not counted is estimated from a random part "
            "of it."
        )
    return caveats


def _menu(completions: Completions, picks: Picks, items: tuple[int, ...], luck: float) -> Menu:
    """Return a menu with its reach, allowing for the luck of having been picked as the best.

    The lower bound is always reduced by that luck. The reach itself is reduced only if it comes
    from the model, since a count should be reported as it is.
    """
    share, low, high = proportion(picks, picks.reached(items))
    names = [completions.items[number] for number in items]
    is_by_model = bool(completions.halves and picks.open_share)
    correction = luck if is_by_model else 0.0
    return Menu(names, max(share - correction, 0), max(low - luck, 0), high)
