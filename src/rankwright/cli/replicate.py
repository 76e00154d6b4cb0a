"""`rankwright replicate` runs the workflow, prints its progress, and sums up the verdicts."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rankwright.cli.job_counter import JobCounter
from rankwright.cli.running import WORKFLOW, run_workflow
from rankwright.errors import RankwrightError
from rankwright.options import hint
from rankwright.workflow.folder import locked, refuse_foreign_results
from rankwright.workflow.targets import TARGETS

# With one of these options the user wants Snakemake's own output, so it is not hidden.
_OPTIONS_WITH_OUTPUT = (
    *("dryrun", "summary", "detailed_summary", "dag", "rulegraph", "filegraph", "d3dag"),
    *("list_rules", "list_target_rules", "list_changes", "lint", "report", "touch", "unlock"),
    *("delete_all_output", "verbose"),
)


def replicate(args: argparse.Namespace) -> None:
    if args.list:
        print(*_target_list(), sep="\n")
        return
    from rankwright.workflow.config import read_config

    config = read_config(Path(args.configfile)) if args.configfile else {}
    copies = {key: getattr(args, key) for key in ("kebi", "sushi")}
    config |= {key: str(Path(path).absolute()) for key, path in copies.items() if path}
    # A target's name is a target wherever it stands, even after an option that takes a list.
    flags = [word for word in args.passed_on if word not in TARGETS]
    parsed = _snakemake_arguments(flags)
    named = [word for word in args.passed_on if word in TARGETS]
    targets = list(dict.fromkeys([*args.targets, *named, *parsed.targets])) or ["all"]
    flags = [word for word in flags if word not in parsed.targets]
    _refuse_misspelt(targets)
    refuse_foreign_results(args.out)
    with locked(args.out) as work:
        if any(getattr(parsed, name, None) for name in _OPTIONS_WITH_OUTPUT):
            run_workflow(args, args.out, work, config, targets, flags, quiet=False)
            return
        (args.out / "logs").mkdir(exist_ok=True)
        with (args.out / "logs/snakemake.log").open("w", encoding="utf-8") as log:
            run_workflow(args, args.out, work, config, targets, flags, watch=JobCounter(log))
    for target in targets:
        print(*_summary(target, args.out), sep="\n")


def _target_list() -> Iterator[str]:
    yield f"{'Target':<18}{'CPU time':<10}What it makes"
    for name, target in TARGETS.items():
        yield f"{name:<18}{target.cost:<10}{target.purpose}"
    yield "The times are rough, and for a first run. Targets reuse each other's results."


def _snakemake_arguments(flags: list[str]) -> Any:
    """Parse the flags as Snakemake would, to find the targets among them."""
    from snakemake.cli import get_argument_parser

    parsed, left_over = get_argument_parser().parse_known_args(flags)
    if parsed.configfile:
        raise RankwrightError("Give --configfile before the lone --, and not after it.")
    late_targets = [word for word in left_over if not word.startswith("-")]
    parsed.targets = [*parsed.targets, *late_targets]
    return parsed


def _refuse_misspelt(targets: list[str]) -> None:
    """Raise an error for a near miss of a target's name, unless it is the name of a rule."""
    for target in targets:
        advice = "" if target in TARGETS or "/" in target else hint(target, list(TARGETS))
        if advice.startswith("Did") and not _is_rule(target):
            raise RankwrightError(f"There is no target '{target}'. {advice} --list shows them all.")


def _is_rule(name: str) -> bool:
    return any(f"rule {name}:" in path.read_text("utf-8") for path in WORKFLOW.glob("rules/*.smk"))


def _summary(target: str, folder: Path) -> Iterator[str]:
    """Yield lines that give a target's verdicts, if it has any, and say where its result is."""
    results = folder / "results"
    if target not in TARGETS:
        yield (
            f"The result is {folder / target}" if "/" in target else f"The results are in {results}"
        )
        return
    result = results / TARGETS[target].result
    if result.suffix == ".csv" and result.with_suffix(".tex").exists():
        yield f"The table is {result}, and for LaTeX {result.with_suffix('.tex')}"
    elif result.suffix == ".html":
        from rankwright.report.verdict_summary import summary_lines

        yield from summary_lines(result.with_name("verdicts.csv"))
        yield f"The report is {result}"
    else:
        yield (
            f"The result is {result}" if result.suffix else f"The results are in {result / target}"
        )
