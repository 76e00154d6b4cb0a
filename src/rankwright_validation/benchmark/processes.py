"""This module measures a command from outside, as its user would."""

import os
import subprocess
import sys
from typing import NamedTuple

from rankwright.errors import RankwrightError
from rankwright_validation.benchmark.peers import one_thread

# A process inherits its parent's peak memory, so a small Python starts the command and measures it.
_LAUNCHER = """
import resource, subprocess, sys
code = subprocess.run(sys.argv[1:], stdout=sys.stderr).returncode
used = resource.getrusage(resource.RUSAGE_CHILDREN)
megabyte = 2**20 if sys.platform == "darwin" else 2**10
print(used.ru_utime + used.ru_stime, used.ru_maxrss / megabyte)
sys.exit(code)
"""


class Cost(NamedTuple):
    """This holds the CPU seconds of a command's processes, and the peak memory of the largest."""

    seconds: float
    peak_mb: float


def cost_of(command: list[str], **variables: str) -> tuple[Cost, str]:
    """Run a command on one thread. Return its cost, and what it printed."""
    environment = one_thread() | variables
    if command[0] != sys.executable:  # another release must not import this one
        environment.pop("PYTHONPATH", None)
    launcher = [sys.executable, "-I", "-S", "-c", _LAUNCHER]
    done = subprocess.run(
        [*launcher, *command], env=environment, capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise RankwrightError(f"{' '.join(command)} failed:{os.linesep}{done.stderr}")
    seconds, peak = map(float, done.stdout.split())
    return Cost(seconds, round(peak)), done.stderr
