"""This module groups people into panels, whose likelihoods are computed together.

A person's answers usually involve only some of the coefficients, such as the scores of the items
that they saw. A panel stores only those, and a *slot* is a position in that person's shorter list.
An *entry* is one item in one ranking.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from rankwright.arrays import Array, turns_of
from rankwright.fitting.likelihood import Likelihood
from rankwright.fitting.one_sign import OneSign
from rankwright.fitting.stages import is_within_single, single_worths
from rankwright.fitting.tasks import Tasks
from rankwright.rankings.data import Rankings
from rankwright.rankings.people import Respondents, Units

FEWEST_POINTS = 48
CELLS_IN_PANEL = 250_000


def points_needed(n_seen: int) -> int:
    """Return the number of quadrature points for a person: at least two per coefficient."""
    return max(FEWEST_POINTS, 2 * n_seen)


@dataclass(frozen=True)
class Panel:
    """Holds the rankings of some people who saw about equally many items.

    Attributes:
        people: The people's numbers, as `Respondents` gives them.
        seen: The number of the coefficient in each slot, with one row per person and one column per
            slot. Padding has the number after the last coefficient.
        real: Whether each slot holds a coefficient, and not padding.
        is_score: Whether each slot holds an item's score.
        design: The design rows, centred within each ranking and indexed by person, entry and slot.
            It is None if an entry's utility is just its item's score.
        likelihood: The likelihood of all their rankings. Each slot of each person is a separate
            item in it, or each entry if there is a design.
        one_sign: What turns the points at which the likelihood is evaluated into coefficients.
        entries: For each entry of the likelihood's rankings, its number in the whole survey.
    """

    people: Array
    seen: Array
    real: Array
    is_score: Array
    design: Array | None
    likelihood: Likelihood
    one_sign: OneSign
    entries: Array

    def gradients(self, points: Array) -> Array:
        """Return the gradient of each person's log-likelihood at each of their points.

        Both `points` and the result are indexed by person, slot and point.
        """
        slopes = self.utility_gradients(points)
        if self.design is None:
            return slopes
        return self.one_sign.by_latent(self.design.mT @ slopes, points)

    def utility_gradients(self, points: Array) -> Array:
        """Return the gradients by each entry's utility, or by each slot if there is no design."""
        worths = self._worths(points)
        slopes = sum(
            block.gradient(stages, worths, block.weights[:, None].astype(np.float32))
            for block, stages in self.likelihood.walk(worths)
        ) + np.zeros_like(worths[1:])
        if self.one_sign.terms:
            # Its long tail reaches the clipped worths, where a slope would drive a person on.
            slopes *= is_within_single(worths)
        return np.asarray(slopes.reshape(len(points), -1, points.shape[2]))

    def log_likelihoods(self, points: Array, scale: float = 1.0) -> Array:
        """Return the log-likelihoods, with one row per person and one column per point.

        With a design, `scale` multiplies every utility.
        """
        rankings = self.likelihood.rankings
        totals = np.zeros((len(points), points.shape[2]))
        for block, stages in self.likelihood.walk(self._worths(points, scale)):
            values = block.weights[:, None] * stages.log_likelihoods()
            np.add.at(totals, rankings.respondents[block.rows], values)
        return totals

    def _worths(self, points: Array, scale: float = 1.0) -> Array:
        utilities = points.astype(np.float32, copy=False)
        if self.design is not None:
            utilities = self.design @ (np.float32(scale) * self.one_sign.coefficients(utilities))
        return single_worths(utilities.reshape(-1, points.shape[2]))


def panels_of(tasks: Tasks) -> Iterator[Panel]:
    """Split everybody into panels that are small enough for the processor's cache."""
    rankings = tasks.rankings
    person = Respondents.of(rankings).of_ranking
    repeated = rankings.reweighted(repeats_of(rankings))
    n_entries = np.bincount(person, rankings.compared).astype(int)
    n_seen = coefficients_seen(tasks)
    by_person = np.argsort(person, kind="stable")
    starts = np.concatenate([[0], np.cumsum(np.bincount(person))])
    # With a design, people are also padded to the same number of entries.
    padded_size = n_seen * n_entries if tasks.n_terms else n_seen
    waiting = np.argsort(-padded_size, kind="stable")
    while len(waiting):
        width = int(n_seen[waiting[0]])
        room = CELLS_IN_PANEL // points_needed(width)
        next_people = waiting[:room]
        fits = np.cumsum(np.maximum(n_entries[next_people], width)) <= room
        fits &= 2 * padded_size[next_people] > padded_size[waiting[0]]
        people, waiting = np.split(waiting, [max(1, int(fits.sum()))])
        rows = np.concatenate([by_person[starts[number] : starts[number + 1]] for number in people])
        member = np.repeat(np.arange(len(people)), np.diff(starts)[people])
        panel_rankings = replace(repeated.take(rows).spelled_out(), respondents=member)
        entries = rankings.entries_of(rows)
        columns = tasks.columns[entries] if tasks.n_terms else tasks.columns
        yield _panel(replace(tasks, rankings=panel_rankings, columns=columns), people, entries)


def coefficients_seen(tasks: Tasks) -> Array:
    """Return each person's number of slots: the terms plus the distinct items they compared."""
    rankings = tasks.rankings
    respondents = Respondents.of(rankings)
    n_people = len(respondents.weights)
    if rankings.unranked == "below" or not tasks.by_item:
        return np.full(n_people, tasks.size)
    cells = respondents.of_ranking[rankings.owners] * rankings.n_items + rankings.listed
    return np.bincount(np.unique(cells) // rankings.n_items, minlength=n_people) + tasks.n_terms


def repeats_of(rankings: Rankings) -> Array:
    """Return how often its respondent gave each ranking.

    The respondent's own weight is divided out, since it is no evidence about their taste.
    """
    if rankings.weight_kind == "frequency":
        return Units.of(rankings).per_copy(rankings.weights)
    respondents = Respondents.of(rankings)
    return np.asarray(rankings.weights / respondents.weights[respondents.of_ranking])


def _panel(tasks: Tasks, people: Array, entries: Array) -> Panel:
    """Build one panel. The respondent numbers in `tasks` must be positions in `people`."""
    rankings = tasks.rankings
    member = rankings.respondents[rankings.owners]
    items, slot = _item_slots(tasks, member, len(people))
    terms = np.broadcast_to(np.arange(tasks.n_scores, tasks.size), (len(people), tasks.n_terms))
    seen = np.concatenate([items, terms], axis=1)
    design = None
    if tasks.n_terms:
        rows = np.column_stack([slot[:, None] == np.arange(items.shape[1]), tasks.columns])
        csr_arrays = (1 / rankings.lengths[rankings.owners], np.arange(len(rows)), rankings.offsets)
        means = sparse.csr_array(csr_arrays) @ rows
        slot = turns_of(member, queue=np.arange(len(member)))
        design = np.zeros((len(people), slot.max() + 1, seen.shape[1]), dtype=np.float32)
        design[member, slot] = rows - means[rankings.owners]
    width = slot.max() + 1
    in_slots = replace(rankings, items=range(len(people) * width), listed=member * width + slot)
    return Panel(
        people=people,
        seen=seen,
        real=seen < tasks.size,
        is_score=seen < tasks.n_scores,
        design=design,
        likelihood=Likelihood(in_slots),
        one_sign=tasks.one_sign,
        entries=entries,
    )


def _item_slots(tasks: Tasks, member: Array, n_people: int) -> tuple[Array, Array]:
    """Return the item in each slot, with one row per person, and the slot of each entry."""
    if not tasks.by_item:
        return np.empty((n_people, 0), dtype=int), np.zeros(len(member), dtype=int)
    n_items = tasks.n_scores
    cells, of_entry = np.unique(member * n_items + tasks.rankings.listed, return_inverse=True)
    owner, item = np.divmod(cells, n_items)
    slot = np.arange(len(cells)) - np.searchsorted(owner, owner)
    items = np.full((n_people, slot.max() + 1), tasks.size)
    items[owner, slot] = item
    return items, slot[of_entry]
