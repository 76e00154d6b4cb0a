"""This module searches for the best product lines: through all of them, or by climbing."""

import math
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from rankwright.arrays import Array, stream
from rankwright.survey.products.product_lines import LineProblem

# Every line is tried if that takes at most so many chances of one buyer for one option.
MOST_CHANCES = 2_000_000_000
MOST_LISTED = 200_000
N_STARTS = 48
BUYERS_FOR_CLIMBING = 400
MOST_SWEEPS = 10
# The climbing ends once no neighbour of this many of the best lines is untried.
N_POLISHED = 3
MOST_POLISHES = 30


class RankedLines(NamedTuple):
    """This holds lines with their faults and the goal's value, the best first."""

    lines: Array
    faults: Array
    totals: Array


class LineSearch(NamedTuple):
    found: RankedLines
    is_exhaustive: bool


def search(problem: LineProblem) -> LineSearch:
    """Return the lines that were tried on all the buyers, and had the fewest faults."""
    if (lines := _every_line(problem)) is not None:
        return LineSearch(ranked(problem, lines), True)
    return LineSearch(_polished(problem, _climbed(problem)), False)


def ranked(problem: LineProblem, lines: Array) -> RankedLines:
    """Try those of the lines that have the fewest faults on all the buyers."""
    faults = problem.faults(lines)
    lines, faults = lines[faults == faults.min()], faults[faults == faults.min()]
    (totals,) = problem.totals(lines, problem.market.buyers()[None].astype(np.float32))
    return _best_first(RankedLines(lines, faults, totals))


def _best_first(tried: RankedLines) -> RankedLines:
    order = np.argsort(-tried.totals, kind="stable")
    order = order[tried.faults[order] == tried.faults.min()]
    return RankedLines(*(part[order] for part in tried))


def _every_line(problem: LineProblem) -> Array | None:
    """Return all the lines of products that were shown, or None if they are too many."""
    options = []
    for first, *_ in problem.alike:
        sizes = np.where(problem.is_free[first], problem.n_choices, 1).tolist()
        if math.prod(sizes) > MOST_LISTED:
            return None
        grid = np.column_stack(np.unravel_index(np.arange(math.prod(sizes)), sizes))
        rows = np.where(problem.is_free[first], grid, problem.as_given[first])
        unshown = problem.unshown(rows, first)
        options.append(rows[unshown == unshown.min()])
    counts = [
        math.comb(len(rows) + len(members) - 1, len(members))
        for rows, members in zip(options, problem.alike, strict=True)
    ]
    n_chances = (len(problem.ours) + len(problem.rivals) + 1) * len(problem.market.draws)
    if math.prod(counts) > min(MOST_CHANCES / n_chances, MOST_LISTED):
        return None
    lines = np.tile(problem.as_given, (math.prod(counts), 1, 1))
    picks = np.unravel_index(np.arange(len(lines)), counts)
    for rows, members, pick in zip(options, problem.alike, picks, strict=True):
        sets = np.array(list(combinations_with_replacement(range(len(rows)), len(members))))
        lines[:, members] = rows[sets[pick]]
    return lines


def variants(problem: LineProblem, lines: Array, product: int, attributes: list[int]) -> Array:
    """Return, for each line, a line for each choice of these attributes of one product."""
    choices = np.indices(problem.n_choices[attributes].tolist()).reshape(len(attributes), -1).T
    varied = np.repeat(lines[:, None], len(choices), axis=1)
    varied[:, :, product, attributes] = choices
    return varied


def _moves(problem: LineProblem) -> list[tuple[int, list[int]]]:
    """Return what one step may change: a product's attribute, together with its price.

    A feature that costs more pays only at a higher price, so neither would move alone.
    """
    moves = []
    for product, is_free in enumerate(problem.is_free):
        free = np.flatnonzero(is_free).tolist()
        price = [number for number in free if number == problem.price_number]
        features = [[number, *price] for number in free if number not in price]
        moves += [(product, attributes) for attributes in features or [price] if attributes]
    return moves


def _climbed(problem: LineProblem) -> Array:
    """Return the lines that random starts end at, if each step is the best for some buyers."""
    shape = (N_STARTS, *problem.is_free.shape)
    drawn = stream(0, "starting lines").integers(problem.n_choices, size=shape)
    lines = np.where(problem.is_free, drawn, problem.as_given)
    buyers = problem.market.buyers(count=BUYERS_FOR_CLIMBING)[None].astype(np.float32)
    peaks = []
    for _ in range(MOST_SWEEPS):
        before = lines
        for move in _moves(problem):
            lines = _best_of_each(problem, variants(problem, lines, *move), buyers)
        has_moved = (lines != before).any(axis=(1, 2))
        peaks.append(lines[~has_moved])
        if not has_moved.any():
            break
        lines = problem.distinct(lines[has_moved])
    return problem.distinct(np.concatenate([*peaks, lines]))


def _best_of_each(problem: LineProblem, varied: Array, buyers: Array) -> Array:
    faults = problem.faults(np.concatenate(varied)).reshape(varied.shape[:2])
    has_fewest = faults == faults.min(axis=1, keepdims=True)
    totals = np.full(faults.shape, -np.inf)
    totals[has_fewest] = problem.totals(varied[has_fewest], buyers)[0]
    return np.asarray(varied[np.arange(len(varied)), totals.argmax(axis=1)])


def _polished(problem: LineProblem, peaks: Array) -> RankedLines:
    """Try the neighbours of the best lines on all the buyers, until the best stay the same."""
    tried = ranked(problem, peaks)
    known = {line.tobytes() for line in peaks}
    polished: set[bytes] = set()
    for _ in range(MOST_POLISHES):
        waiting = [line for line in tried.lines[:N_POLISHED] if line.tobytes() not in polished]
        if not waiting:
            break
        polished.add(waiting[0].tobytes())
        around = [variants(problem, waiting[0][None], *move)[0] for move in _moves(problem)]
        new = [
            line for line in problem.distinct(np.concatenate(around)) if line.tobytes() not in known
        ]
        known.update(line.tobytes() for line in new)
        if new:
            both = zip(tried, ranked(problem, np.array(new)), strict=True)
            tried = _best_first(RankedLines(*map(np.concatenate, both)))
    return tried
