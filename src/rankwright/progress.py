"""This module shows progress on long tasks, if somebody is there to watch."""

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")
QUIET_SECONDS = 3
SECONDS_BETWEEN_TICKS = 1


def is_watched() -> bool:
    """Return whether messages go to a terminal or a notebook, and not to a file or a pipe."""
    return sys.stderr.isatty() or "ipykernel" in sys.modules


def with_bar(steps: Sequence[T], label: str) -> Iterator[T]:
    """Yield the steps. After a few seconds a bar appears, which is cleared at the end."""
    with _ticking(desc=label, total=len(steps)) as bar:
        for step in steps:
            yield step
            bar.update()


@contextmanager
def with_clock(label: str) -> Iterator[None]:
    """Show how long one step has been running, once that is more than a few seconds."""
    with _ticking(desc=label, bar_format="{desc}: {elapsed}"):
        yield


@contextmanager
def _ticking(**options: Any) -> Iterator[Any]:
    """Yield a bar whose clock runs on during a long step."""
    from tqdm import tqdm

    bar = tqdm(delay=QUIET_SECONDS, leave=False, miniters=0, disable=not is_watched(), **options)
    is_over = threading.Event()

    def tick() -> None:
        while not is_over.wait(SECONDS_BETWEEN_TICKS):
            bar.update(0)

    if not bar.disable:
        threading.Thread(target=tick, daemon=True).start()
    try:
        yield bar
    finally:
        is_over.set()
        bar.close()
