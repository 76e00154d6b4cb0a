"""This module predicts each option's chance in new tasks, for `predict` with tasks.

An *entry* is one option in one task.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array, slices, stream
from rankwright.errors import listing
from rankwright.files import Location
from rankwright.fitting.choice_chances import first_choice_chances
from rankwright.fitting.coding import OPT_OUT, POSITION, Coding
from rankwright.readers.cells import folded
from rankwright.readers.further_tasks import FurtherTasks, read_tasks
from rankwright.survey.answers import Answers
from rankwright.survey.data import Survey
from rankwright.survey.individuals.tastes import MOST_WORK, Tastes, affordable
from rankwright.survey.offers.completions import Completions, load_completions
from rankwright.survey.offers.picks import picks_of
from rankwright.survey.offers.proportions import proportion
from rankwright.survey.products.market import FILE_NAME as MARKET_FILE
from rankwright.survey.products.market import Market, load_market
from rankwright.survey.products.product_table import values_in
from rankwright.survey.products.simulator import Simulation, never_shown, outside_the_range

DRAWS_FOR_PERSON = 1000
DRAWS_FOR_CROWD = 4000
MOST_WARNINGS = 5
CELLS_AT_ONCE = 200_000


def task_chances(answers: Answers, source: Any, encoding: str | None = None) -> Simulation:
    """Return the table's rows, with the `probability` that each is its task's first choice."""
    survey = answers.modelled
    if answers.partworths:
        survey = replace(survey.as_products(), coding=answers.model.coding)
    tastes = answers.model.tastes if answers.partworths else answers.tastes
    further = read_tasks(source, answers.reading.reading, survey.opt_out, encoding)
    options = _options_of(survey.coding, further)
    design = survey.coding.design(options)
    if survey.tasks.n_scores:
        listed = _item_numbers(survey.item_names, survey.opt_out, further)
        design = np.column_stack([listed[:, None] == np.arange(survey.tasks.n_scores), design])
    person_numbers = pd.Index(survey.respondent_names).get_indexer(pd.Index(further.respondents))
    chances = np.empty(len(design))
    rng = stream(answers.seed, "further tasks")
    by_person = pd.Series(person_numbers).groupby(person_numbers).indices
    for person, draws in _draws_by_person(survey, tastes, set(person_numbers.tolist()), rng):
        rows = by_person[person]
        chances[rows] = _chances(design[rows], further.entries.ranking[rows], draws)
    market = answers.partworths.market if answers.partworths else None
    warnings = _on_guesses(options, further, survey.coding_without_position, market)
    return Simulation(_with_chances(further, chances), warnings)


def saved_task_chances(location: Location, source: Any, encoding: str | None = None) -> Simulation:
    """Return the same table from a folder of results, by the tastes of the whole population."""
    folder = Path(location).parent if Path(location).is_file() else Path(location)
    reading, market_file = folder / "reading.yaml", folder / MARKET_FILE
    if market_file.exists() and market_file.stat().st_size:
        market = load_market(folder)
        further = read_tasks(
            source, reading, OPT_OUT if market.coding.has_opt_out else None, encoding
        )
        options = _options_of(market.coding, further)
        chances = _chances(
            market.coding.design(options), further.entries.ranking, market.buyers().T
        )
        warnings = _on_guesses(options, further, market.coding, market)
        return Simulation(_with_chances(further, chances), warnings)

    completions = load_completions(folder)
    opt_out = None if completions.opt_out is None else completions.items[completions.opt_out]
    further = read_tasks(source, reading, opt_out, encoding)
    listed = _item_numbers(completions.items, opt_out, further)
    shares = cache(partial(_first_choice_shares, completions))
    chances = np.empty(len(listed))
    for task in pd.Series(listed).groupby(further.entries.ranking).indices.values():
        rows = np.asarray(task)[np.argsort(listed[task])]
        chances[rows] = shares(tuple(listed[rows]))
    warnings = []
    if further.entries.varying:
        names = listing(column.name for column in further.entries.varying)
        warnings.append(f"These chances hold {names} equal. To use it, predict in Python.")
    return Simulation(_with_chances(further, chances), warnings)


def _on_guesses(
    options: pd.DataFrame, further: FurtherTasks, coding: Coding, market: Market | None
) -> list[str]:
    """Return warnings on the options whose like the survey never showed."""
    rows = further.entries.table.numbers[further.entries.rows]
    named = options.set_axis([f"row {row}" for row in rows]).dropna(how="all")
    unseen = never_shown(named, market)[:MOST_WARNINGS] if market else []
    return [*outside_the_range(named, coding), *unseen]


def _with_chances(further: FurtherTasks, chances: Array) -> pd.DataFrame:
    return further.frame.assign(probability=chances[: len(further.frame)])


def _first_choice_shares(completions: Completions, items: tuple[int, ...]) -> list[float]:
    picks = picks_of(completions, items, 1)
    return [proportion(picks, picks.reached([item]))[0] for item in items]


def _options_of(coding: Coding, further: FurtherTasks) -> pd.DataFrame:
    """Return a row for each option and a column for each attribute. An opt-out's is blank."""
    entries = further.entries
    items = np.array(entries.items, dtype=object)[entries.item]
    is_offer = items != entries.opt_out
    offers = entries.table.take(entries.rows[is_offer])
    columns = {folded(column.name): column.take(is_offer) for column in entries.varying}
    values = {}
    for attribute in coding.without(POSITION).attributes:
        if folded(attribute.name) in columns:
            values[attribute.name] = values_in(offers, columns[folded(attribute.name)], attribute)
        else:  # among named items, the item is one more attribute
            listed = _item_numbers([*attribute.levels, OPT_OUT], OPT_OUT, further)
            values[attribute.name] = np.array(attribute.levels, dtype=object)[listed[is_offer]]
    return pd.DataFrame(values, np.flatnonzero(is_offer)).reindex(range(len(items)))


def _item_numbers(
    names: Sequence[str] | Array, opt_out: str | None, further: FurtherTasks
) -> Array:
    """Return the number of each option's item among the survey's."""
    entries = further.entries
    items = np.array(entries.items, dtype=object)[entries.item]
    items[items == entries.opt_out] = opt_out or entries.opt_out
    numbers = {folded(item): number for number, item in enumerate(names)}
    listed = np.array([numbers.get(folded(item), -1) for item in items])
    if (listed < 0).any():
        entry = listed.argmin()
        message = f"'{items[entry]}' is none of the survey's items: {listing(names)}."
        raise entries.table.error(message, entries.rows[entry])
    return listed


def _draws_by_person(
    survey: Survey, tastes: Tastes | None, wanted: set[int], rng: np.random.Generator
) -> Iterator[tuple[int, Array]]:
    """Yield each wanted person's number, and draws of their coefficients as columns.

    Person −1 is someone whom the survey does not know. Their draws come from all the respondents.
    """
    if tastes is None:
        yield from ((person, survey.tasks.consensus()[:, None]) for person in wanted)
        return
    if known := sorted(wanted - {-1}):
        their_answers = survey.of_people(np.array(known))
        for person, draws in tastes.posterior_draws(their_answers, DRAWS_FOR_PERSON, rng):
            yield known[person], draws
    if -1 in wanted:
        crowd = affordable(survey, MOST_WORK / 10, rng)
        weights = tastes.people(crowd).weights
        counts = rng.multinomial(DRAWS_FOR_CROWD, weights / weights.sum())
        drawn = tastes.posterior_draws(crowd, counts.max() + 1, rng)
        yield -1, np.column_stack([draws[:, : counts[person]] for person, draws in drawn])


def _chances(design: Array, tasks: Array, draws: Array) -> Array:
    """Return each option's chance, a few tasks at a time so that memory stays small."""
    in_order = np.argsort(tasks, kind="stable")
    _, starts = np.unique(tasks[in_order], return_index=True)
    bounds = np.append(starts, len(tasks))
    cells_per_task = len(tasks) * draws.shape[1] // len(starts)
    chances = np.empty(len(tasks))
    for some in slices(len(starts), cells_per_task, CELLS_AT_ONCE):
        rows = in_order[bounds[some.start] : bounds[some.stop]]
        chances[rows] = first_choice_chances(design[rows] @ draws, tasks[rows])
    return chances
