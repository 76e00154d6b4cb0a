"""The paper leaves some choices open. `choices.py` lists them, and `alternatives.py` runs them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rankwright.experiments.methods import Entry, Method
from rankwright.papers.open_choice import OpenChoice


@dataclass(frozen=True)
class OrderingChoice(OpenChoice, Entry):
    """Describes a choice that the paper leaves open, and how to run its other readings.

    Attributes:
        target: The function of `alternatives.py` that runs the readings, as `module:name`.
        methods: For each registered method that the choice affects, its variant under each other
            reading. A method has no variants if the readings differ only in the data.
        source: The config key that locates the data that it needs, or None for the example sets.
        always: Whether every target runs it. Otherwise only the target `full` does.
    """

    methods: Mapping[str, Mapping[str, Method]]
    source: str | None = None
    always: bool = False

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> OrderingChoice:
        """Rebuild a choice from `dataclasses.asdict`, which is how a rule passes it to a job."""
        methods = {
            name: {reading: Method(**variant) for reading, variant in variants.items()}
            for name, variants in fields["methods"].items()
        }
        return cls(**{**fields, "methods": methods})
