"""These helpers write a file on one line, with " / " between rows and orders as "a > b = c"."""

import re
import shlex

from rankwright import read_rankings
from rankwright.cli import build_parser, main
from rankwright.options import ReadOptions

from .writers import orders_of


def as_text(rankings):
    orders = orders_of(rankings)
    return " / ".join(" > ".join(" = ".join(sorted(tied)) for tied in order) for order in orders)


def options_from(flags):
    parsed = vars(build_parser().parse_args(["check", "file", *shlex.split(flags)]))
    parsed["question"] = next(iter(parsed["question"] or ()), None)
    return {name: parsed[name] for name in ReadOptions.declared()}


def follow_advice(path, capsys, *flags):
    """Run each command that `check` advises, and return its rankings as text, keyed by flags."""
    out = path.with_name("long.csv")
    status = main(["check", str(path), "--long", *flags])
    said = capsys.readouterr().err
    opening = f"rankwright check {shlex.quote(str(path))} --long "
    advised = [line.strip().removeprefix(opening) for line in said.splitlines() if opening in line]
    if status == 0:  # it goes on without --unranked, and says what would be needed
        advised = re.findall("--unranked [a-z-]+", said)
    results = {}
    for own in advised:
        assert main(shlex.split(opening + own)[1:]) == 0
        out.write_text(capsys.readouterr().out, encoding="utf-8")
        unranked = "below" if "--unranked below" in own or "ballots" in own else "not-shown"
        results[own] = as_text(read_rankings(out, unranked=unranked))
    return results


def qualtrics(codes, texts, *rows):
    ids = ",".join("{'ImportId': 'x'}" for _ in codes.split(","))
    return " / ".join([codes, texts, ids, *rows])


def grid(question, code, items="abc"):
    """Return the codes and the texts of one Qualtrics question."""
    codes = ",".join(f"{code}_{at}" for at in range(1, len(items) + 1))
    return codes, ",".join(f"{question} - {item}" for item in items)


def two_tasks(question, *rows):
    headers = zip(grid(question, "Q1", "abcd"), grid(question, "Q2", "abcd"), strict=True)
    return qualtrics(*map(",".join, headers), *rows)


DUELS = "Ash > Elm / Fir > Elm / Ash = Fir"
