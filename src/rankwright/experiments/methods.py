"""This module defines the types of the registry's entries. Experiments know methods by these."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from inspect import signature
from pkgutil import resolve_name
from typing import Any, Literal, TypeAlias

Task: TypeAlias = Literal["clustering", "prediction"]


@dataclass(frozen=True)
class Entry:
    """Names a class or function as `module:name`, so that listing it imports nothing."""

    target: str

    @property
    def module(self) -> str:
        return self.target.partition(":")[0]

    def resolve(self) -> Any:
        """Import and return the class or function that `target` names."""
        return resolve_name(self.target)


@dataclass(frozen=True)
class Method(Entry):
    """Describes an estimator class and its arguments.

    Attributes:
        options: Arguments that its constructor always gets.
        settings: The config key of each argument that the replication takes from the config.
    """

    options: Mapping[str, object] = field(default_factory=dict)
    settings: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class OrderingEntry(Method):
    """Describes a method that orders items by their attributes.

    Attributes:
        judged: Whether a paper prints its figures. If so, it runs on every draw of the artificial
            data, and otherwise only on the first.
        every_setting: Whether it also runs on noisy data, and by leave-one-out on SUSHI.
        noisy_stride: With noise, it runs on only one example set in this many. A value above 1
            marks a slow method, which also skips leave-one-out on SUSHI.
        searches_attributes: Whether it tries every subset of SUSHI's attributes. Such a method runs
            on SUSHI whichever methods the config chooses.
        shows_weights: Whether its fitted `weights_` on SUSHI are tabulated.
    """

    judged: bool = False
    every_setting: bool = True
    noisy_stride: int = 1
    searches_attributes: bool = False
    shows_weights: bool = False


@dataclass(frozen=True)
class RankerEntry(Method):
    """Describes a method that ranks labels by a respondent's features.

    Attributes:
        tasks: The tasks on which it is scored. For `clustering` it is offered `n_clusters`.
        both_readings: Whether it runs under every reading of a data set's files, and not only under
            the one that is compared with the paper.
        judged: Whether a paper prints its losses. If so, it is cross-validated more than once.
        mapped: Whether its clusters get a panel in the plots of clusters.
        shares_fit: Whether its clustering fit has `unconstrained()`, which returns the same model
            with no limit on the number of clusters. Prediction then needs no fit of its own.
        predicts_ties: Whether it takes `ties=True`, which an experiment passes if the data have
            ties.
        compiles: Whether its first fit compiles code. If so, a separate job compiles it first.
        against_peers: Whether the benchmark compares its accuracy with that of other packages.
    """

    tasks: tuple[Task, ...] = ("prediction",)
    both_readings: bool = False
    judged: bool = False
    mapped: bool = True
    shares_fit: bool = False
    predicts_ties: bool = False
    compiles: bool = False
    against_peers: bool = False


def build(entry: Method, **offered: object) -> Any:
    """Return an unfitted estimator, with those `offered` arguments that its constructor takes."""
    return construct(entry.resolve(), offered, entry.options)


def construct(estimator: Any, offered: Mapping[str, Any], arguments: Mapping[str, Any]) -> Any:
    """Instantiate a class with all the `arguments`, and with those `offered` that it takes."""
    accepted = signature(estimator).parameters
    taken = {key: value for key, value in offered.items() if key in accepted}
    return estimator(**{**taken, **arguments})
