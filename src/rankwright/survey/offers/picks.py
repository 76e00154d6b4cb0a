"""This module finds each person's top few among some items.

They are counted where the rankings settle them, and otherwise taken from the completions.

A *completion* fills out a *case*, which is a ranking or a person, to an order of all the items. A
person's `copies` are the people who gave those same answers.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rankwright.arrays import Array, turns_of
from rankwright.survey.offers.completions import Cases, Completed, Completions, Everybody


@dataclass(frozen=True)
class Picks(Cases):
    """This holds each case's top few. `items` has their numbers, by draw, case and pick."""

    items: Array

    @property
    def open_share(self) -> float:
        """The share of the people whose picks the rankings do not settle."""
        is_open = (self.items != self.items[0]).any(axis=(0, 2))
        weights = self.weights * self.copies[self.person]
        of_open_people = np.bincount(self.person, is_open)[self.person] > 0
        return float(weights[of_open_people].sum() / weights.sum())

    def reached(self, menu: Sequence[int]) -> Array:
        """Return a mask, by draw and case, of whether the menu has one of the picks."""
        return np.asarray(np.isin(self.items, menu).any(axis=2))


def picks_of(
    completed: Completed, among: Sequence[int], top: int, opt_out: int | None = None
) -> Picks:
    """Return each case's `top` best items among those with the numbers `among`."""
    ranks = completed.ranks[..., list(among)]
    positions = np.sort(np.argpartition(ranks, top - 1, axis=2)[..., :top], axis=2)
    items = np.sort(np.array(among, dtype=np.int16)[positions], axis=2)
    if opt_out is not None:  # nobody takes an item that they put below it
        is_below = np.take_along_axis(completed.ranks, items, 2) > completed.ranks[..., [opt_out]]
        items = np.sort(np.where(is_below, opt_out, items), axis=2)
    picks = Picks(completed.person, completed.weights, completed.copies, completed.repeats, items)
    if isinstance(completed, Completions) and completed.everybody is not None:
        return _with_everybody(picks, completed.everybody, among, len(completed.items))
    return picks


def _with_everybody(
    sample: Picks, everybody: Everybody, among: Sequence[int], n_items: int
) -> Picks:
    """Count everybody whose picks are settled, and reweight the sample to stand for the rest."""
    n_draws, _, top = sample.items.shape
    is_settled, items = _settled(everybody, among, top, n_items)
    alike = pd.DataFrame(items).assign(weight=everybody.weights[is_settled])
    alike = alike.assign(copies=everybody.copies[is_settled])
    alike = alike.groupby([*range(top), "weight"], as_index=False).sum()
    is_open = ~is_settled[everybody.row_of_case]
    weights = sample.weights[is_open]
    if is_open.any():
        open_weight = (everybody.weights * everybody.copies)[~is_settled].sum()
        weights = weights * open_weight / weights.sum()
    counted = alike[list(range(top))].to_numpy(np.int16)
    if not is_open.any():
        n_draws = 1
    every_draw = np.broadcast_to(counted, (n_draws, *counted.shape))
    return Picks(
        person=np.arange(len(alike) + len(weights)),
        weights=np.append(alike["weight"], weights),
        copies=np.append(alike["copies"], np.ones(len(weights))),
        repeats=1,
        items=np.concatenate([every_draw, sample.items[:n_draws, is_open]], axis=1),
    )


def _settled(
    everybody: Everybody, among: Sequence[int], top: int, n_items: int
) -> tuple[Array, Array]:
    """Return a mask of the rankings that settle their `top` items, and those items for each."""
    n_rows = len(everybody.weights)
    is_among = np.isin(np.arange(n_items), among)[everybody.listed]
    owners = np.repeat(np.arange(n_rows), np.diff(everybody.offsets))[is_among]
    listed, places = everybody.listed[is_among], everybody.places[is_among]
    turns = turns_of(owners, queue=np.arange(len(owners)))
    n_listed = np.bincount(owners, minlength=n_rows)
    is_settled = n_listed >= (top if everybody.rest_is_below else len(among))
    first_below = np.flatnonzero(turns == top)
    is_tied_with_top = places[first_below] == places[first_below - 1]
    is_settled[owners[first_below[is_tied_with_top]]] = False
    items = listed[(turns < top) & is_settled[owners]].reshape(-1, top)
    return is_settled, np.sort(items, axis=1)
