"""This module records which features a survey never showed together.

A brand may have been shown only at high prices, or a tariff may never have a fixed rate. Nothing is
known of a product that breaks such a rule, and it may not exist at all.
"""

from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import listing
from rankwright.fitting.attribute import MOST_VALUES, Attribute
from rankwright.fitting.coding import Coding

# Two quantities are paired only if each pair of their values could be expected in this many rows.
ROWS_FOR_A_PAIR = 20


@dataclass(frozen=True)
class Pairing:
    """This says what the products with one level had of another attribute.

    Attributes:
        given: The attribute that has that level.
        level: The level's number among the attribute's levels or values.
        name: The other attribute.
        shown: The numbers of its levels, or else its least and its greatest value. It is empty if
            the attribute never applied to these products.
        may_lack: Whether it did not apply to some of them.
        skipped: The values of a quantity, between its least and greatest, that they never had.
    """

    given: str
    level: int
    name: str
    shown: list[float]
    may_lack: bool
    skipped: list[float] = field(default_factory=list)

    def applies_to(self, products: pd.DataFrame, coding: Coding) -> "pd.Series[bool]":
        return products[self.given].isin([coding.attribute(self.given).shown[self.level]])

    def is_broken_by(self, products: pd.DataFrame, coding: Coding) -> "pd.Series[bool]":
        attribute, values = coding.attribute(self.name), products[self.name]
        if attribute.levels:
            was_shown = values.isin([attribute.levels[int(number)] for number in self.shown])
        else:
            was_shown = values.between(*self.shown or (1, 0))
        return self.applies_to(products, coding) & ~(was_shown | (values.isna() & self.may_lack))

    def in_words(self, coding: Coding) -> str:
        given, other = coding.attribute(self.given), coding.attribute(self.name)
        level = (
            f"'{given.levels[self.level]}'" if given.levels else f"{given.values[self.level]:.10g}"
        )
        shown = " to ".join(dict.fromkeys(f"{value:.10g}" for value in self.shown))
        if other.levels:
            shown = listing(other.levels[int(number)] for number in self.shown)
        rule = f"was only ever {shown}" if self.shown else "did not apply"
        return f"where '{self.given}' was {level}, '{self.name}' {rule}"


def were_shown(products: pd.DataFrame, coding: Coding, pairings: list[Pairing]) -> Array:
    """Return a mask of the products that break none of the pairings."""
    is_broken = np.zeros(len(products), bool)
    for pairing in pairings:
        is_broken |= pairing.is_broken_by(products, coding).to_numpy()
    return ~is_broken


def find_pairings(varying: pd.DataFrame, coding: Coding) -> list[Pairing]:
    """Return a pairing wherever a level was shown with less than all of another attribute."""
    pairings = []
    for given, other in permutations(coding.attributes, 2):
        if not (given.levels or given.is_flag or _are_designed(given, other, varying)):
            continue
        everything = _shown(other, varying[other.name])
        listed = other.values if varying[other.name].nunique() <= MOST_VALUES else []
        for level, values in varying.groupby(given.name, observed=True)[other.name]:
            shown, may_lack = _shown(other, values), bool(values.isna().any())
            missing = np.setdiff1d(listed, values.unique()).tolist() if listed and shown else []
            skipped = [value for value in missing if shown[0] < value < shown[-1]]
            if shown != everything or may_lack != other.is_optional or skipped:
                number = given.shown.index(level)
                pairings.append(Pairing(given.name, number, other.name, shown, may_lack, skipped))
    return pairings


def _are_designed(given: Attribute, other: Attribute, varying: pd.DataFrame) -> bool:
    """Return whether two quantities have so few values that a missing pair is no accident.

    A large size may have been shown only at high prices, for example.
    """
    if other.levels or other.is_flag:  # each of its levels has a pairing of its own
        return False
    counts = varying[[given.name, other.name]].nunique().to_numpy()
    return bool(counts.max() <= MOST_VALUES and len(varying) >= ROWS_FOR_A_PAIR * counts.prod())


def _shown(attribute: Attribute, values: "pd.Series[Any]") -> list[float]:
    known = values.dropna().unique()
    if attribute.levels:
        return sorted(attribute.levels.index(level) for level in known)
    return [float(known.min()), float(known.max())] if len(known) else []
