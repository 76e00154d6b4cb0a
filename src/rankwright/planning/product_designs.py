"""This module makes a design of products: it refuses an impossible one, and describes the result.

Every level counts as a part-worth of its own, a price's too. A design for a straight line would
show only the lowest and the highest price, and the analysis could not tell whether the line bends.
"""

from math import ceil
from typing import Any

import numpy as np
import pandas as pd
import scipy

from rankwright.arrays import Array
from rankwright.errors import RankwrightError, listing
from rankwright.planning.effects import read_effects
from rankwright.planning.efficiency import choice_information, d_error
from rankwright.planning.lists import prohibited_levels
from rankwright.planning.product_search import ProductSpace, random_tasks, search_products
from rankwright.planning.request import (
    DesignRequest,
    MadeDesign,
    counted,
    how_often,
    refuse_too_large,
)
from rankwright.readers.cells import text_of
from rankwright.readers.side_tables import table_in
from rankwright.survey.inputs.columns import MOST_LEVELS
from rankwright.survey.inputs.options_shown import MOST_TERMS

USUAL_SHOWN = 3
USUAL_TASKS = 12
POOL_SIZE = 10_000
# A random design's D-error is the median of at most so many, which have at most so many tasks.
RANDOM_DESIGNS = 25
RANDOM_TASKS = 3000


def design_products(
    attributes: dict[str, list[Any]],
    request: DesignRequest,
    rng: np.random.Generator,
    priors: Any,
    none: bool,
) -> MadeDesign:
    shown, tasks = request.shown or USUAL_SHOWN, request.tasks or USUAL_TASKS
    versions = request.versions
    refuse_too_large(versions, tasks, shown)
    _refuse_too_many_levels(attributes)
    space = space_of(attributes, request.prohibit, priors, none, request.encoding)
    pool = space.sample(POOL_SIZE, rng)
    _refuse_unlearnable(attributes, space, pool, shown)
    _refuse_too_few(_contrasts(space).shape[1], shown + none, tasks, versions)

    def at_random() -> Array:
        return random_tasks(pool, shown, versions * tasks, rng).reshape(versions, tasks, shown, -1)

    found = search_products(space, at_random(), rng)
    if np.isinf(error := design_error(space, found)):
        raise RankwrightError(
            "No design was found that tells all the part-worths apart. Add tasks or versions."
        )
    n_random = np.clip(RANDOM_TASKS // (versions * tasks), 1, RANDOM_DESIGNS)
    random_error = float(np.median([design_error(space, at_random()) for _ in range(n_random)]))
    notes = [*_on_balance(attributes, space, found), _on_error(error, random_error, priors)]
    figures = {"d_error": error, "random_d_error": random_error}
    return MadeDesign(
        (versions, tasks, shown + none), _options(attributes, space, found), notes, figures
    )


def space_of(
    attributes: dict[str, list[Any]], prohibit: Any, priors: Any, none: bool, encoding: str | None
) -> ProductSpace:
    starts = np.cumsum([0, *map(len, attributes.values())])
    levels = prohibited_levels(prohibit, attributes, encoding)
    worths = np.zeros(starts[-1] + 1) if priors is None else _worths(attributes, priors, encoding)
    return ProductSpace(
        starts, worths[: starts[-1] + none], np.where(levels < 0, -1, levels + starts[:-1])
    )


def _worths(attributes: dict[str, list[Any]], priors: Any, encoding: str | None) -> Array:
    """Return each level's prior, centred within its attribute, and last that of "none of these"."""
    effects = read_effects(priors, encoding, needs_sd=False)
    effects.refuse_unknown(attributes)
    worths = []
    for name, levels in attributes.items():
        table = table_in(pd.DataFrame({"level": list(map(text_of, levels)), "row": "x"}), None)
        terms, amounts = effects.loadings(table, table.columns[0], name)
        worths.append(effects.mean[terms] * amounts)
    average = sum(map(np.mean, worths))
    of_none = 0 if effects.opt_out < 0 else effects.mean[effects.opt_out] - average
    effects.refuse_extreme(np.array([sum(map(np.ptp, worths)), abs(of_none)]))
    return np.concatenate([*(own - own.mean() for own in worths), [of_none]])


def _contrasts(space: ProductSpace) -> Array:
    """Return each level's row of terms. They are orthonormal contrasts, as in the analysis."""
    blocks = [scipy.linalg.helmert(count).T for count in np.diff(space.starts)]
    return np.asarray(scipy.linalg.block_diag(*blocks, *[[[1]]] * space.has_none))


def design_error(space: ProductSpace, design: Array) -> float:
    """Return the D-error for each respondent, of a version × task × position × attribute design."""
    contrasts = _contrasts(space)
    columns = contrasts[design.reshape(-1, *design.shape[2:])].sum(axis=2)
    if space.has_none:
        columns = np.pad(columns, ((0, 0), (0, 1), (0, 0)))
        columns[:, -1] = contrasts[-1]
    return d_error(choice_information(columns, space.priors @ contrasts) / len(design))


def _refuse_too_many_levels(attributes: dict[str, list[Any]]) -> None:
    for name, levels in attributes.items():
        if len(levels) > MOST_LEVELS:
            raise RankwrightError(
                f"'{name}' has {len(levels):,} levels; the limit is {MOST_LEVELS}."
            )
    if (size := sum(len(levels) - 1 for levels in attributes.values())) >= MOST_TERMS:
        raise RankwrightError(f"{size} part-worths is past the limit of {MOST_TERMS - 1}.")


def _refuse_unlearnable(
    attributes: dict[str, list[Any]], space: ProductSpace, pool: Array, shown: int
) -> None:
    """Raise an error if the allowed products are too few, or cannot separate the part-worths."""
    names = [f"{name}={level}" for name, levels in attributes.items() for level in levels]
    if len(unseen := np.setdiff1d(np.arange(len(names)), pool)):
        raise RankwrightError(
            f"The prohibitions leave no product with {listing(names[level] for level in unseen)}. "
            "The nearest possible designs leave that out of the levels, or allow it somewhere."
        )
    if len(pool) < shown:
        raise RankwrightError(
            f"A task cannot show {shown} different products, since there are only {len(pool)}. "
            f"The nearest possible design shows {len(pool)}."
        )
    if not len(space.prohibited):
        return
    contrasts = _contrasts(space)[: len(names), : len(names) - len(attributes)]
    spread = np.atleast_2d(np.cov(contrasts[pool].sum(axis=1), rowvar=False))
    involved = np.abs(contrasts @ scipy.linalg.null_space(spread, 1e-9)).sum(axis=1) > 1e-6
    if involved.any():
        tied = np.array(list(attributes))[np.logical_or.reduceat(involved, space.starts[:-1])]
        raise RankwrightError(
            f"The prohibitions tie the levels of {listing(tied)} together, so no answers could "
            "tell their effects apart. The nearest possible designs allow more of their "
            "combinations, or join them into one attribute."
        )


def _refuse_too_few(n_terms: int, n_options: int, tasks: int, versions: int) -> None:
    needed = ceil(n_terms / (n_options - 1))
    if tasks * versions < needed:
        raise RankwrightError(
            f"{n_terms} part-worths need at least {needed} different tasks of {n_options} options, "
            f"and this design has {tasks * versions}. The nearest possible designs have "
            f"{ceil(needed / versions)} tasks, or {ceil(needed / tasks)} versions."
        )


def _options(attributes: dict[str, list[Any]], space: ProductSpace, found: Array) -> pd.DataFrame:
    """Return a row for each option. That of "none of these" is empty."""
    numbers = found - space.starts[:-1]
    numbers = np.pad(numbers, ((0, 0), (0, 0), (0, space.has_none), (0, 0)), constant_values=-1)
    columns = {
        name: pd.Series(levels).reindex(own.ravel()).to_numpy()
        for (name, levels), own in zip(attributes.items(), np.moveaxis(numbers, 3, 0), strict=True)
    }
    return pd.DataFrame(columns)


def _on_balance(attributes: dict[str, list[Any]], space: ProductSpace, found: Array) -> list[str]:
    versions, tasks, shown, _ = found.shape
    counts = np.split(np.bincount(found.ravel()), space.starts[1:-1])
    ranges = [f"'{name}' {how_often(own)}" for name, own in zip(attributes, counts, strict=True)]
    return [
        f"The design has {counted(versions, 'version')} of {counted(tasks, 'task')}, which each "
        f"show {shown} products" + ' and "none of these"' * space.has_none + ".",
        f"In all, it shows each level of {', of '.join(ranges)}.",
    ]


def _on_error(error: float, random_error: float, priors: Any) -> str:
    basis = "if all part-worths are 0" if priors is None else "at the priors"
    against = (
        f"a random design's is {random_error:.3g}, so this is {1 - error / random_error:.0%} lower"
    )
    if np.isinf(random_error):
        against = "most random designs of this size cannot tell the part-worths apart"
    return f"Its D-error for one respondent is {error:.3g} {basis}; {against}."
