"""This module says what a user must know before acting on the best product line."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.survey.products.line_judging import JudgedLines
from rankwright.survey.products.line_search import variants
from rankwright.survey.products.product_lines import LineProblem
from rankwright.survey.products.shares import shares_on
from rankwright.survey.products.simulator import on_guesses


def caveats_of(problem: LineProblem, judged: JudgedLines) -> list[str]:
    winner = judged.lines[0]
    ours = problem.products(winner).set_axis(problem.ours.index)
    on_sale = pd.concat([ours, problem.rivals]) if len(problem.rivals) else ours
    caveats = [
        *on_guesses(on_sale, problem.market),
        *_on_edges(problem, winner),
        *_on_rising_shares(problem, winner, on_sale),
    ]
    if problem.faults(winner[None])[0]:
        caveats.append(
            "Some of these products differ in little but their price, since nothing else that "
            "matters was left to choose. Few people would really buy the dearer one."
        )
    if problem.goal == "profit" and judged.figures["total"][0] <= 0:
        caveats.append("Even the best solution makes no profit at these costs.")
    if not problem.market.coding.has_opt_out:
        caveats.append(
            'The survey had no "none of these", so everybody is taken to buy one of these '
            "products at any price."
        )
    caveats += [
        f"'{extreme.level or extreme.name}' always or never won, so the answers do not show how "
        "much it is worth."
        for extreme in problem.market.extremes
    ]
    return caveats


def _shown_values(problem: LineProblem, winner: Array, product: int, attribute: int) -> Array:
    """Return the numbers that this product could have had, given its other attributes."""
    rows = variants(problem, winner[None], product, [attribute])[0, :, product]
    numbers = rows[problem.unshown(rows, product) == 0, attribute]
    return np.asarray(problem.values[attribute][numbers].dropna(), float)


def _on_edges(problem: LineProblem, winner: Array) -> Iterator[str]:
    for product, name in enumerate(problem.ours.index):
        edges = []
        for number, attribute in enumerate(problem.market.coding.attributes):
            if attribute.levels or attribute.is_flag or not problem.is_free[product, number]:
                continue
            value = problem.values[number][winner[product, number]]
            shown = _shown_values(problem, winner, product, number)
            if len(shown) and value in (shown.min(), shown.max()):
                end = "highest" if value == shown.max() else "lowest"
                edges.append(f"the {end} '{attribute.name}' ({value:.10g})")
        if edges:
            yield (
                f"The best '{name}' is at the edge of what the survey showed for such a product: "
                f"it has {' and '.join(edges)}. A value beyond that may be better still."
            )


def _on_rising_shares(problem: LineProblem, winner: Array, on_sale: pd.DataFrame) -> Iterator[str]:
    """Warn where the advice leans on a fitted share that is higher than at a lower price."""
    number, name = problem.price_number, problem.market.price
    if number is None or name is None:
        return
    for product in np.flatnonzero(problem.is_free[:, number]).tolist():
        advised = on_sale[name].iloc[product]
        shown = _shown_values(problem, winner, product, number)
        prices = np.append(shown[shown < advised], advised)
        repriced = on_sale.iloc[[product] * len(prices)].assign(**{name: prices})
        shelves = np.tile(np.arange(len(on_sale)), (len(prices), 1))
        shelves[:, product] = len(on_sale) + np.arange(len(prices))
        shares = shares_on(problem.market, pd.concat([on_sale, repriced]), shelves).values[
            :, product
        ]
        if shares.min() < shares[-1]:
            yield (
                f"'{on_sale.index[product]}' is estimated to sell more at {advised:.10g} than at "
                f"{prices[shares.argmin()]:.10g}. That may be chance, or people may have taken the "
                "price for a sign of quality. Check it before you rely on this price."
            )
