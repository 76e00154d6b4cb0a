"""The start of every script: a log, and failures that a user can read."""

import atexit
import errno
import gc
import os
import resource
import sys
import time
import traceback
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Any, TypeVar

from rankwright.errors import RankwrightError

T = TypeVar("T")


def explain(error: BaseException) -> str | None:
    """A message for a failure that the user can mend; None for a fault of ours."""
    if isinstance(error, RankwrightError):
        return str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"The disk is full ({error.filename}). Free some space and repeat the command."
    if isinstance(error, OSError) and error.filename:
        return f"Cannot use {error.filename}: {error.strerror}."
    if isinstance(error, MemoryError):
        return "Out of memory."
    return "Interrupted." if isinstance(error, KeyboardInterrupt) else None


def peak_megabytes(who: int = resource.RUSAGE_SELF) -> int:
    peak = resource.getrusage(who).ru_maxrss
    return peak // (2**20 if sys.platform == "darwin" else 2**10)


def begin(job: Any) -> None:
    """Log the job's parameters now, and its outcome, time and peak memory at exit."""
    log = Path(job.log[0])
    started = time.monotonic()
    start_cost = time.process_time()

    def note(text: str, mode: str = "a") -> None:
        with suppress(OSError), log.open(mode, encoding="utf-8") as file:  # the disk may be full
            print(text, file=file)

    def fail(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        text = explain(error) or "".join(traceback.format_exception(kind, error, trace))
        print(f"rankwright: {text}", file=sys.stderr)
        note(f"failed: {text}")

    def finish() -> None:
        peak = max(peak_megabytes(), peak_megabytes(resource.RUSAGE_CHILDREN))
        used = os.times()
        cpu = used.user + used.system + used.children_user + used.children_system
        note(f"cpu_seconds: {cpu:.2f}\nstart_cpu_seconds: {start_cost:.2f}")
        note(f"seconds: {time.monotonic() - started:.1f}\npeak_mb: {peak}")
        gc.freeze()

    # Searching the imported modules for garbage, now and at exit, takes longer than many jobs.
    gc.freeze()
    note(f"rule: {job.rule}\nparams: {dict(job.params)}", "w")
    if method := job.wildcards.get("method"):
        note(f"method: {method}")
    sys.excepthook = fail
    atexit.register(finish)


def progress(steps: Sequence[T], label: str) -> Iterable[T]:
    """A line every 15 seconds for a long job; whole lines, since jobs share the terminal."""
    from tqdm import tqdm

    layout = "{desc}: {n}/{total}, {remaining} left\n"
    # Without `miniters`, tqdm's monitor prints each line a second time.
    shown: Iterable[T] = tqdm(
        steps, label, delay=15, mininterval=15, miniters=1, bar_format=layout, leave=False
    )
    return shown
