"""This module runs Snakemake on behalf of a command."""

import argparse
import json
import logging
import sys
from collections.abc import Callable, Sequence
from contextlib import chdir
from pathlib import Path
from typing import Any

from rankwright.errors import RankwrightError
from rankwright.workflow.environment import keep_caches_in, profile_flags
from rankwright.workflow.folder import refuse_full_disk

_PACKAGE = Path(__file__).resolve().parent.parent
# An editable install leaves a stale copy of the workflow in the package: prefer the checkout's.
WORKFLOW = _PACKAGE.parent.parent if _PACKAGE.parent.name == "src" else _PACKAGE / "_workflow"


def run_workflow(
    args: argparse.Namespace,
    folder: Path,
    work: Path,
    config: dict[str, Any],
    targets: Sequence[str],
    flags: Sequence[str],
    *,
    quiet: bool = True,
    watch: Callable[[logging.LogRecord], None] | None = None,
) -> None:
    """Run Snakemake in this process, so that killing the command leaves nothing running.

    Args:
        args: The command's `seed`, `cores` and `profile`.
        folder: The folder in which the workflow runs.
        work: The folder for its config and caches.
        config: The settings.
        targets: What to make.
        flags: Further arguments for Snakemake.
        quiet: Whether Snakemake's own messages are kept off the terminal.
        watch: A function that gets each of Snakemake's messages, even if `quiet`.
    """
    from snakemake.cli import main as snakemake
    from snakemake.logging import logger

    from rankwright.files import write_text

    keep_caches_in(work / "cache")
    seed = {} if args.seed is None else {"seed": args.seed}
    write_text(work / "config.json", json.dumps(config | seed, default=str))
    # With "=", an option that takes a list cannot swallow the words after it.
    command = [f"--snakefile={WORKFLOW / 'Snakefile'}", "--nolock", "--workflow-profile=none"]
    command += profile_flags(WORKFLOW / "profiles/default/config.yaml")
    if args.cores or not args.profile:  # a profile may set its own
        command.append(f"--cores={args.cores or 'all'}")
    command += [f"--configfile={(work / 'config.json').absolute()}", *_profile(args.profile)]
    command += ["--quiet=all"] if quiet else []
    errors: list[str] = []

    def keep_errors(record: logging.LogRecord) -> bool:
        """Collect the errors that a quiet Snakemake hides. A failed job prints its own."""
        if record.levelno >= logging.ERROR and quiet:
            errors.append(record.getMessage())
        if watch:
            watch(record)
        return True

    logger.addFilter(keep_errors)
    try:
        with chdir(folder):
            snakemake([*command, *flags, "--", *targets])
    except SystemExit as stop:
        if isinstance(stop.code, str):
            raise
        if stop.code:
            refuse_full_disk(folder)
            if errors and not errors[0].startswith("RuleException"):
                print(_without_traceback(errors[0]), file=sys.stderr)
            raise RankwrightError(
                f"The run did not finish; its logs are in {folder / 'logs'}. "
                "Repeat the command to continue from where it stopped."
            ) from None
    finally:
        logger.removeFilter(keep_errors)


def _without_traceback(message: str) -> str:
    """Return only the last line of a traceback, which Snakemake gives for some wrong arguments."""
    return message.strip().rpartition("\n")[2] if message.startswith("Traceback") else message


def _profile(name: str | None) -> list[str]:
    """Return the flags for a profile, which may be a folder or the name of one that we ship."""
    if name is None:
        return []
    for folder in (Path(name), WORKFLOW / name, WORKFLOW / "profiles" / name):
        if folder.is_dir() and any(folder.glob("*.yaml")):
            return ["--profile", str(folder.absolute())]
    return ["--profile", name]
