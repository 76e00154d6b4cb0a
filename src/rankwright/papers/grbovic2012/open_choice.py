"""The slides leave some choices open. `choices.py` lists them, and `sensitivity.py` runs them.

Every reading is cross-validated on the main run's folds, for one task at one missing rate. The
reading that the verdicts use is not run again, since it is the main run.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rankwright.experiments.methods import Task
from rankwright.papers.open_choice import OpenChoice


@dataclass(frozen=True)
class Variant:
    """Says how one reading differs from the main run.

    Attributes:
        options: Further arguments for the methods' constructors.
        data: The reading to ask of the data set's loader. None keeps the main run's data.
        offered: Settings that replace the config's, for those methods that take them.
    """

    options: Mapping[str, object] = field(default_factory=dict)
    data: str | None = None
    offered: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class RankerChoice(OpenChoice):
    """Describes a choice that the slides leave open, and how to run its other readings.

    Attributes:
        others: The readings that the verdicts do not use, by name.
        methods: The methods that the choice affects.
        task: The task on which those methods are scored.
        missing: The rate of missing labels at which the choice matters most.
        datasets: The data sets over which the loss is averaged.
        singled_out: The data sets whose loss is also shown separately.
        as_tau: Whether to show Kendall's τ = 1 − 2 × loss, which suits readings that change what is
            predicted.
    """

    others: Mapping[str, Variant]
    methods: Sequence[str]
    task: Task
    missing: float
    datasets: Sequence[str]
    singled_out: Sequence[str] = ()
    as_tau: bool = False

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> RankerChoice:
        """Rebuild a choice from `dataclasses.asdict`, which is how a rule passes it to a job."""
        others = {reading: Variant(**variant) for reading, variant in fields["others"].items()}
        return cls(**{**fields, "others": others})

    def within(self, methods: Sequence[str], datasets: Sequence[str]) -> RankerChoice:
        """Return the choice, restricted to the given methods and data sets."""
        return replace(
            self,
            methods=[name for name in self.methods if name in methods],
            datasets=[name for name in self.datasets if name in datasets],
        )
