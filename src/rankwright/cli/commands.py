"""This module carries out each command."""

import argparse
import io
import os
import shlex
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rankwright.cli import planning
from rankwright.cli.arguments import parse
from rankwright.cli.job_counter import JobCounter
from rankwright.cli.replicate import replicate
from rankwright.cli.running import WORKFLOW, run_workflow
from rankwright.errors import RankwrightError
from rankwright.options import (
    FILE_OPTIONS,
    InputOptions,
    SurveyOptions,
    as_flags,
    roles_from,
    with_more,
)
from rankwright.readers.doubts import Doubt, NeedsRoles
from rankwright.workflow.folder import (
    WORK,
    locked,
    publish_survey,
    refuse_to_overwrite,
    survey_files,
)
from rankwright.workflow.job import explain

_PATHS = ("file", *FILE_OPTIONS)


def _options_given(args: argparse.Namespace) -> dict[str, Any]:
    values = {name: getattr(args, name, None) for name in SurveyOptions.declared()}
    values["roles"] = args.roles and roles_from(args.roles)
    if len(set(args.question or ())) == 1:
        values["question"] = args.question[0]
    return {name: value for name, value in values.items() if value is not None}


def _check(args: argparse.Namespace) -> None:
    from rankwright.files import write_text

    try:
        _show_reading(args)
    except NeedsRoles as refusal:
        if args.save and args.save.exists() and args.save.stat().st_size:
            refusal.cause += f"\n{args.save} exists, so no draft was written."
        elif args.save:
            write_text(args.save, refusal.draft)
            refusal.cause += (
                f"\nA draft is saved as {args.save}. Fill it in, and pass it to --reading."
            )
        raise


def _show_reading(args: argparse.Namespace) -> None:
    from rankwright.files import csv_text
    from rankwright.readers.describe import long_table
    from rankwright.readers.read import inspect_survey
    from rankwright.readers.reading import reading_text, save_reading
    from rankwright.survey.inputs.checking import describe_inputs
    from rankwright.survey.inputs.groupings import with_groupings_read
    from rankwright.survey.inputs.loading import attach_tables
    from rankwright.survey.inputs.questions import each_question

    by_question = each_question(args.file, InputOptions(**_options_given(args)))
    if len(by_question) > 1 and (args.long or args.save):
        raise RankwrightError("--long and --save take one question.")
    for question, options in by_question.items():
        responses = inspect_survey(args.file, with_groupings_read(options))
        lines = [*_heading(question), *describe_inputs(attach_tables(responses, options))]
        reading = responses.account.reading
        lines += ["", "The reading:", textwrap.indent(reading_text(reading).rstrip(), "  ")]
        if args.save:
            save_reading(args.save, reading)
            lines.append(f"It is saved as {args.save}, for --reading.")
        print("\n".join(lines), file=sys.stderr if args.long else sys.stdout)
        if args.long:
            sys.stdout.buffer.write(csv_text(long_table(responses.rankings)).encode())


def _heading(question: str | None) -> list[str]:
    return [] if question is None else [f"Question '{question}':"]


def _analyze(args: argparse.Namespace) -> None:
    from rankwright.survey.inputs.questions import each_question, several

    given = _options_given(args)
    by_question = each_question(args.file, SurveyOptions(**given))
    # Read the files before the workflow starts, so that a fault gives one message and no output.
    for question, options in by_question.items():
        _describe_survey(args.file, question, options)
    questions = several(by_question)
    survey = {"file": args.file, **given, **({"question": questions} if questions else {})}
    inputs = {key: str(Path(survey[key]).absolute()) for key in _PATHS if key in survey}
    refuse_to_overwrite(args.out, list(inputs.values()), survey_files(args.out / WORK, questions))
    with locked(args.out) as work:
        config = {"surveys": {"survey": survey | inputs}}
        run_workflow(args, work, work, config, ["surveys"], args.passed_on, watch=JobCounter())
        publish_survey(work / "results/surveys/survey", args.out, list(inputs.values()), questions)
    print(f"The report is {args.out / 'report.html'}")


def _describe_survey(file: str, question: str | None, options: SurveyOptions) -> None:
    from rankwright.readers.describe import describe
    from rankwright.survey.inputs.loading import load_inputs

    for line in _heading(question):
        print(line, flush=True)
    read = load_inputs(file, options)
    if options.segment_by:
        from rankwright.survey.segments.segmentation import segmenter_for

        segmenter_for(read.survey, options.segment_by)
    print("\n".join(describe(read.account)), flush=True)


def _experiment(args: argparse.Namespace) -> None:
    from rankwright.workflow.experiment_folder import check_experiment, publish_experiment

    shipped = {path.stem: path for path in WORKFLOW.glob("config/experiments/*.yaml")}
    file = Path(args.file) if Path(args.file).is_file() else Path(shipped.get(args.file, args.file))
    # Check it before the workflow starts, so that a mistake gives one message and no output.
    checked = check_experiment(file, args.out, args.repeats)
    for note in checked.notes:
        print(note, flush=True)
    copies = {key: getattr(args, key) for key in ("kebi", "sushi")}
    config: dict[str, Any] = {
        key: str(Path(path).absolute()) for key, path in copies.items() if path
    }
    with locked(args.out) as work:
        config["experiments"] = {"experiment": checked.saved_in(work)}
        flags = ["--keep-going", *args.passed_on]
        run_workflow(args, work, work, config, ["experiments"], flags, watch=JobCounter())
        failures = publish_experiment(work / "results/experiments/experiment", args.out, checked)
    print(f"The report is {args.out / 'report.html'}")
    if failures:
        raise RankwrightError(
            f"{failures} of the runs failed, as {args.out / 'failures.csv'} lists. The logs are in "
            f"{work / 'logs/experiments'}. Repeating the command tries them again."
        )


def _predict(args: argparse.Namespace) -> None:
    if args.tasks is not None:
        from rankwright.survey.task_chances import saved_task_chances

        if args.items is not None or args.respondents is not None:
            raise RankwrightError("predict takes --tasks alone, without --items or --respondents.")
        _print_table(*saved_task_chances(args.model, args.tasks, args.encoding))
        return
    from rankwright.survey.model import load_model
    from rankwright.survey.predict import predict

    _print_table(*predict(load_model(args.model), args.items, args.respondents, args.encoding))


def _shares(args: argparse.Namespace) -> None:
    if args.products is None and (args.curves or args.against):
        raise RankwrightError(f"{'--curves' if args.curves else '--against'} needs --products.")
    if args.products is None:
        _offers(args)
        return
    from rankwright.survey.products.market import load_market
    from rankwright.survey.products.simulator import compare_markets, simulate

    market = load_market(args.folder)
    if args.against is None:
        _print_table(*simulate(market, args.products, args.curves, args.encoding))
    else:
        _print_table(*compare_markets(market, args.products, args.against, args.encoding))


def _optimize(args: argparse.Namespace) -> None:
    from rankwright.survey.products.market import load_market
    from rankwright.survey.products.optimize import optimize

    options = {name: getattr(args, name) for name in ("fixed", "ours", "costs", "goal", "encoding")}
    table, warnings, notes = optimize(load_market(args.folder), args.products, args.vary, **options)
    _print_table(table, [*warnings, *notes])


def _offers(args: argparse.Namespace) -> None:
    from rankwright.survey.offers.completions import load_completions
    from rankwright.survey.offers.menus import menu, shares

    completions = load_completions(args.folder)
    if args.command == "shares":
        _print_table(*shares(completions, args.offer))
    else:
        _print_table(*menu(completions, args.size, args.top))


def _print_table(table: Any, warnings: list[str]) -> None:
    from rankwright.files import csv_text

    for warning in warnings:
        print(f"rankwright: {warning}", file=sys.stderr)
    sys.stdout.buffer.write(csv_text(table).encode())


def _with_commands(doubt: Doubt, args: argparse.Namespace) -> str:
    """Return the doubt's message, with each piece of advice as a complete command to run next."""
    if args.command not in ("check", "analyze"):
        return doubt.cause  # the other commands do not take the advised options
    words = ["rankwright", args.command, f"./{args.file}" if args.file[0] == "-" else args.file]
    words += ["--long"] if getattr(args, "long", False) else []
    for name in ("save", "out", "cores", "seed", "profile"):
        if (value := getattr(args, name, None)) is not None:
            words += [f"--{name}", str(value)]
    lines = [doubt.cause]
    for condition, options in doubt.advice:
        flags = as_flags(with_more(_options_given(args), options))
        lines += [f"  {condition}:", f"    {shlex.join(words)} {flags}"]
    return "\n".join(lines)


_COMMANDS = {
    "check": _check,
    "analyze": _analyze,
    "experiment": _experiment,
    "predict": _predict,
    "shares": _shares,
    "optimize": _optimize,
    "menu": _offers,
    "replicate": replicate,
    **planning.COMMANDS,
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command in `argv`, and return its exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # the terminal may lack some characters
    args = parse(sys.argv[1:] if argv is None else argv)
    try:
        _COMMANDS[args.command](args)
        sys.stdout.flush()
    except BrokenPipeError:  # as in `rankwright check --long FILE | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Doubt as doubt:
        print(f"rankwright: {_with_commands(doubt, args)}", file=sys.stderr)
        return 1
    except (RankwrightError, OSError, MemoryError, KeyboardInterrupt) as error:
        print(f"rankwright: {explain(error) or error}", file=sys.stderr)
        return 130 if isinstance(error, KeyboardInterrupt) else 1
    return 0
