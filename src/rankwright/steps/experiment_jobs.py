"""What decides whether a job of an experiment is run again."""

import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec
from pathlib import Path

from rankwright.experiments.design import Contender, Source, files_of
from rankwright.experiments.outcomes import Outcome
from rankwright.steps.fingerprint import LIBRARY, Coverage, outside_fingerprint
from rankwright.steps.folder import digest
from rankwright.steps.used_files import recording


def source_content(source: Source) -> list[str]:
    """A user's files count by content: a replaced file may well be older than our results."""
    return [repr(source), *map(digest, files_of(source).values())]


def method_content(contender: Contender) -> list[str]:
    """A method's settings, and the code behind its class."""
    return [repr(contender), _code_of(contender).fingerprint]


def watching(contender: Contender, record: str, stamp: str) -> AbstractContextManager[None]:
    """Around a trial of a user's class, records their files that `method_content` misses."""
    if contender.folder is None:
        return nullcontext()
    folders = [Path(contender.folder)]
    if contender.place.endswith(".py"):
        folders.append(Path(contender.place).parent)
    return recording(Path(record).absolute(), stamp, folders, _code_of(contender).files)


def _code_of(contender: Contender) -> Coverage:
    module = contender.place
    if module.startswith(f"{LIBRARY.name}.") and not module.endswith(".py"):
        # With no folder: once installed, what lies beside the library is every other package.
        return outside_fingerprint(None, module, contender.class_name)
    folder = Path(contender.folder or "")
    if module.endswith(".py"):
        file = Path(module)
        if "." in file.stem:  # no import could name it
            return Coverage(digest(file), [file])
        folder, module = file.parent, file.stem
    top = module.partition(".")[0]
    own_files = [*folder.glob(f"{top}.py"), *folder.glob(f"{top}/**/*.py")]
    if not own_files and top != LIBRARY.name:
        return Coverage(_installed(top))
    try:
        return outside_fingerprint(folder, module, contender.class_name)
    except (SyntaxError, ImportError, ValueError):  # the job reports it, if Python minds too
        return Coverage("".join(map(digest, sorted(own_files))), own_files)


def _installed(package: str) -> str:
    """When any file of an installed package was last written."""
    spec = find_spec(package)
    if spec is None:
        return "absent"
    folders = spec.submodule_search_locations
    files = [file for folder in folders or [] for file in Path(folder).rglob("*.py")]
    files += [Path(spec.origin)] if spec.has_location and spec.origin else []
    return str(max((file.stat().st_mtime_ns for file in files), default=0))


def forget_failures(trials: Iterable[tuple[str, str]]) -> None:
    """Name each failed trial and delete its outcome and predictions, so that it is tried again.

    Its cause may be gone by then though no code has changed: a package installed, or more memory.
    """
    for outcome_file, predictions_file in trials:
        if Path(outcome_file).exists() and (outcome := Outcome.load(outcome_file)).error:
            print(f"rankwright: {outcome.complaint}", file=sys.stderr)
            Path(outcome_file).unlink()
            Path(predictions_file).unlink(missing_ok=True)
