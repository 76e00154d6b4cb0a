"""This module adds what describes each option of a task: varying columns and screen position.

A *coding* says how the options' attributes, such as brand and price, become coefficients.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
import scipy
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
from rankwright.survey.inputs.not_applicable import without_placeholder_zeros

MOST_TERMS = 100
MOST_TO_CHECK = 20_000
FEWEST_FOR_POSITIONS = 20
# If one position wins this often, the file simply lists the winner there.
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
        item_column = responses.account.reading.get("roles", {}).get("item")
        survey = replace(
            survey, item_column=item_column if isinstance(item_column, str) else "item"
        )
    elif survey.price:
        notes.append(
            f"There is no willingness to pay: it needs 2 to {MOST_LEVELS} items, and a price "
            "that varies for each."
        )
    return _with_positions(survey, responses.positions)


def _with_attributes(survey: Survey, varying: pd.DataFrame, notes: list[str]) -> Survey:
    """Add the products' attributes.

    One with too many levels is refused, because leaving it out would bias the others.
    """
    for name, column in varying.items():
        if not is_quantity(column) and column.nunique() > MOST_LEVELS:
            raise RankwrightError(
                f"The attribute '{name}' has {column.nunique():,} levels, and the limit is "
                f"{MOST_LEVELS}. If it describes no product, name it with --unused."
            )
    described = varying.loc[:, varying.nunique() > 1]
    if (size := Coding.of(described, survey.opt_out is not None).size) > MOST_TERMS:
        raise RankwrightError(f"{size} part-worths is past the limit of {MOST_TERMS}.")
    described = without_placeholder_zeros(described, notes)
    coding = Coding.of(described, survey.opt_out is not None)
    survey = replace(survey, varying=described, coding=coding)
    is_identifiable = (
        _identifiable(_design_sample(survey).tasks)
        if coding.attributes
        else np.zeros(0, dtype=bool)
    )
    kept = [name for name in coding.names if is_identifiable[coding.terms_of(name)].any()]
    if not kept:
        raise RankwrightError("No attribute differs between the products of a task.")
    if dropped := [str(name) for name in varying if name not in kept]:
        notes.append(
            f"Left out {listing(dropped)}: it does not vary, or varies only together with earlier "
            "attributes. Their part-worths then include its effect."
        )
    price = survey.price if survey.price in kept else None
    survey = replace(survey, varying=described[kept], coding=coding.only(kept), price=price)
    if all(is_identifiable[coding.terms_of(name)].all() for name in kept):
        return survey
    confounded = _confounded(_design_sample(survey))
    notes.append(f"The design cannot tell some levels of {listing(confounded)} from other ones.")
    return replace(survey, confounded=confounded)


def _confounded(survey: Survey) -> list[str]:
    """Return the attributes that take part in some combination of terms that never varies."""
    gram = survey.tasks.regression.information(np.zeros(survey.coding.size))
    is_involved = np.abs(scipy.linalg.null_space(gram, rcond=1e-8)).max(axis=1, initial=0) > 1e-6
    return [name for name in survey.coding.names if is_involved[survey.coding.terms_of(name)].any()]


def _with_varying(survey: Survey, varying: pd.DataFrame) -> Survey:
    """Add the items' varying columns. One that the item itself determines is not coded."""
    coding = Coding.of(varying)
    survey = replace(survey, varying=varying, coding=coding)
    if varying.empty or coding.size > MOST_TERMS:
        return survey
    is_identifiable = _identifiable(_design_sample(survey).tasks)
    kept = [name for name in coding.names if is_identifiable[coding.terms_of(name)].any()]
    price = survey.price if survey.price in kept else None
    return replace(survey, coding=coding.only(kept), price=price)


def _with_positions(survey: Survey, positions: Array) -> Survey:
    """Record the screen positions, and make them a varying column if they clearly matter.

    A likelihood-ratio test decides that.
    """
    rankings = survey.rankings
    if not len(positions) or positions.max() < 1 or rankings.weights.sum() < FEWEST_FOR_POSITIONS:
        return survey
    winners = rankings.offsets[:-1][rankings.informative]
    wins = np.bincount(positions[winners] + 1, rankings.weights[rankings.informative])[1:]
    if wins.max(initial=0) >= _LISTS_THE_WINNER * wins.sum():
        return survey
    survey = replace(survey, positions=positions)
    sample = _design_sample(survey)
    with_positions = holding_positions(sample)
    if is_confounded(with_positions):
        return survey
    gain = _log_likelihood(with_positions.tasks) - _log_likelihood(sample.tasks)
    degrees = with_positions.coding.size - sample.coding.size
    return holding_positions(survey) if passes(chdtrc(degrees, 2 * max(gain, 0))) else survey


def holding_positions(survey: Survey) -> Survey:
    """Return the survey with the positions as a varying column, with the last place first."""
    if survey.holds_positions:
        return survey
    places = [str(place + 1) for place in range(survey.positions.max() + 1)]
    column = pd.Categorical.from_codes(survey.positions, pd.Index(places), ordered=True)
    table = pd.DataFrame({POSITION: column.reorder_categories(places[::-1])})
    table[POSITION] = table[POSITION].cat.remove_unused_categories()
    attributes = [*survey.coding.attributes, *Coding.of(table).attributes]
    return replace(
        survey,
        varying=pd.concat([survey.varying.reset_index(drop=True), table], axis=1),
        coding=replace(survey.coding, attributes=attributes),
    )


def is_confounded(with_positions: Survey) -> bool:
    """Return whether the options determine their positions, as when one fixed order is used."""
    sample = _design_sample(with_positions)
    if sample.tasks.n_scores:
        # If one order of the items explains every screen, the scores can absorb the positions.
        rankings = sample.rankings
        on_screen = sample.positions >= 0
        owners, listed = rankings.owners[on_screen], rankings.listed[on_screen]
        as_shown = Rankings.from_entries(
            owners, listed, sample.positions[on_screen], rankings.items, len(rankings)
        )
        if components(pair_counts(as_shown), strong=True).max() + 1 == rankings.n_items:
            return True
    return not _identifiable(sample.tasks)[sample.coding.terms_of(POSITION)].all()


def _design_sample(survey: Survey) -> Survey:
    """Return evenly spaced rankings, enough to check the design on."""
    count = len(survey.rankings)
    if count <= MOST_TO_CHECK:
        return survey
    return survey.take(np.linspace(0, count - 1, MOST_TO_CHECK).astype(int))


def _identifiable(tasks: Tasks) -> Array:
    """Return a mask of the columns that neither the items nor earlier columns determine."""
    gram = tasks.regression.information(np.zeros(tasks.size))
    return independent_columns(gram)[tasks.n_scores :]


def _log_likelihood(tasks: Tasks) -> float:
    start = np.zeros(tasks.size)
    return tasks(maximise(tasks, start, tasks.rough_information(), WEAK_PENALTY, 1e-2)).value
