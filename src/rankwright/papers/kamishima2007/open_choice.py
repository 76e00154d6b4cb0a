"""A choice that the paper leaves open. `choices` lists them, and `alternatives` runs them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rankwright.experiments.methods import Entry, Method


@dataclass(frozen=True)
class Choice(Entry):
    """An open choice, whose `target` is a function from `Materials` to its `Figure`s.

    Attributes:
        title: The question that the paper does not answer.
        used: The reading that the verdicts use.
        reason: Why they do.
        methods: For each registered method that it bears on, its variants by reading. It has none
            if the readings differ in the data.
        source: The config key that locates the data it needs; None for the example sets.
        always: Every target runs it, and not `full` alone.
    """

    title: str
    used: str
    reason: str
    methods: Mapping[str, Mapping[str, Method]]
    source: str | None = None
    always: bool = False

    @classmethod
    def from_plain(cls, fields: Mapping[str, Any]) -> Choice:
        """Undo `dataclasses.asdict`, which is how a rule passes a choice to its job."""
        methods = {
            name: {reading: Method(**variant) for reading, variant in variants.items()}
            for name, variants in fields["methods"].items()
        }
        return cls(**{**fields, "methods": methods})
