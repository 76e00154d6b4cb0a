"""The user's files that a method was seen to use, though no import statement leads to them.

Such are a module on a path that the class adds, and a file of settings that it reads.
"""

import hashlib
import json
import os
import sys
import sysconfig
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rankwright.steps.fingerprint import LIBRARY

_INSTALL_FOLDERS = {"site-packages", "dist-packages"}


def stamp_of(record: str) -> str:
    """A job's parameter that stays as it was at the last run, until a recorded file changes."""
    if not Path(record).exists():
        return ""
    recorded = json.loads(Path(record).read_bytes())
    states = {path: _state(Path(path)) for path in recorded["states"]}
    if states == recorded["states"]:
        return str(recorded["stamp"])
    return hashlib.sha256(json.dumps([recorded["stamp"], states]).encode()).hexdigest()[:16]


@contextmanager
def recording(
    record: Path, stamp: str, folders: Collection[Path], covered: Collection[Path]
) -> Iterator[None]:
    """Record the modules that the block imports, and the files in `folders` that it only reads.

    Args:
        record: The file to write.
        stamp: The one that this job was run with.
        folders: Where the user keeps the method.
        covered: Files that are left to the fingerprint, which knows what part of them counts.
    """
    from rankwright.files import write_json

    started = time.time_ns()
    modules_before = set(sys.modules)
    read, written = _opened_from_now()
    yield
    homes = [folder.resolve() for folder in folders]
    only_read = {Path(name).resolve() for name in read - written if not name.endswith(".pyc")}
    used = {path for path in only_read if any(map(path.is_relative_to, homes))}
    used |= _files_of(set(sys.modules) - modules_before)
    used -= {path.resolve() for path in covered}
    states = {
        str(path): _state(path) if path.stat().st_mtime_ns < started else "edited during the run"
        for path in sorted(used)
        if path.is_file() and not _is_installed(path)
    }
    write_json(record, {"stamp": stamp, "states": states})


def _opened_from_now() -> tuple[set[str], set[str]]:
    """Two sets that gather the files opened for reading and for writing, until the process ends."""
    read: set[str] = set()
    written: set[str] = set()

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            name, _, flags = arguments
            opened = written if flags & (os.O_WRONLY | os.O_RDWR) else read
            opened.add(str(Path(os.fsdecode(name)).absolute()))

    sys.addaudithook(hear)
    return read, written


def _files_of(modules: set[str]) -> set[Path]:
    names = (getattr(sys.modules[module], "__dict__", {}).get("__file__") for module in modules)
    return {Path(name).resolve() for name in names if isinstance(name, str)}


def _is_installed(path: Path) -> bool:
    not_the_users = (LIBRARY.resolve(), Path(sysconfig.get_path("stdlib")).resolve())
    return bool(_INSTALL_FOLDERS & set(path.parts)) or any(map(path.is_relative_to, not_the_users))


def _state(path: Path) -> str:
    """No digest, since a method may read gigabytes of weights."""
    if not path.is_file():
        return "absent"
    status = path.stat()
    return f"{status.st_size} bytes at {status.st_mtime_ns}"
