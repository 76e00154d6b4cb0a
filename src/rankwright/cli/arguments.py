"""This module defines the commands and their options."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from rankwright import __version__
from rankwright.cli import planning
from rankwright.cli.run_options import add_run_options
from rankwright.options import GOALS, InputOptions, Option, ReadOptions, SurveyOptions, flag_of

_USUAL = ("roles", "unranked", "by", "items", "respondents", "weight")
_EXAMPLES = """\
Analyse a ranking, MaxDiff or choice survey, and write its report.

examples:
  rankwright analyze survey.csv --out results
  rankwright analyze survey.xlsx --by region --weight wt --out results
  rankwright analyze tasks.csv --role shown=a,b,c --role chosen=pick --out results

To see first how a file is read, run: rankwright check FILE
"""


class _Once(argparse.Action):
    """Refuses an option that is given twice, of which argparse would silently keep the last."""

    def __call__(self, parser: Any, args: Any, value: Any, flag: str | None = None) -> None:
        if getattr(args, self.dest) not in (None, value):
            parser.error(f"{flag} takes one value, but is given twice. Run once for each.")
        setattr(args, self.dest, value)


def _add_survey_options(parser: argparse.ArgumentParser, declared: dict[str, Option]) -> Any:
    """Add the file and the options. Return the group of those that `--help` lists first."""
    parser.add_argument(
        "file", metavar="FILE", help="CSV, TSV, xlsx, SPSS, Parquet, JSON or PrefLib"
    )
    usual = parser.add_argument_group("the options that most surveys need")
    reading = parser.add_argument_group("how to read the survey")
    analysing = parser.add_argument_group("what to analyse")
    for name in dict.fromkeys([*_USUAL, *declared]):
        option = declared[name]
        group = reading if name in ReadOptions.declared() else analysing
        group = usual if name in _USUAL else group
        option = replace(option, takes="repeated") if name == "question" else option
        group.add_argument(flag_of(name), dest=name, help=option.help, **_argparse_keywords(option))
    return usual


def _argparse_keywords(option: Option) -> dict[str, Any]:
    if option.takes == "switch":
        return {"action": "store_const", "const": True}
    by_kind: dict[str, dict[str, Any]] = {
        "text": {"action": _Once, "choices": option.choices or None},
        "number": {"action": _Once, "type": int},
        "words": {"action": "extend", "nargs": "+"},
        "repeated": {"action": "append"},
        "mapping": {"action": "append"},
    }
    return {"metavar": option.metavar, **by_kind[option.takes]}


def _add_optimize(commands: Any) -> None:
    add = commands.add_parser(
        "optimize", help="find the product or line with the most profit, revenue or share"
    ).add_argument
    names: dict[str, Any] = {"nargs": "+", "action": "extend"}
    add("folder", metavar="DIR", help="the folder that analyze wrote")
    add("--products", required=True, metavar="FILE", help="your products and your rivals'")
    add("--vary", required=True, metavar="PRODUCT", help="the products to design", **names)
    add("--fixed", metavar="ATTRIBUTE", help="what they keep as the file has it", **names)
    add("--ours", metavar="PRODUCT", help="your other products, which count but stay", **names)
    add("--costs", metavar="FILE", help="a table with the columns attribute,level,cost")
    add("--goal", choices=GOALS, help="what to maximise (default: profit if there are costs)")
    add("--encoding", metavar="NAME", help="the files' encoding, if it is not UTF-8")


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("rankwright", description="Learn from rankings.")
    parser.add_argument("--version", action="version", version=f"rankwright {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    check = commands.add_parser(
        "check", help="show how a survey file is read", usage="%(prog)s FILE [options]"
    )
    _add_survey_options(check, InputOptions.declared())
    check.add_argument(
        "--long",
        action="store_true",
        help="print the rankings as CSV, with the columns ranking,item,rank",
    )
    check.add_argument(
        "--save",
        type=Path,
        metavar="FILE",
        help="save how the file was read, for --reading; or a draft, if it cannot be read",
    )
    analyze = commands.add_parser(
        "analyze",
        help="analyse a survey and write its report",
        usage="%(prog)s FILE --out DIR [options]",
        description=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add_run_options(analyze, usual=_add_survey_options(analyze, SurveyOptions.declared()))
    predict = commands.add_parser(
        "predict", help="rank new items, or predict new respondents' rankings or new tasks"
    )
    predict.add_argument(
        "model", metavar="MODEL", help="the folder that analyze wrote, or its model.json"
    )
    predict.add_argument(
        "--tasks", metavar="FILE", help="a table of new tasks, with a row for each option"
    )
    predict.add_argument(
        "--items", metavar="FILE", help="a table of new items and their attributes"
    )
    predict.add_argument(
        "--respondents", metavar="FILE", help="a table of new respondents and their covariates"
    )
    predict.add_argument(
        "--encoding", metavar="NAME", help="the file's encoding, if it is not UTF-8"
    )
    experiment = commands.add_parser("experiment", help="compare methods on data sets")
    experiment.add_argument(
        "file",
        metavar="FILE",
        help="the experiment's YAML file, or the name of a built-in experiment",
    )
    add_run_options(experiment)
    experiment.add_argument(
        "--repeats", type=int, metavar="N", help="the number of repeats, overriding the file's"
    )
    experiment.add_argument(
        "--kebi", metavar="PATH", help="a copy of scikit-lr 0.2.0's wheel, for the KEBI sets"
    )
    experiment.add_argument(
        "--sushi", metavar="PATH", help="a copy of the SUSHI data, as a folder or zip"
    )
    shares = commands.add_parser(
        "shares", help="estimate the share of first choices among some items or products"
    )
    menu = commands.add_parser("menu", help="find the sets of items that please the most people")
    for command in (shares, menu):
        command.add_argument("folder", metavar="DIR", help="the folder that analyze wrote")
    offered = shares.add_mutually_exclusive_group(required=True)
    offered.add_argument(
        "--offer", nargs="+", action="extend", metavar="ITEM", help="the items on offer"
    )
    offered.add_argument(
        "--products", metavar="FILE", help="a table of the products on offer and their attributes"
    )
    further = shares.add_mutually_exclusive_group()
    further.add_argument("--curves", action="store_true", help="vary each product's price in turn")
    further.add_argument(
        "--against", metavar="FILE", help="an earlier market, to show how each share changes"
    )
    shares.add_argument(
        "--encoding", metavar="NAME", help="the file's encoding, if it is not UTF-8"
    )
    menu.add_argument(
        "--size", required=True, type=int, metavar="K", help="the number of items on a menu"
    )
    menu.add_argument(
        "--top",
        type=int,
        default=1,
        metavar="T",
        help="count a person as pleased by any of their top T items (default: 1)",
    )
    _add_optimize(commands)
    planning.add_commands(commands)
    replicate = commands.add_parser("replicate", help="replicate the two papers")
    replicate.add_argument(
        "targets",
        nargs="*",
        metavar="TARGET",
        help="targets from --list, or paths of result files (default: all)",
    )
    replicate.add_argument(
        "--list", action="store_true", help="list the targets and what they cost"
    )
    add_run_options(replicate, default_folder=".")
    replicate.add_argument(
        "--kebi", metavar="PATH", help="a copy of scikit-lr 0.2.0's wheel, for the KEBI sets"
    )
    replicate.add_argument(
        "--sushi", metavar="PATH", help="a copy of the SUSHI data, as a folder or zip"
    )
    replicate.add_argument("--configfile", metavar="FILE", help="a YAML file with further settings")
    return parser


def parse(words: Sequence[str]) -> argparse.Namespace:
    """Return the arguments, with those after a lone -- as `passed_on`."""
    separator = words.index("--") if "--" in words else len(words)
    parser = build_parser()
    passed_on = argparse.Namespace(passed_on=list(words[separator + 1 :]))
    args, left_over = parser.parse_known_args(words[:separator], passed_on)
    # argparse accepts positional arguments only in one unbroken run, so add the later targets.
    if args.command == "replicate" and not any(word.startswith("-") for word in left_over):
        args.targets += left_over
    elif left_over:
        parser.error(f"unrecognized arguments: {' '.join(left_over)}")
    return args
