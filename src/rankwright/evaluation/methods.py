"""A method built from its line of the registry."""

from importlib import import_module
from inspect import signature
from typing import Any


def build(method: dict[str, Any], **offered: Any) -> Any:
    """An unfitted estimator, given those of the `offered` settings that it has a use for."""
    module, name = method["target"].split(":")
    estimator = getattr(import_module(module), name)
    taken = {key: offered[key] for key in signature(estimator).parameters if key in offered}
    return estimator(**{**taken, **method["options"]})
