"""This module shows progress on long tasks, if somebody is there to watch."""

import sys
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")
QUIET_SECONDS = 3


def is_watched() -> bool:
    """Return whether messages go to a terminal or a notebook, and not to a file or a pipe."""
    return sys.stderr.isatty() or "ipykernel" in sys.modules


def with_bar(steps: Sequence[T], label: str) -> Iterable[T]:
    """Yield the steps. After a few seconds a bar appears, which is cleared at the end."""
    from tqdm import tqdm

    shown: Iterable[T] = tqdm(
        steps, label, delay=QUIET_SECONDS, leave=False, miniters=1, disable=not is_watched()
    )
    return shown
