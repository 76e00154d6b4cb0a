"""What the harness knows of a method: its entry in the registry, and how to build it from that."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from inspect import signature
from pkgutil import resolve_name
from typing import Any, Literal, TypeAlias

Task: TypeAlias = Literal["clustering", "prediction"]


@dataclass(frozen=True)
class Entry:
    """Code that is named as `module:name`, so that listing it imports nothing."""

    target: str

    @property
    def module(self) -> str:
        return self.target.partition(":")[0]

    def resolve(self) -> Any:
        """The class or function that `target` names."""
        return resolve_name(self.target)


@dataclass(frozen=True)
class Method(Entry):
    """An estimator's class.

    Attributes:
        options: What its constructor always gets.
        settings: For arguments that the replication takes from the config, the key of each.
    """

    options: Mapping[str, object] = field(default_factory=dict)
    settings: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class OrderingEntry(Method):
    """A method that orders items by their attributes.

    Attributes:
        judged: A paper prints its figures, so it runs on every draw of the artificial data. The
            other methods run on the first.
        every_setting: It also runs on noisy data, and by leave-one-out on a real survey.
        noisy_stride: With noise it runs on one example set in so many. Above 1 it marks a slow
            method, which also skips leave-one-out on the real survey.
        searches_attributes: It runs on the real survey whichever methods the config chooses,
            and there with every subset of the attributes.
        shows_weights: Its fitted `weights_` on the real survey are tabulated.
    """

    judged: bool = False
    every_setting: bool = True
    noisy_stride: int = 1
    searches_attributes: bool = False
    shows_weights: bool = False


@dataclass(frozen=True)
class RankerEntry(Method):
    """A method that ranks labels by a respondent's features.

    Attributes:
        tasks: What it is scored on. Under `clustering` it is offered `n_clusters`.
        both_readings: It runs under every reading of a data set, and not only the first.
        judged: A paper prints its losses, so it is cross-validated more than once.
        mapped: As a clusterer, it gets a panel in the maps of clusters.
        shares_fit: Its clustering fit has `unconstrained()`, which gives the prediction fit.
        predicts_ties: It takes `ties=True`, which an experiment passes if its data have ties.
        compiles: Its first fit compiles code, which a job of its own then does once for all.
        against_peers: The benchmark sets its accuracy beside that of other packages.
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
    """An unfitted estimator, given those of the `offered` settings that it has a use for."""
    return construct(entry.resolve(), offered, entry.options)


def construct(estimator: Any, offered: Mapping[str, Any], arguments: Mapping[str, Any]) -> Any:
    """The class's instance with the `arguments`, and with what it takes of the `offered`."""
    accepted = signature(estimator).parameters
    taken = {key: value for key, value in offered.items() if key in accepted}
    return estimator(**{**taken, **arguments})
