"""This module joins a design with the expected effects, and simulates and analyses its surveys.

A simulated survey has only versions, tasks and the positions picked, and is read with the design
just as `analyze --design` reads a real one.
"""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import RankwrightError, listing
from rankwright.files import Location
from rankwright.options import InputOptions
from rankwright.planning.effects import (
    ITEM,
    ExpectedEffects,
    Loadings,
    pilot_effects,
    read_effects,
)
from rankwright.planning.respondents import draw_departures, draw_noise, ranks_given, worths_to
from rankwright.readers.picks import position_names
from rankwright.readers.side_tables import table_in
from rankwright.readers.tables.design import ITEM_COLUMN, keyed
from rankwright.readers.tables.table import Column, Table
from rankwright.readers.words import OPT_OUT
from rankwright.survey.answers import Answers
from rankwright.survey.inputs.loading import load_inputs

ANSWERS = ("rank", "best", "best-worst")
_KEYS = ["version", "task", "position"]


@dataclass(frozen=True)
class PlannedStudy:
    """This holds a study that has not been fielded.

    Attributes:
        design: The design as text, in order, with versions, tasks and positions counted from 1.
        loadings: What each option is made of, as version × task × position × attribute.
        answer: What a person gives in each task: one of `ANSWERS`.
    """

    design: pd.DataFrame
    loadings: Loadings
    effects: ExpectedEffects
    answer: str

    @property
    def shape(self) -> tuple[int, ...]:
        """The numbers of versions, tasks and positions."""
        return self.loadings.terms.shape[:3]

    @property
    def is_of_items(self) -> bool:
        return list(self.design.columns[3:]) == [ITEM]

    @property
    def picks(self) -> dict[str, int]:
        """The answers' columns, each with the place whose position it holds."""
        shown = self.shape[2]
        if self.answer == "best" or shown == 2:
            return {"best": 1}
        if self.answer == "best-worst":
            return {"best": 1, "worst": shown}
        return {f"place_{place}": place for place in range(1, shown + 1)}

    def simulate(self, n_people: int, rng: np.random.Generator, spread: float = 1) -> pd.DataFrame:
        """Return a row for each person and task. With a `spread` of 0, all have the mean taste."""
        n_versions, n_tasks, _ = self.shape
        departures = draw_departures(n_people, len(self.effects.mean), rng)
        tastes = self.effects.mean + spread * departures @ self.effects.root.T
        person, task = np.indices((n_people, n_tasks)).reshape(2, -1)
        version = np.resize(rng.permutation(n_versions), n_people)[person]
        utilities = worths_to(tastes, person, *(part[version, task] for part in self.loadings))
        ranks = ranks_given(utilities + draw_noise(utilities.shape, rng))
        picked = {name: (ranks == place).argmax(axis=1) for name, place in self.picks.items()}
        return 1 + pd.DataFrame({"respondent": person, "version": version, "task": task, **picked})

    def analyse(self, answers: pd.DataFrame, **options: Any) -> pd.DataFrame:
        """Return the `value` and `se` that `analyze` gives to each `term`.

        `pooled` is the value in a fit of one taste for everybody. `is_pooled` says whether the
        analysis is such a fit, as it is for items' scores.
        """
        roles = {"places": list(self.picks)} if "place_1" in self.picks else {}
        if self.is_of_items:  # which may themselves be called 1, 2 and 3
            positions = enumerate(position_names(self.shape[2]), 1)
            options["results"] = [f"{name}={number}" for number, name in positions]
        inputs = load_inputs(answers, InputOptions(design=self.design, roles=roles, **options))
        found = Answers(survey=inputs.survey, reading=inputs.account, seed=1)
        estimates = (found.fitted or found.partworths).estimates
        # In quotation marks, no name is taken for a number or a formula on its way through a file.
        table = estimates.terms.assign(term=estimates.terms["item"].map(json.dumps))
        table = table.assign(value=estimates.values, se=estimates.errors)
        if self.is_of_items:
            return table.assign(pooled=estimates.values, is_pooled=True)
        coding = inputs.survey.coding
        pooled = coding.partworths() @ inputs.survey.tasks.estimates.values
        return table.assign(
            pooled=table["item"].map(dict(zip(coding.terms()["item"], pooled, strict=True))),
            is_pooled=not found.partworths.market.buyers_differ,
        )


def plan_study(
    design: Location | pd.DataFrame,
    effects: Location | pd.DataFrame | None = None,
    pilot: Location | None = None,
    answer: str | None = None,
    encoding: str | None = None,
) -> PlannedStudy:
    """Read a design and its effects, and raise an error if they do not fit each other."""
    if (effects is None) == (pilot is None):
        raise RankwrightError("The power needs either the effects to be found, or a pilot.")
    table, shape = _in_order(table_in(design, encoding))
    columns = table.columns[3:]
    is_of_items = len(columns) == 1 and ITEM_COLUMN.match(columns[0].header)
    by_name = {ITEM if is_of_items else column.name: column for column in columns}
    expected = (
        pilot_effects(pilot, is_of_items)
        if pilot
        else read_effects(effects, encoding, needs_sd=True)
    )
    loadings = _loadings(table, by_name, expected, is_complete=is_of_items or bool(pilot))
    if not pilot:
        expected.refuse_unknown({name: list(own.values) for name, own in by_name.items()})
    expected.refuse_extreme(np.ptp((expected.mean[loadings.terms] * loadings.amounts).sum(axis=1)))

    keys = np.indices(shape).reshape(3, -1) + 1
    cells = dict(zip(_KEYS, keys, strict=True))
    cells |= {name: column.values[column.codes] for name, column in by_name.items()}
    may_rank = is_of_items and not any(map(OPT_OUT.match, columns[0].values))
    return PlannedStudy(
        pd.DataFrame(cells),
        Loadings(*(part.reshape(*shape, -1) for part in loadings)),
        expected,
        _answer(answer, may_rank),
    )


def _answer(asked: str | None, may_rank: bool) -> str:
    if asked not in (None, *ANSWERS):
        raise RankwrightError(f"The answer is one of {listing(ANSWERS)}, not '{asked}'.")
    if not may_rank and asked not in (None, "best"):
        raise RankwrightError(
            'Among products, or beside "none of these", people pick one. Leave out --answer.'
        )
    return asked or ("rank" if may_rank else "best")


def _in_order(design: Table) -> tuple[Table, tuple[int, ...]]:
    """Return the design sorted by version, task and position, and the numbers of those."""
    design, keys = keyed(design)
    if keys.nlevels < 3:
        raise design.error("it needs a row for each thing shown, as `rankwright design` writes.")
    numbers = keys.to_frame(index=False, name=_KEYS).astype({"task": int, "position": int})
    numbers = numbers.assign(version=pd.factorize(numbers["version"])[0]).sort_values(_KEYS)
    n_shown = numbers.groupby(["version", "task"])["position"].transform("size")
    n_tasks = numbers.groupby("version")["task"].transform("nunique")
    for counts, what in ((n_shown, "task shows"), (n_tasks, "version's tasks number")):
        if (is_odd := counts != (usual := counts.mode()[0])).any():
            row = is_odd.idxmax()
            raise design.error(f"this {what} {counts[row]}, but the others' {usual}.", row)
    shape = (numbers["version"].nunique(), int(n_tasks[0]), int(n_shown[0]))
    return design.take(numbers.index.to_numpy()), shape


def _loadings(
    table: Table, columns: dict[str, Column], effects: ExpectedEffects, is_complete: bool
) -> Loadings:
    """Return the effects behind each row. Unless `is_complete`, a level without one is worth 0."""
    parts = []
    for name, column in columns.items():
        if not effects.rows_of(name):
            raise RankwrightError(f"{effects.source} says nothing of the design's '{name}'.")
        part = effects.loadings(table, column, name)
        is_lacking: Array = column.filled() & (part.amounts == 0)
        is_quantity = not effects.terms["level"].iloc[effects.rows_of(name)].any()
        if is_complete and is_lacking.any() and not is_quantity:
            lacking = pd.unique(column.values[column.codes[is_lacking]])
            raise RankwrightError(f"{effects.source} has no {name} {listing(lacking)}.")
        parts.append(part)
    terms, amounts = (np.column_stack(by_attribute) for by_attribute in zip(*parts, strict=True))
    is_none = ~np.any([column.filled() for column in columns.values()], axis=0)
    if is_none.any():
        if effects.opt_out < 0:
            message = f"this option is empty, but {effects.source} has no attribute 'none'."
            raise table.error(message, is_none.argmax())
        terms[is_none, 0], amounts[is_none, 0] = effects.opt_out, 1
    return Loadings(terms, amounts)
