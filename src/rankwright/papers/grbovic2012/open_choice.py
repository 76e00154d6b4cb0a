"""A choice that the slides leave open. `choices` lists them, and `sensitivity` runs them.

Every reading is cross-validated on the main run's folds, for one task at one missing rate. The
reading that the verdicts use is the main run itself.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rankwright.experiments.methods import Task


@dataclass(frozen=True)
class Variant:
    """How a reading departs from the main run.

    Attributes:
        options: For the methods' constructors.
        data: The reading that a data set's loader is asked for, if not its first.
        offered: Settings in place of the config's, for those methods that take them.
    """

    options: Mapping[str, object] = field(default_factory=dict)
    data: str | None = None
    offered: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Choice:
    """An open choice.

    Attributes:
        title: The question that the slides do not answer.
        used: The reading that the verdicts use.
        reason: Why they do.
        others: The other readings, by name.
        methods: Those that the choice bears on, which share a `task`.
        missing: The rate at which it matters most.
        datasets: The sets over which the loss is averaged.
        singled_out: Sets whose own loss is shown too.
        as_tau: Show Kendall's τ = 1 − 2 × loss, for readings that change what is predicted.
    """

    title: str
    used: str
    reason: str
    others: Mapping[str, Variant]
    methods: Sequence[str]
    task: Task
    missing: float
    datasets: Sequence[str]
    singled_out: Sequence[str] = ()
    as_tau: bool = False

    @classmethod
    def from_plain(cls, fields: Mapping[str, Any]) -> Choice:
        """Undo `dataclasses.asdict`, which is how a rule passes a choice to its job."""
        others = {reading: Variant(**variant) for reading, variant in fields["others"].items()}
        return cls(**{**fields, "others": others})

    def within(self, methods: Sequence[str], datasets: Sequence[str]) -> Choice:
        """The same choice, for those of its methods and data sets that a run has."""
        return replace(
            self,
            methods=[name for name in self.methods if name in methods],
            datasets=[name for name in self.datasets if name in datasets],
        )
