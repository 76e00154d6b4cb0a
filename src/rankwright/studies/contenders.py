"""This module imports the class of an experiment's method, and checks that it can be used."""

import io
import sys
from collections.abc import Mapping
from contextlib import chdir, redirect_stdout
from functools import partial
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from inspect import Parameter, signature
from pathlib import Path
from types import ModuleType
from typing import Any

from rankwright.experiments.fold_maker import FoldMaker
from rankwright.experiments.learner import Learner
from rankwright.experiments.methods import construct
from rankwright.options import hint
from rankwright.schemas import KeyMistake
from rankwright.studies.design import Contender, Experiment


def learner_of(contender: Contender, fold_maker: FoldMaker) -> Learner:
    """Return a `Learner` that builds the method for the fold maker's data set."""
    offered = dict(contender.offered)
    if contender.offers_ties and any(block.has_ties for block in fold_maker.blocks):
        offered["ties"] = True
    estimator = contender.estimator
    if estimator is None:
        estimator = getattr(_module_of(contender), contender.class_name)
    factory = partial(construct if isinstance(estimator, type) else _copy_of, estimator)
    return Learner(factory, contender.options, offered, contender.grid, contender.scale)


def _copy_of(estimator: Any, offered: Mapping[str, Any], arguments: Mapping[str, Any]) -> Any:
    """Return an unfitted copy with the `arguments`. It gets the seed unless it has its own."""
    from sklearn.base import clone

    copy = clone(estimator, safe=False)
    if not hasattr(copy, "set_params"):
        vars(copy).update(arguments)
        return copy
    # The steps of a pipeline have names such as forest__random_state.
    unseeded = [
        name
        for name, value in copy.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    return copy.set_params(**{**dict.fromkeys(unseeded, offered["random_state"]), **arguments})


def _module_of(contender: Contender) -> ModuleType:
    """Import a method's module. A user's file may import the files beside it, like a script."""
    if contender.folder is None:
        return import_module(contender.module_or_file)
    # Python's bytecode cache would miss an edit of the same size within one second.
    sys.dont_write_bytecode = True
    if not contender.module_or_file.endswith(".py"):
        sys.path.insert(0, contender.folder)
        return import_module(contender.module_or_file)
    path = Path(contender.module_or_file)
    sys.path.insert(0, str(path.parent))
    # Worker processes import the module by name, so it keeps the file's name unless that is taken.
    name = f"{path.stem}_of_experiment" if path.stem in sys.modules else path.stem
    spec = spec_from_file_location(name, path)
    assert spec is not None and spec.loader is not None
    sys.modules[name] = module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def check_contender(contender: Contender, index: int, needs: tuple[str, ...]) -> None:
    """Raise a `KeyMistake` if the class is absent, or lacks an argument or a method.

    A module that raises an error on import is not a mistake in the experiment. That method will
    fail when it runs, and the others go on.

    Args:
        contender: The method to check.
        index: Its position in the experiment's `methods`.
        needs: The methods that its class must have. "predict|order" means either of the two.
    """
    if contender.estimator is not None:
        _check_estimator(contender.estimator, contender, index, needs)
        return
    try:
        with redirect_stdout(io.StringIO()), chdir(contender.folder or "."):
            module = _module_of(contender)
    except (Exception, SystemExit) as error:
        absent = error.name if isinstance(error, ModuleNotFoundError) else None
        if absent and f"{contender.module_or_file}.".startswith(f"{absent}."):
            raise KeyMistake(
                ["methods", index, "class"], f"there is no module '{absent}'."
            ) from None
        return
    name = contender.class_name
    estimator = getattr(module, name, None)
    if estimator is None:
        raise KeyMistake(
            ["methods", index, "class"], f"{contender.module_or_file} has no class '{name}'."
        )
    if not isinstance(estimator, type):
        message = f"'{name}' is no class. Wrap it in one, since every fit needs a new instance."
        raise KeyMistake(["methods", index, "class"], message)
    _check_estimator(estimator, contender, index, needs)


def _check_estimator(
    estimator: Any, contender: Contender, index: int, needs: tuple[str, ...]
) -> None:
    name = contender.class_name
    for method in needs:
        if not any(hasattr(estimator, option) for option in method.split("|")):
            message = f"'{name}' has no method `{method.replace('|', '` or `')}`."
            raise KeyMistake(["methods", index, "class"], message)
    accepted = _arguments_of(estimator)
    for key, arguments in (("options", contender.options), ("grid", contender.grid)):
        for argument in arguments:
            if accepted is not None and argument not in accepted:
                advice = hint(argument, accepted) if accepted else "It takes none."
                message = f"'{name}' takes no such argument. {advice}"
                raise KeyMistake(["methods", index, key, argument], message)


def _arguments_of(estimator: Any) -> list[str] | None:
    """Return the settings that a class or object takes, or None if it takes any."""
    if not isinstance(estimator, type):
        return list(estimator.get_params() if hasattr(estimator, "get_params") else vars(estimator))
    parameters = signature(estimator).parameters
    takes_any = any(parameter.kind is Parameter.VAR_KEYWORD for parameter in parameters.values())
    return None if takes_any else list(parameters)


def check_methods(experiment: Experiment) -> None:
    """Raise a `KeyMistake` at the first of an experiment's methods that cannot take part."""
    needs = ("fit", "predict|order") if experiment.ordering else ("fit", "predict")
    for index, contender in enumerate(experiment.methods.values()):
        check_contender(contender, index, needs)
