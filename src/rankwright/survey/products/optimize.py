"""This module checks what `optimize` is asked, and makes its table of the best product lines."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import RankwrightError, listing
from rankwright.options import GOALS
from rankwright.readers.cells import folded
from rankwright.survey.products.costs import NO_COSTS, attribute_called, read_costs
from rankwright.survey.products.line_caveats import caveats_of
from rankwright.survey.products.line_judging import JudgedLines, judge
from rankwright.survey.products.line_search import search
from rankwright.survey.products.market import Market
from rankwright.survey.products.product_lines import UNSHOWN_FAULT, LineProblem
from rankwright.survey.products.product_table import MOST_CURVES, read_products

MOST_VARIED = 6
Names = str | Iterable[object]


class Optimum(NamedTuple):
    """This holds the table, warnings on its best solution, and notes on how it was found."""

    table: pd.DataFrame
    warnings: list[str]
    notes: list[str]


def optimize(
    market: Market,
    products: Any,
    vary: Names,
    *,
    fixed: Names | None = None,
    ours: Names | None = None,
    costs: Any = None,
    goal: str | None = None,
    encoding: str | None = None,
) -> Optimum:
    """Choose the attributes of the products in `vary`. See `Analysis.optimize`."""
    goal = _checked_goal(goal, costs is not None, market)
    is_chosen = _chosen_attributes(_listed(fixed, "fixed"), market)
    varied, kept = _listed(vary, "vary"), _listed(ours, "ours")

    def is_open(names: pd.Index) -> Array:
        return np.outer(_among(names, varied, "vary"), is_chosen)

    on_sale, notes = read_products(
        products, market.coding, MOST_CURVES, encoding, is_real=True, is_open=is_open
    )
    is_free = is_open(on_sale.index)
    is_ours = is_free.any(axis=1) | _among(on_sale.index, kept, "ours")
    unit_costs = NO_COSTS if costs is None else read_costs(costs, market.coding, encoding)
    problem = LineProblem(
        market, on_sale[is_ours], on_sale[~is_ours], is_free[is_ours], unit_costs, goal
    )
    _refuse_unanswerable(problem)

    found, is_exhaustive = search(problem)
    if found.faults[0] >= UNSHOWN_FAULT:
        raise RankwrightError(_on_unshown(problem, found.lines[0]))
    judged = judge(problem, found)
    notes += [*unit_costs.notes, *_on_the_method(problem, judged, len(found.lines), is_exhaustive)]
    return Optimum(_table(problem, judged), caveats_of(problem, judged), notes)


def _listed(names: Names | None, option: str) -> list[str]:
    if isinstance(names, Mapping):
        raise RankwrightError(f"{option} is a list of names. Give values in the table of products.")
    if names is None:
        return []
    return list(map(str, [names] if isinstance(names, str | int) else names))


def _checked_goal(goal: str | None, has_costs: bool, market: Market) -> str:
    if goal is None:
        goal = "profit" if has_costs else "revenue" if market.price else "share"
    if goal not in GOALS:
        raise RankwrightError(f"goal is one of {listing(GOALS)}, not {goal!r}.")
    if goal != "share" and market.price is None:
        raise RankwrightError(
            f"The goal '{goal}' needs a price. Run analyze with --price COLUMN, or take the goal "
            "'share'."
        )
    if goal == "profit" and not has_costs:
        raise RankwrightError(
            "The goal 'profit' needs costs. Without them, take the goal 'revenue'."
        )
    return goal


def _chosen_attributes(fixed: list[str], market: Market) -> Array:
    """Return a mask of the attributes that are not fixed."""
    coding = market.coding
    attributes = [attribute_called(name, coding) for name in fixed]
    if None in attributes:
        raise RankwrightError(
            f"fixed names '{fixed[attributes.index(None)]}', which is no attribute. "
            f"The survey had {listing(coding.names, 100)}."
        )
    is_chosen = np.array([attribute not in attributes for attribute in coding.attributes])
    if not is_chosen.any():
        raise RankwrightError("Every attribute is fixed, so there is nothing to choose.")
    return is_chosen


def _among(names: pd.Index, wanted: list[str], option: str) -> Array:
    """Return a mask of the wanted products. Letter case matters only if it tells two apart."""
    is_wanted = np.zeros(len(names), bool)
    for name in wanted:
        is_named = names == name if name in names else names.map(folded) == folded(name)
        if not is_named.any():
            raise RankwrightError(
                f"{option} names '{name}', which is none of the products: {listing(names, 30)}."
            )
        is_wanted |= is_named
    return is_wanted


def _refuse_unanswerable(problem: LineProblem) -> None:
    if not 0 < (count := problem.is_free.any(axis=1).sum()) <= MOST_VARIED:
        raise RankwrightError(f"vary must name 1 to {MOST_VARIED} products, and names {count}.")
    if problem.rivals.empty and not problem.market.coding.has_opt_out:
        raise RankwrightError(
            'The survey had no "none of these", and the market has no rival, so everybody would '
            "buy from you at any price. Add your rivals' products to the table."
        )
    if problem.goal != "share":
        is_fixed = ~problem.is_free[:, problem.price_number]
        unpriced = problem.ours.index[problem.ours[problem.market.price].isna() & is_fixed]
        if len(unpriced):
            raise RankwrightError(f"{listing(unpriced)} has no price, so it has no {problem.goal}.")


def _on_unshown(problem: LineProblem, line: Array) -> str:
    is_unshown = [problem.unshown(row[None], product)[0] > 0 for product, row in enumerate(line)]
    return (
        f"The survey showed no product with the fixed attributes of "
        f"{listing(problem.ours.index[is_unshown])}. Change them, or fix fewer."
    )


def _on_the_method(
    problem: LineProblem, judged: JudgedLines, n_lines: int, is_exhaustive: bool
) -> list[str]:
    notes = [
        f"Every possible solution was tried, {n_lines:,} in all."
        if is_exhaustive
        else "There are too many solutions to try them all. These are the best that a search from "
        "many starts found."
    ]
    if judged.luck >= 0.0005:
        notes.append(
            f"The {problem.goal} is lowered by {judged.luck:.1%} of itself, because the best of "
            "many estimates is partly lucky."
        )
    if problem.rivals.empty:
        notes.append('The market has no rival, so only "none of these" holds the price down.')
    return notes


def _table(problem: LineProblem, judged: JudgedLines) -> pd.DataFrame:
    n_lines, n_products = judged.lines.shape[:2]
    products = problem.products(judged.lines)
    names = pd.DataFrame(
        {
            "solution": np.repeat(np.arange(n_lines) + 1, n_products),
            "product": np.tile(problem.ours.index, n_lines),
        }
    )
    figures = pd.DataFrame({"share": judged.figures["share"]})
    if problem.costs.rows:
        figures.insert(0, "unit_cost", problem.costs.of(products))
    for name, column in ((problem.goal, "value"), ("total", "total")):
        for end in ("", "_low", "_high"):
            figures[name + end] = judged.figures[column + end]
    figures["chance_best"] = judged.figures["chance_best"]
    taken = {name: f"{name} (attribute)" for name in (*names, *figures)}
    return pd.concat([names, products.rename(columns=taken), figures], axis=1)
