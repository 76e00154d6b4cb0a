"""Each command in docs/recipes.md is run on a made-up file of its tool's shape."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

from rankwright.cli import main
from rankwright.options import InputOptions
from rankwright.survey.inputs.loading import load_inputs

from .small_files import options_from

PAGE = (Path(__file__).parents[2] / "docs" / "recipes.md").read_text(encoding="utf-8")
COMMANDS = dict(re.findall(r"^rankwright check (\S+)(.*)$", PAGE.replace("\\\n", ""), re.MULTILINE))
N_TASKS = 60
PERSON = np.arange(N_TASKS) // 6 + 1


class Made(NamedTuple):
    """This holds a file's table, and what has to be read from it."""

    table: pd.DataFrame
    winners: list
    attributes: set
    respondents: int


def by_option(rng, width, **attributes):
    """Return a row for each option, with each task's winning position."""
    task, position = np.indices((N_TASKS, width)).reshape(2, -1)
    picks = rng.integers(width, size=N_TASKS)
    table = pd.DataFrame({"id": PERSON[task], "task": task + 1, "alt": position + 1})
    table["choice"] = 1 * (position == picks[task])
    drawn = {name: rng.choice(values, len(task)) for name, values in attributes.items()}
    return table.assign(**drawn), picks


def side_by_side(rng, headers):
    return {header: rng.integers(10, 99, N_TASKS) for header in headers.split()}


def yogurt(rng):
    brands = np.array(["dannon", "hiland", "weight", "yoplait"])
    table, picks = by_option(rng, 4, price=[6.1, 7.9, 10.8], feat=[0, 0, 1])
    table = table.assign(brand=brands[table["alt"] - 1]).rename(columns={"task": "obsID"})
    return Made(table, brands[picks], {"price", "feat"}, 10)


def cars(rng):
    flags = dict.fromkeys(["phevFastcharge", "bevFastcharge"], (0, 1))
    table, picks = by_option(rng, 3, price=[15, 20, 32], **flags)
    engines = ["hev", "phev10", "phev20", "phev40", "bev75", "bev100", "bev150"]
    table[engines] = np.eye(8, 7, dtype=int)[rng.integers(8, size=len(table))]
    table = table.drop(columns="alt").rename(columns={"task": "obsnum"}).assign(weights=0.4)
    return Made(table, [f"option {pick + 1}" for pick in picks], {"engine", "price", *flags}, 10)


def heating(rng):
    systems = ["gc", "gr", "ec", "er", "hp"]
    costs = " ".join(f"{cost}.{system}" for cost in ("ic", "oc") for system in systems)
    table = pd.DataFrame({"idcase": range(1, N_TASKS + 1), "depvar": rng.choice(systems, N_TASKS)})
    table = table.assign(**side_by_side(rng, f"{costs} income agehed rooms"))
    return Made(table, table["depvar"], {"ic", "oc"}, N_TASKS)


def train(rng):
    picks = rng.integers(2, size=N_TASKS)
    table = pd.DataFrame({"id": PERSON, "choiceid": range(1, N_TASKS + 1)})
    table["choice"] = np.array(["A", "B"])[picks]
    table = table.assign(**side_by_side(rng, "price_A time_A price_B time_B"))
    return Made(table, [f"option {pick + 1}" for pick in picks], {"price", "time"}, 10)


def mode_canada(rng):
    modes = np.array(["train", "air", "car"])
    attributes = dict.fromkeys(["cost", "ivt", "ovt", "freq"], range(9))
    table, picks = by_option(rng, 3, **attributes)
    table = table.assign(alt=modes[table["alt"] - 1]).rename(columns={"task": "case"})
    return Made(table.drop(columns="id"), modes[picks], set(attributes), N_TASKS)


def numbered_picks(rng, modes, availability):
    picks = rng.integers(len(modes), size=N_TASKS)
    offered = (rng.random((N_TASKS, len(modes))) < 0.9) | (picks[:, None] == range(len(modes)))
    offered[:, 1] = offered[:, 2] = True
    return pd.DataFrame(1 * offered, columns=list(map(availability.format, modes))), picks


def apollo(rng):
    modes = np.array(["car", "bus", "air", "rail"])
    table, picks = numbered_picks(rng, modes, "av_{}")
    is_stated = np.arange(N_TASKS) % 6 > 0
    headers = " ".join(f"time_{mode} cost_{mode} access_{mode}" for mode in modes)
    table = table.assign(ID=PERSON, RP=1 * ~is_stated, SP=1 * is_stated, choice=picks + 1)
    table = table.assign(**side_by_side(rng, f"{headers} income")).drop(columns="access_car")
    table[["service_air", "service_rail"]] = rng.integers(1, 4, (N_TASKS, 2)) * is_stated[:, None]
    attributes = {"time", "cost", "access", "service"}
    return Made(table.sort_index(axis=1), modes[picks[is_stated]], attributes, 10)


def swissmetro(rng):
    modes = np.array(["TRAIN", "SM", "CAR"])
    table, picks = numbered_picks(rng, modes, "{}_AV")
    headers = "TRAIN_TT TRAIN_CO TRAIN_HE SM_TT SM_CO SM_HE CAR_TT CAR_CO LUGGAGE"
    is_answered = np.arange(N_TASKS) % 10 > 0
    table = table.assign(ID=PERSON, GA=1 * (PERSON == 3), CHOICE=(picks + 1) * is_answered)
    winners = modes[picks[is_answered & (PERSON != 3)]]
    return Made(table.assign(**side_by_side(rng, headers)), winners, {"time", "cost", "headway"}, 9)


def sawtooth(rng):
    design, _ = by_option(rng, 3, **{"Att 1 - Brand": [1, 2, 3], "Att 2 - Size": [0, 1, 2]})
    design["task"] = (design["task"] - 1) % 6 + 1
    names = {"id": "Version", "task": "Task", "alt": "Concept"}
    design.drop(columns="choice").rename(columns=names).to_csv("design.csv", index=False)
    picks, would_buy = rng.integers(1, [[[4]], [[3]]], (2, 10, 6))
    table = pd.DataFrame({"sys_RespNum": range(1, 11), "sys_CBCVersion_CBC": range(10, 0, -1)})
    for task in range(6):
        table[f"CBC_Random{task + 1}"] = picks[:, task]
        table[f"CBC_Random{task + 1}_none"] = would_buy[:, task]
    winners = np.where(would_buy == 2, "none", np.char.add("option ", picks.astype(str))).ravel()
    return Made(table, winners, {"Att 1 - Brand", "Att 2 - Size"}, 10)


def fastchat(rng):
    models = np.array([rng.choice(["wren", "tern", "kite"], 2, replace=False) for _ in PERSON])
    verdicts = rng.choice(4, (N_TASKS, 2), p=[0.4, 0.4, 0.1, 0.1])
    table = pd.DataFrame({"question_id": PERSON, "model_1": models[:, 0], "model_2": models[:, 1]})
    table[["g1_winner", "g2_winner"]] = np.array(["model_1", "model_2", "tie", "error"])[verdicts]
    table = table.assign(judge=[["gpt-4", "pair-v2"]] * N_TASKS, turn=1)
    winners = [
        pair[verdict] if verdict < 2 else "draw"
        for pair, both in zip(models, verdicts, strict=True)
        for verdict in both[both < 3]
    ]
    return Made(table, winners, set(), 1)


def alpaca_eval(rng):
    preference = np.append([0, 1, 1.5, 2], 1 + rng.random(N_TASKS - 4))
    rivals = rng.choice(["tern", "kite"], N_TASKS)
    table = pd.DataFrame({"instruction": [f"Write poem {number}." for number in PERSON]})
    table = table.assign(output_1="a", generator_1="base", output_2="b", generator_2=rivals)
    winners = np.where(preference > 1.5, rivals, "base")
    winners[[0, 2]] = "draw"
    return Made(table.assign(annotator="auto", preference=preference), winners, set(), 1)


MAKERS = {
    "yogurt.csv": yogurt,
    "cars_us.csv": cars,
    "Heating.csv": heating,
    "Train.csv": train,
    "ModeCanada.csv": mode_canada,
    "apollo_modeChoiceData.csv": apollo,
    "swissmetro.dat": swissmetro,
    "answers.csv": sawtooth,
    "gpt-4_pair.jsonl": fastchat,
    "annotations.json": alpaca_eval,
}


@pytest.mark.parametrize("name", sorted({*COMMANDS, *MAKERS}))
def test_a_recipe_reads_its_file(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = MAKERS[name](np.random.default_rng(1))
    if ".json" in name:
        made.table.to_json(name, orient="records", lines=name.endswith("l"))
    else:
        made.table.to_csv(name, sep="," if name.endswith("csv") else "\t", index=False)
    assert main(["check", name, *shlex.split(COMMANDS[name])]) == 0
    survey, account = load_inputs(name, InputOptions(**options_from(COMMANDS[name])))
    firsts = [survey.rankings.order(row)[0] for row in range(account.rankings)]
    assert ["draw" if isinstance(first, list) else first for first in firsts] == list(made.winners)
    assert (set(survey.varying), account.respondents) == (made.attributes, made.respondents)
    assert len(set(survey.rankings.prompts)) == (10 if ".json" in name else 0)
