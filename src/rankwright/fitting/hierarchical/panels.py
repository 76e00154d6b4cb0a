"""People side by side, each with only the coefficients that their answers bear on."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from rankwright.arrays import Array, turns_of
from rankwright.fitting.likelihood import Likelihood
from rankwright.fitting.stages import single_worths
from rankwright.fitting.tasks import Tasks
from rankwright.rankings.data import Rankings
from rankwright.rankings.people import Respondents, Units

FEWEST_POINTS = 48
CELLS_IN_PANEL = 600_000


def points_needed(n_seen: int) -> int:
    """At how many points a person's likelihood is tried: both ways along each axis, at least."""
    return max(FEWEST_POINTS, 2 * n_seen)


@dataclass(frozen=True)
class Panel:
    """Some people who saw about as many items.

    Attributes:
        people: Their numbers, as `Respondents` gives them.
        seen: Person × slot numbers of coefficients. One past the last is padding.
        real: Where `seen` is not padding.
        is_score: Where it is an item's score.
        design: Person × entry × slot, centred within each ranking. None if an entry's utility is
            just its item's score.
        likelihood: Of their rankings, with each person's slot, or entry, as an item of its own.
    """

    people: Array
    seen: Array
    real: Array
    is_score: Array
    design: Array | None
    likelihood: Likelihood

    def gradients(self, points: Array) -> Array:
        """Of each person's log-likelihood, at person × slot × point coefficients."""
        worths = self._worths(points)
        slopes = sum(
            block.gradient(stages, worths, block.weights[:, None].astype(np.float32))
            for block, stages in self.likelihood.walk(worths)
        ) + np.zeros_like(worths[1:])
        by_person = slopes.reshape(len(points), -1, points.shape[2])
        return np.asarray(by_person if self.design is None else self.design.mT @ by_person)

    def log_likelihoods(self, points: Array) -> Array:
        """Person × point."""
        rankings = self.likelihood.rankings
        totals = np.zeros((len(points), points.shape[2]))
        for block, stages in self.likelihood.walk(self._worths(points)):
            values = block.weights[:, None] * stages.log_likelihoods()
            np.add.at(totals, rankings.respondents[block.rows], values)
        return totals

    def _worths(self, points: Array) -> Array:
        utilities = points.astype(np.float32, copy=False)
        if self.design is not None:
            utilities = self.design @ utilities
        return single_worths(utilities.reshape(-1, points.shape[2]))


def panels_of(tasks: Tasks) -> Iterator[Panel]:
    """Everybody, in panels small enough for the cache."""
    rankings = tasks.rankings
    person = Respondents.of(rankings).of_ranking
    own = rankings.reweighted(repeats_of(rankings))
    n_entries = np.bincount(person, rankings.compared).astype(int)
    n_seen = coefficients_seen(tasks)
    by_person = np.argsort(person, kind="stable")
    starts = np.concatenate([[0], np.cumsum(np.bincount(person))])
    # A design is padded to the most entries too.
    extent = n_seen * n_entries if tasks.n_terms else n_seen
    waiting = np.argsort(-extent, kind="stable")
    while len(waiting):
        width = int(n_seen[waiting[0]])
        room = CELLS_IN_PANEL // points_needed(width)
        ahead = waiting[:room]
        fits = np.cumsum(np.maximum(n_entries[ahead], width)) <= room
        fits &= 2 * extent[ahead] > extent[waiting[0]]
        people, waiting = np.split(waiting, [max(1, int(fits.sum()))])
        rows = np.concatenate([by_person[starts[one] : starts[one + 1]] for one in people])
        member = np.repeat(np.arange(len(people)), np.diff(starts)[people])
        theirs = replace(own.take(rows).spelled_out(), respondents=member)
        columns = tasks.columns[rankings.entries_of(rows)] if tasks.n_terms else tasks.columns
        yield _panel(Tasks(theirs, columns, tasks.by_item), people)


def coefficients_seen(tasks: Tasks) -> Array:
    """For each person: the columns, and the different items that they compared."""
    rankings = tasks.rankings
    respondents = Respondents.of(rankings)
    n_people = len(respondents.weights)
    if rankings.unranked == "below" or not tasks.by_item:
        return np.full(n_people, tasks.size)
    cells = respondents.of_ranking[rankings.owners] * rankings.n_items + rankings.listed
    return np.bincount(np.unique(cells) // rankings.n_items, minlength=n_people) + tasks.n_terms


def repeats_of(rankings: Rankings) -> Array:
    """How often its person gave each ranking. A person's weight says nothing of their taste."""
    if rankings.weight_kind == "frequency":
        return Units.of(rankings).per_copy(rankings.weights)
    respondents = Respondents.of(rankings)
    return np.asarray(rankings.weights / respondents.weights[respondents.of_ranking])


def _panel(tasks: Tasks, people: Array) -> Panel:
    """The respondents of the tasks are positions among `people`."""
    rankings = tasks.rankings
    member = rankings.respondents[rankings.owners]
    items, slot = _item_slots(tasks, member, len(people))
    terms = np.broadcast_to(np.arange(tasks.n_scores, tasks.size), (len(people), tasks.n_terms))
    seen = np.concatenate([items, terms], axis=1)
    design = None
    if tasks.n_terms:
        rows = np.column_stack([slot[:, None] == np.arange(items.shape[1]), tasks.columns])
        parts = (1 / rankings.lengths[rankings.owners], np.arange(len(rows)), rankings.offsets)
        means = sparse.csr_array(parts) @ rows
        slot = turns_of(member, queue=np.arange(len(member)))
        design = np.zeros((len(people), slot.max() + 1, seen.shape[1]), dtype=np.float32)
        design[member, slot] = rows - means[rankings.owners]
    width = slot.max() + 1
    in_slots = replace(rankings, items=range(len(people) * width), listed=member * width + slot)
    return Panel(
        people, seen, seen < tasks.size, seen < tasks.n_scores, design, Likelihood(in_slots)
    )


def _item_slots(tasks: Tasks, member: Array, n_people: int) -> tuple[Array, Array]:
    """Person × slot items, and each entry's slot."""
    if not tasks.by_item:
        return np.empty((n_people, 0), dtype=int), np.zeros(len(member), dtype=int)
    n_items = tasks.n_scores
    cells, of_entry = np.unique(member * n_items + tasks.rankings.listed, return_inverse=True)
    owner, item = np.divmod(cells, n_items)
    slot = np.arange(len(cells)) - np.searchsorted(owner, owner)
    items = np.full((n_people, slot.max() + 1), tasks.size)
    items[owner, slot] = item
    return items, slot[of_entry]
