"""Every script starts with `begin`, which opens its log and makes its failures readable."""

import atexit
import errno
import gc
import sys
import traceback
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Any, TypeVar

from rankwright.errors import RankwrightError
from rankwright.progress import is_watched

T = TypeVar("T")


def explain(error: BaseException) -> str | None:
    """Return a message for a failure that the user can fix, or None if it is a bug of ours."""
    if isinstance(error, RankwrightError):
        return str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"The disk is full ({error.filename}). Free some space and repeat the command."
    if isinstance(error, OSError) and error.filename:
        return f"Cannot use {error.filename}: {error.strerror}."
    if isinstance(error, MemoryError):
        return "Out of memory."
    return "Interrupted." if isinstance(error, KeyboardInterrupt) else None


def begin(job: Any) -> None:
    """Log the job's parameters now, and arrange for any failure to be logged and explained."""
    log = Path(job.log[0])

    def note(text: str, mode: str) -> None:
        with suppress(OSError), log.open(mode, encoding="utf-8") as file:  # the disk may be full
            print(text, file=file)

    def fail(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        text = explain(error) or "".join(traceback.format_exception(kind, error, trace))
        print(f"rankwright: {text}", file=sys.stderr)
        note(f"failed: {text}", "a")

    sys.excepthook = fail
    note(f"rule: {job.rule}\nparams: {dict(job.params)}", "w")
    # Collecting garbage among the imported modules, now and at exit, takes longer than many jobs.
    gc.freeze()
    atexit.register(gc.freeze)


def progress(steps: Sequence[T], label: str) -> Iterable[T]:
    """Yield the steps, and print the progress every 15 seconds if somebody is watching.

    Each report is a whole line and not a bar, since several jobs share the terminal.
    """
    if not is_watched():
        return steps
    from tqdm import tqdm

    layout = "{desc}: {n}/{total}, {remaining} left\n"
    # Without `miniters`, tqdm's monitor prints each line a second time.
    shown: Iterable[T] = tqdm(
        steps, label, delay=15, mininterval=15, miniters=1, bar_format=layout, leave=False
    )
    return shown
