"""Finding a method's class, and checking it."""

import io
import sys
from contextlib import chdir, redirect_stdout
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from inspect import Parameter, signature
from pathlib import Path
from types import ModuleType
from typing import Any

from rankwright.options import hint
from rankwright.schemas import KeyMistake
from rankwright.studies.design import Contender


def class_of(contender: Contender) -> Any:
    return getattr(_module_of(contender), contender.class_name)


class Scaled:
    """A label ranker that gets its features standardised by the training rows."""

    def __init__(self, ranker: Any) -> None:
        self.ranker = ranker

    def fit(self, features: Any, ranks: Any) -> None:
        self.means = features.mean(axis=0)
        spreads = features.std(axis=0)
        self.spreads = spreads + (spreads == 0)
        self.ranker.fit((features - self.means) / self.spreads, ranks)

    def predict(self, features: Any) -> Any:
        return self.ranker.predict((features - self.means) / self.spreads)


def _module_of(contender: Contender) -> ModuleType:
    """A user's file may import those beside it, as it could if it were run as a script."""
    if contender.folder is None:
        return import_module(contender.place)
    # Python's cache would miss an edit of the same size within one second.
    sys.dont_write_bytecode = True
    if not contender.place.endswith(".py"):
        sys.path.insert(0, contender.folder)
        return import_module(contender.place)
    path = Path(contender.place)
    sys.path.insert(0, str(path.parent))
    # The file keeps its own name, by which worker processes find it, unless that is taken.
    name = f"{path.stem}_of_experiment" if path.stem in sys.modules else path.stem
    spec = spec_from_file_location(name, path)
    assert spec is not None and spec.loader is not None
    sys.modules[name] = module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def check_contender(contender: Contender, at: int, needs: tuple[str, ...]) -> None:
    """Raise a `KeyMistake` if the class is absent, or lacks an argument or a needed method.

    A module that fails as it is imported is no mistake in the experiment: that method alone fails.
    """
    try:
        with redirect_stdout(io.StringIO()), chdir(contender.folder or "."):
            module = _module_of(contender)
    except (Exception, SystemExit) as error:
        absent = error.name if isinstance(error, ModuleNotFoundError) else None
        if absent and f"{contender.place}.".startswith(f"{absent}."):
            raise KeyMistake(["methods", at, "class"], f"there is no module '{absent}'.") from None
        return
    name = contender.class_name
    estimator = getattr(module, name, None)
    if estimator is None:
        raise KeyMistake(["methods", at, "class"], f"{contender.place} has no class '{name}'.")
    if not isinstance(estimator, type):
        message = f"'{name}' is no class. Wrap it in one, which can be built afresh for every fit."
        raise KeyMistake(["methods", at, "class"], message)
    for method in needs:
        if not any(hasattr(estimator, either) for either in method.split("|")):
            message = f"'{name}' has no method `{method.replace('|', '` or `')}`."
            raise KeyMistake(["methods", at, "class"], message)
    parameters = signature(estimator).parameters
    if any(parameter.kind is Parameter.VAR_KEYWORD for parameter in parameters.values()):
        return
    for key, arguments in (("options", contender.options), ("grid", contender.grid)):
        for argument in arguments:
            if argument not in parameters:
                advice = hint(argument, list(parameters)) if parameters else "It takes none."
                message = f"'{name}' takes no such argument. {advice}"
                raise KeyMistake(["methods", at, key, argument], message)
