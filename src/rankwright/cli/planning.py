"""This module defines and carries out the commands that plan a study."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rankwright.cli.run_options import add_run_options
from rankwright.errors import RankwrightError
from rankwright.planning.sizes import USUAL_SIZES

POWER_FILES = ("power.csv", "power.png", "report.html")
_ENCODING = "the files' encoding, if it is not UTF-8"


def add_commands(commands: Any) -> None:
    """Add `design` and `power` to the parser's commands."""
    design = commands.add_parser("design", help="choose what each task of a survey shows")
    add = design.add_mutually_exclusive_group(required=True).add_argument
    add("--items", metavar="FILE", help="the items, one on each line")
    add("--attributes", metavar="FILE", help="for products, a table of attribute and level")
    add = design.add_argument
    add("--shown", type=int, metavar="N", help="options in a task (default: 4 items, 3 products)")
    add(
        "--tasks",
        type=int,
        metavar="N",
        help="tasks for each person (default: each item three times, or 12 among products)",
    )
    add("--versions", type=int, metavar="N", help="different questionnaires (default: 1)")
    add(
        "--prohibit",
        metavar="FILE",
        help="a row for each group of items that must not meet, or each combination of levels",
    )
    add("--none", action="store_true", help='also offer "none of these" in each task')
    add("--priors", metavar="FILE", help="expected part-worths: attribute, level and mean")
    add("--sparse", action="store_true", help="allow versions too short to link all the items")
    add("--seed", type=int, metavar="N", help="the seed (default: 1)")
    add("--encoding", metavar="NAME", help=_ENCODING)
    add("--out", type=Path, metavar="FILE", help="the CSV file to write (default: print it)")

    power = commands.add_parser("power", help="find how many people a design needs")
    power.add_argument("design", metavar="DESIGN", help="the file that rankwright design wrote")
    add = power.add_mutually_exclusive_group(required=True).add_argument
    add("--effects", metavar="FILE", help="item, score and sd, or the columns of partworths.csv")
    add("--pilot", metavar="DIR", help="the folder that analyze wrote for a pilot")
    add = power.add_argument
    add(
        "--sizes",
        nargs="+",
        type=int,
        default=USUAL_SIZES,
        metavar="N",
        help=f"numbers of respondents (default: {' '.join(map(str, USUAL_SIZES))})",
    )
    add(
        "--answer",
        choices=("rank", "best", "best-worst"),
        help="what people give in a task of items (default: rank)",
    )
    add("--encoding", metavar="NAME", help=_ENCODING)
    add_run_options(power)


def _design(args: argparse.Namespace) -> None:
    from rankwright.files import csv_text, write_text
    from rankwright.planning.designing import design

    given = {name: value for name, value in vars(args).items() if value is not None}
    table = design(**{name: given[name] for name in given.keys() - {"command", "passed_on", "out"}})
    text = csv_text(table)
    if args.out is None:
        sys.stdout.buffer.write(text.encode())
    elif args.out.exists() and args.out.read_bytes() not in (b"", text.encode()):
        # Without the design that was fielded, its answers mean nothing.
        raise RankwrightError(f"{args.out} exists and differs. Move it, or choose another --out.")
    else:
        write_text(args.out, text)
    print("\n".join(table.attrs["notes"]), file=sys.stdout if args.out else sys.stderr)


def _power(args: argparse.Namespace) -> None:
    from rankwright.cli.job_counter import JobCounter
    from rankwright.cli.running import run_workflow
    from rankwright.planning.sample_size import checked_sizes
    from rankwright.planning.study import plan_study
    from rankwright.workflow.folder import locked, publish, refuse_to_overwrite

    # Read the files before the workflow starts, so that a fault gives one message and no output.
    sizes = checked_sizes(args.sizes)
    plan_study(args.design, args.effects, args.pilot, args.answer, args.encoding)
    given = {key: getattr(args, key) for key in ("design", "effects", "pilot")}
    paths = {key: str(Path(path).absolute()) for key, path in given.items() if path}
    inputs = [*paths.values(), *map(str, Path(args.pilot).glob("*.html") if args.pilot else ())]
    refuse_to_overwrite(args.out, inputs, POWER_FILES)
    study = {**paths, "sizes": sizes, "answer": args.answer, "encoding": args.encoding}
    with locked(args.out) as work:
        config = {"power": {"study": study}}
        run_workflow(args, work, work, config, ["power"], args.passed_on, watch=JobCounter())
        results = work / "results/power/study"
        publish(results, args.out, inputs, POWER_FILES)
        advice = (results / "advice.txt").read_text(encoding="utf-8")
    print(f"The report is {args.out / 'report.html'}\n{advice}", end="")


COMMANDS: dict[str, Callable[[argparse.Namespace], None]] = {"design": _design, "power": _power}
