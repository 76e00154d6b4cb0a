"""The command line. It builds a config and runs the workflow; the library does the rest."""

import argparse
import io
import json
import logging
import os
import shlex
import sys
import textwrap
from collections.abc import Sequence
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from typing import Any

from rankwright import __version__
from rankwright.errors import RankwrightError
from rankwright.options import (
    FILE_OPTIONS,
    InputOptions,
    Option,
    ReadOptions,
    SurveyOptions,
    as_flags,
    flag_of,
    with_more,
)
from rankwright.readers.doubts import Doubt
from rankwright.workflow.environment import keep_caches_in, profile_flags
from rankwright.workflow.folder import (
    WORK,
    locked,
    publish_survey,
    refuse_foreign_results,
    refuse_full_disk,
    refuse_to_overwrite,
    survey_files,
)
from rankwright.workflow.job import explain

_PACKAGE = Path(__file__).resolve().parent
# An editable install leaves a stale copy of the workflow in the package: prefer the checkout's.
WORKFLOW = _PACKAGE.parent.parent if _PACKAGE.parent.name == "src" else _PACKAGE / "_workflow"
_PATHS = ("file", *FILE_OPTIONS)
_QUIET_RUN = ("--quiet", "all", "--workflow-profile=none")


class _Once(argparse.Action):
    """By itself, argparse would drop the first of two values in silence."""

    def __call__(self, parser: Any, args: Any, value: Any, flag: str | None = None) -> None:
        if getattr(args, self.dest) not in (None, value):
            parser.error(f"{flag} takes one value, but is given twice. Run once for each.")
        setattr(args, self.dest, value)


def _add_survey_options(parser: argparse.ArgumentParser, declared: dict[str, Option]) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="CSV, TSV, xlsx, SPSS, Parquet, JSON lines or PrefLib"
    )
    reading = parser.add_argument_group("how to read the survey")
    analysing = parser.add_argument_group("what to analyse")
    for name, option in declared.items():
        group = reading if name in ReadOptions.declared() else analysing
        option = replace(option, takes="repeated") if name == "question" else option
        group.add_argument(flag_of(name), dest=name, help=option.help, **_parsing(option))


def _parsing(option: Option) -> dict[str, Any]:
    """What argparse needs to know of an option."""
    if option.takes == "switch":
        return {"action": "store_const", "const": True}
    by_kind: dict[str, dict[str, Any]] = {
        "text": {"action": _Once, "choices": option.choices or None},
        "number": {"action": _Once, "type": int},
        "words": {"action": "extend", "nargs": "+"},
        "repeated": {"action": "append"},
    }
    return {"metavar": option.metavar, **by_kind[option.takes]}


def _add_run_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", required=True, type=Path, metavar="DIR", help="the folder for the results")
    add("--cores", metavar="N", help="how many cores to use (default: all)")
    add("--seed", type=int, metavar="N", help="the master seed (default: 1)")
    add("--profile", metavar="DIR", help="a Snakemake profile; 'slurm' is built in")
    parser.epilog = "Whatever follows a lone -- is passed on to Snakemake."


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("rankwright", description="Learn from rankings.")
    parser.add_argument("--version", action="version", version=f"rankwright {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    check = commands.add_parser("check", help="say how a survey file is read")
    _add_survey_options(check, InputOptions.declared())
    check.add_argument("--long", action="store_true", help="print it as ranking,item,rank")
    check.add_argument("--save", type=Path, metavar="FILE", help="write the reading, for --reading")
    analyze = commands.add_parser("analyze", help="analyse a survey and write its report")
    _add_survey_options(analyze, SurveyOptions.declared())
    _add_run_options(analyze)
    predict = commands.add_parser("predict", help="place new items, or order for new respondents")
    predict.add_argument("model", metavar="MODEL", help="the model.json that analyze wrote")
    predict.add_argument("--items", metavar="FILE", help="new items and their attributes")
    predict.add_argument("--respondents", metavar="FILE", help="new respondents' covariates")
    predict.add_argument("--encoding", metavar="NAME", help="for text that is not UTF-8")
    experiment = commands.add_parser("experiment", help="compare methods on data sets")
    experiment.add_argument(
        "file", metavar="FILE", help="the experiment as YAML, or the name of one that is shipped"
    )
    _add_run_options(experiment)
    experiment.add_argument("--repeats", type=int, metavar="N", help="in place of the file's")
    experiment.add_argument("--kebi", metavar="PATH", help="the wheel of scikit-lr 0.2.0")
    experiment.add_argument("--sushi", metavar="PATH", help="the SUSHI folder or zip")
    shares = commands.add_parser("shares", help="first choices among some items or products")
    menu = commands.add_parser("menu", help="the sets of items that please the most people")
    for command in (shares, menu):
        command.add_argument("folder", metavar="DIR", help="the folder that analyze wrote")
    offered = shares.add_mutually_exclusive_group(required=True)
    offered.add_argument("--offer", nargs="+", action="extend", metavar="ITEM", help="the items")
    offered.add_argument("--products", metavar="FILE", help="a row each, and their attributes")
    shares.add_argument("--curves", action="store_true", help="vary each product's price in turn")
    shares.add_argument("--encoding", metavar="NAME", help="for text that is not UTF-8")
    menu.add_argument("--size", required=True, type=int, metavar="K", help="items on a menu")
    menu.add_argument(
        "--top",
        type=int,
        default=1,
        metavar="T",
        help="one of a person's top T will do (default: 1)",
    )
    replicate = commands.add_parser("replicate", help="replicate the two papers")
    replicate.add_argument(
        "target",
        nargs="?",
        default="all",
        metavar="TARGET",
        help="all (the default), ordering, label_ranking, full, benchmark, calibration, timing, "
        "or a file",
    )
    _add_run_options(replicate)
    replicate.add_argument("--sushi", metavar="PATH", help="the SUSHI folder or zip")
    replicate.add_argument("--configfile", metavar="FILE", help="further settings, as YAML")
    return parser


def _options_given(args: argparse.Namespace) -> dict[str, Any]:
    values = {name: getattr(args, name, None) for name in SurveyOptions.declared()}
    if len(set(args.question or ())) == 1:
        values["question"] = args.question[0]
    return {name: value for name, value in values.items() if value is not None}


def _check(args: argparse.Namespace) -> None:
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
    # Read here first, so that a fault in the files is one message and leaves nothing behind.
    for question, options in by_question.items():
        _describe_survey(args.file, question, options)
    questions = several(by_question)
    survey = {"file": args.file, **given, **({"question": questions} if questions else {})}
    inputs = {key: str(Path(survey[key]).absolute()) for key in _PATHS if key in survey}
    refuse_to_overwrite(args.out, list(inputs.values()), survey_files(args.out / WORK, questions))
    with locked(args.out) as work:
        config = {"surveys": {"survey": survey | inputs}}
        defaults = profile_flags(WORKFLOW / "profiles/default/config.yaml")
        more = [*defaults, *_QUIET_RUN, *args.passed_on, "--", "surveys"]
        _run_workflow(args, work, work, config, more)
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
    # Checked here first, so that a mistake is one message and leaves nothing behind.
    checked = check_experiment(file, args.out, args.repeats)
    for note in checked.notes:
        print(note, flush=True)
    copies = {key: getattr(args, key) for key in ("kebi", "sushi")}
    config: dict[str, Any] = {key: str(Path(at).absolute()) for key, at in copies.items() if at}
    with locked(args.out) as work:
        config["experiments"] = {"experiment": checked.saved_in(work)}
        defaults = profile_flags(WORKFLOW / "profiles/default/config.yaml")
        more = [*defaults, *_QUIET_RUN, "--keep-going", *args.passed_on, "--", "experiments"]
        _run_workflow(args, work, work, config, more)
        failures = publish_experiment(work / "results/experiments/experiment", args.out, checked)
    print(f"The report is {args.out / 'report.html'}")
    if failures:
        raise RankwrightError(
            f"{failures} of the runs failed, as {args.out / 'failures.csv'} lists. The logs are in "
            f"{work / 'logs/experiments'}. Repeating the command tries them again."
        )


def _predict(args: argparse.Namespace) -> None:
    from rankwright.survey.model import load_model
    from rankwright.survey.predict import predict

    _print_table(*predict(load_model(args.model), args.items, args.respondents, args.encoding))


def _shares(args: argparse.Namespace) -> None:
    if args.products is None and args.curves:
        raise RankwrightError("--curves needs --products.")
    if args.products is None:
        _offers(args)
        return
    from rankwright.survey.products.market import load_market
    from rankwright.survey.products.simulator import simulate

    _print_table(*simulate(load_market(args.folder), args.products, args.curves, args.encoding))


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


def _replicate(args: argparse.Namespace) -> None:
    from rankwright.workflow.config import read_config

    config = read_config(Path(args.configfile)) if args.configfile else {}
    if args.sushi:
        config["sushi"] = str(Path(args.sushi).absolute())
    refuse_foreign_results(args.out)
    with locked(args.out) as work:
        _run_workflow(args, args.out, work, config, [*args.passed_on, "--", args.target])
    print(f"The results are in {args.out / 'results'}")


def _run_workflow(
    args: argparse.Namespace, folder: Path, work: Path, config: dict[str, Any], more: list[str]
) -> None:
    """In this process, so that killing the command leaves no Snakemake behind."""
    from snakemake.cli import main as snakemake
    from snakemake.logging import logger

    from rankwright.files import write_text

    keep_caches_in(work / "cache")
    seed = {} if args.seed is None else {"seed": args.seed}
    write_text(work / "config.json", json.dumps(config | seed, default=str))
    command = ["--snakefile", str(WORKFLOW / "Snakefile"), "--nolock"]
    if args.cores or not args.profile:  # a profile may set its own
        command += ["--cores", args.cores or "all"]
    command += ["--configfile", str((work / "config.json").absolute()), *_profile(args.profile)]
    errors: list[str] = []

    def keep_errors(record: logging.LogRecord) -> bool:
        """A quiet Snakemake hides even its own errors. A failed step has told of its own."""
        if record.levelno >= logging.ERROR and "--quiet" in more:
            errors.append(record.getMessage())
        return True

    logger.addFilter(keep_errors)
    try:
        with chdir(folder):
            snakemake([*command, *more])
    except SystemExit as stop:
        if isinstance(stop.code, str):
            raise
        if stop.code:
            refuse_full_disk(folder)
            if errors and not errors[0].startswith("RuleException"):
                print(errors[0], file=sys.stderr)
            raise RankwrightError(
                f"The run did not finish; its logs are in {folder / 'logs'}. "
                "Repeating the command carries on."
            ) from None


def _profile(name: str | None) -> list[str]:
    if name is None:
        return []
    for folder in (Path(name), WORKFLOW / name, WORKFLOW / "profiles" / name):
        if folder.is_dir() and any(folder.glob("*.yaml")):
            return ["--profile", str(folder.absolute())]
    return ["--profile", name]


def _with_commands(doubt: Doubt, args: argparse.Namespace) -> str:
    """Each piece of advice as the whole command to run next."""
    if args.command not in ("check", "analyze"):
        return str(doubt)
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
    "menu": _offers,
    "replicate": _replicate,
}


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may lack an item's letters
    words = list(sys.argv[1:] if argv is None else argv)
    cut = words.index("--") if "--" in words else len(words)
    args = build_parser().parse_args(words[:cut], argparse.Namespace(passed_on=words[cut + 1 :]))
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
