"""This module sets up the environment that jobs inherit from the Snakemake process."""

import os
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

from rankwright.errors import RankwrightError


def prepare_environment(root: Path) -> None:
    """Set the environment variables that the jobs of the workflow in `root` need."""
    source = root / "src"
    if source.is_dir():  # a checkout runs its own library, in a conda environment too
        _put_first("PYTHONPATH", str(source))
    # Snakemake hands this Python's path to the shell unquoted, so a space in it fails every job.
    if shlex.quote(sys.executable) != sys.executable:
        folder, sys.executable = os.path.split(sys.executable)
        _put_first("PATH", folder)


def lift_idle_rate_limit(scheduler: Any) -> None:
    """Remove Snakemake's default limit of 100 jobs a second, which our jobs never reach.

    Under any limit, Snakemake 9.27 keeps a timer running for each job that has ended, and each
    timer reruns the scheduler. After a few hundred jobs, that takes a whole core.
    """
    limit = getattr(scheduler, "job_rate_limiter", None)
    if limit and limit.max_jobs >= 100 * limit.timespan:
        scheduler.job_rate_limiter = None


def keep_caches_in(folder: Path) -> None:
    """Put caches in `folder` if the home folder is read-only, since Snakemake needs a cache."""
    usual = Path.home() / ".cache"
    if not os.access(usual if usual.exists() else usual.parent, os.W_OK):
        os.environ.setdefault("XDG_CACHE_HOME", str(folder.absolute()))


def require_slurm() -> None:
    """Stop if the Slurm profile is used without Slurm, since its executor would wait for ever."""
    if os.environ.get("RANKWRIGHT_NEEDS_SLURM") and not shutil.which("sbatch"):
        raise RankwrightError("The profile needs Slurm, but sbatch is not on the PATH.")


def profile_flags(profile: Path) -> list[str]:
    """Return a flat profile's settings as flags. Snakemake announces a profile even when quiet."""
    import yaml

    settings = yaml.safe_load(profile.read_bytes())
    return [f"--{key}" if value is True else f"--{key}={value}" for key, value in settings.items()]


def _put_first(variable: str, folder: str) -> None:
    paths = [folder, *os.environ.get(variable, "").split(os.pathsep)]
    os.environ[variable] = os.pathsep.join(filter(None, dict.fromkeys(paths)))
