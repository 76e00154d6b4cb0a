"""This module prints how many of a run's jobs are done."""

import logging
import sys
import time
from typing import TextIO

from rankwright.progress import QUIET_SECONDS, is_watched

SECONDS_BETWEEN_LINES = 15


class JobCounter:
    """This follows Snakemake's messages, and prints a line now and then.

    Args:
        log: A file to write the messages to. With one, the run is taken to be long, and the lines
            are printed even if there is no terminal.
    """

    def __init__(self, log: TextIO | None = None) -> None:
        from snakemake.logging import DefaultFormatter

        self.log = log
        self.formatter = DefaultFormatter()
        self.started = time.monotonic()
        self.next_line = self.started + (0 if log else QUIET_SECONDS)

    def __call__(self, record: logging.LogRecord) -> None:
        if self.log and record.levelno >= logging.INFO:
            print(self.formatter.format(record), file=self.log, flush=True)
        done = getattr(record, "done", None)
        total = getattr(record, "total", None)
        now = time.monotonic()
        if done and total and now >= self.next_line and (self.log or is_watched()):
            self.next_line = now + (SECONDS_BETWEEN_LINES if self.log else QUIET_SECONDS)
            minutes, seconds = divmod(round(now - self.started), 60)
            print(f"{done} of {total} jobs done, after {minutes}:{seconds:02}", file=sys.stderr)
