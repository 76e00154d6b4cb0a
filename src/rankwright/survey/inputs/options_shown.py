"""What describes the options of a task: their varying columns, and their places on the screen."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from rankwright.arrays import Array
from rankwright.errors import RankwrightError, listing
from rankwright.fitting.coding import POSITION, Coding
from rankwright.fitting.design import independent_columns, is_quantity
from rankwright.fitting.estimation import WEAK_PENALTY
from rankwright.fitting.optimiser import maximise
from rankwright.fitting.tasks import Tasks
from rankwright.rankings.data import Rankings
from rankwright.rankings.pairs import components, pair_counts
from rankwright.rankings.people import head_counts
from rankwright.readers.account import Responses
from rankwright.survey.data import Survey
from rankwright.survey.gate import passes
from rankwright.survey.inputs.columns import MOST_LEVELS, usable

MOST_TERMS = 100
MOST_TO_PROBE = 20_000
FEWEST_FOR_POSITIONS = 20
# A first side that wins more often than this is the file's way to list the winner.
_LISTS_THE_WINNER = 0.98


def with_attributes(survey: Survey, responses: Responses, notes: list[str]) -> Survey:
    """Add the attributes and the screen positions to a survey of products."""
    return _with_positions(_with_attributes(survey, responses.varying, notes), responses.positions)


def with_varying_columns(survey: Survey, responses: Responses, notes: list[str]) -> Survey:
    """Add the varying columns and the screen positions to a survey of items."""
    rankings = survey.rankings
    if not responses.varying.empty:
        by_entry = np.repeat(head_counts(rankings), rankings.compared)
        survey = _with_varying(survey, usable(responses.varying, "varying column", notes, by_entry))
    is_on_sale = survey.price is not None or responses.account.kind == "choices"
    is_small = rankings.n_items <= MOST_LEVELS and survey.coding.size <= MOST_TERMS
    has_two = rankings.n_items - (survey.opt_out is not None) > 1
    if is_on_sale and is_small and has_two and survey.coding.size:
        named = responses.account.reading.get("roles", {}).get("item")
        survey = replace(survey, item_column=named if isinstance(named, str) else "item")
    elif survey.price:
        notes.append(
            f"There is no willingness to pay: it needs 2 to {MOST_LEVELS} items, and a price "
            "that varies for each."
        )
    return _with_positions(survey, responses.positions)


def _with_attributes(survey: Survey, varying: pd.DataFrame, notes: list[str]) -> Survey:
    """A survey of products. An attribute that cannot be fitted would bias the others."""
    for name, column in varying.items():
        if not is_quantity(column) and column.nunique() > MOST_LEVELS:
            raise RankwrightError(
                f"The attribute '{name}' has {column.nunique():,} levels, and the limit is "
                f"{MOST_LEVELS}. If it describes no product, name it with --unused."
            )
    described = varying.loc[:, varying.nunique() > 1]
    coding = Coding.of(described, survey.opt_out is not None)
    if coding.size > MOST_TERMS:
        raise RankwrightError(f"{coding.size} part-worths is past the limit of {MOST_TERMS}.")
    survey = replace(survey, varying=described, coding=coding)
    is_free = _are_free(_probed(survey).tasks) if coding.attributes else np.zeros(0, dtype=bool)
    kept = [name for name in coding.names if is_free[coding.terms_of(name)].any()]
    if not kept:
        raise RankwrightError("No attribute differs between the products of a task.")
    if gone := [str(name) for name in varying if name not in kept]:
        notes.append(
            f"Left out {listing(gone)}: it does not vary, or only together with attributes before "
            "it, whose part-worths then include its own."
        )
    if tangled := [name for name in kept if not is_free[coding.terms_of(name)].all()]:
        notes.append(f"The design cannot tell some levels of {listing(tangled)} from other ones.")
    price = survey.price if survey.price in kept else None
    return replace(survey, varying=described[kept], coding=coding.only(kept), price=price)


def _with_varying(survey: Survey, varying: pd.DataFrame) -> Survey:
    """A survey of items. Its coding lacks the columns that only restate the item."""
    coding = Coding.of(varying)
    survey = replace(survey, varying=varying, coding=coding)
    if varying.empty or coding.size > MOST_TERMS:
        return survey
    is_free = _are_free(_probed(survey).tasks)
    kept = [name for name in coding.names if is_free[coding.terms_of(name)].any()]
    price = survey.price if survey.price in kept else None
    return replace(survey, coding=coding.only(kept), price=price)


def _with_positions(survey: Survey, positions: Array) -> Survey:
    """They become a varying column if they clearly matter. Otherwise they are only kept."""
    rankings = survey.rankings
    if not len(positions) or positions.max() < 1 or rankings.weights.sum() < FEWEST_FOR_POSITIONS:
        return survey
    winners = rankings.offsets[:-1][rankings.informative]
    wins = np.bincount(positions[winners] + 1, rankings.weights[rankings.informative])[1:]
    if wins.max(initial=0) >= _LISTS_THE_WINNER * wins.sum():
        return survey
    survey = replace(survey, positions=positions)
    probed = _probed(survey)
    placed = holding_positions(probed)
    if is_confounded(placed):
        return survey
    gain = _log_likelihood(placed.tasks) - _log_likelihood(probed.tasks)
    degrees = placed.coding.size - probed.coding.size
    return holding_positions(survey) if passes(chdtrc(degrees, 2 * max(gain, 0))) else survey


def holding_positions(survey: Survey) -> Survey:
    """With the positions as a varying column, whose first level is the last place."""
    if survey.holds_positions:
        return survey
    places = [str(place + 1) for place in range(survey.positions.max() + 1)]
    column = pd.Categorical.from_codes(survey.positions, pd.Index(places), ordered=True)
    placed = pd.DataFrame({POSITION: column.reorder_categories(places[::-1])})
    placed[POSITION] = placed[POSITION].cat.remove_unused_categories()
    attributes = [*survey.coding.attributes, *Coding.of(placed).attributes]
    return replace(
        survey,
        varying=pd.concat([survey.varying.reset_index(drop=True), placed], axis=1),
        coding=replace(survey.coding, attributes=attributes),
    )


def is_confounded(placed: Survey) -> bool:
    """Whether what was shown decides where it stood, as in a list of pairs in one fixed order."""
    probed = _probed(placed)
    if probed.tasks.n_scores:  # the items' scores could stand in for their places
        rankings = probed.rankings
        on_screen = probed.positions >= 0
        owners, listed = rankings.owners[on_screen], rankings.listed[on_screen]
        as_shown = Rankings.from_entries(
            owners, listed, probed.positions[on_screen], rankings.items, len(rankings)
        )
        if components(pair_counts(as_shown), strong=True).max() + 1 == rankings.n_items:
            return True
    return not _are_free(probed.tasks)[probed.coding.terms_of(POSITION)].all()


def _probed(survey: Survey) -> Survey:
    """Evenly spaced rankings, enough to judge the design by."""
    count = len(survey.rankings)
    if count <= MOST_TO_PROBE:
        return survey
    return survey.take(np.linspace(0, count - 1, MOST_TO_PROBE).astype(int))


def _are_free(tasks: Tasks) -> Array:
    """A mask of the columns that neither the items nor earlier columns determine."""
    gram = tasks.regression.information(np.zeros(tasks.size))
    return independent_columns(gram)[tasks.n_scores :]


def _log_likelihood(tasks: Tasks) -> float:
    start = np.zeros(tasks.size)
    return tasks(maximise(tasks, start, tasks.rough_information(), WEAK_PENALTY, 1e-2)).value
