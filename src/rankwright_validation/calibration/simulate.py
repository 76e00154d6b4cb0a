"""This module simulates one survey of a design, as a table that a user might bring."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.options import InputOptions
from rankwright.planning.respondents import draw_departures, draw_noise, ranks_given, worths_to
from rankwright.survey.answers import Answers
from rankwright.survey.inputs.loading import load_inputs
from rankwright_validation.calibration.designs import Design

# The shares of the rare categories' levels.
LEVEL_SHARES = (0.5, 0.3, 0.1, 0.04, 0.02, 0.02, 0.01, 0.01)


class Simulated(NamedTuple):
    """This holds a table in layout `long`, the keywords for `analyze`, and people's true scores."""

    table: pd.DataFrame
    options: dict[str, Any]
    person_scores: Array


def item_names(design: Design) -> Array:
    return np.array([f"item {number:03}" for number in range(design.items)], dtype=object)


def planted_scores(design: Design) -> Array:
    scores = np.linspace(design.spread, -design.spread, design.items)
    scores[[0, -1]] += design.idol, -design.outcast
    return scores


def planted_effects(design: Design, column: str) -> "pd.Series[float]":
    """Return what heads on the coin, or one more unit of another column, adds to each score."""
    effects = np.zeros(design.items)
    if column == "coin":
        effects[[1, -2]] = design.effect, -design.effect
    elif column == "age":
        effects = _disagreement(design)
    return pd.Series(effects, item_names(design))


def _disagreement(design: Design) -> Array:
    """Return the direction in which people disagree. It differs from that of the shared scores."""
    return np.roll(np.linspace(1, -1, design.items), 2)


def analysed(simulated: Simulated) -> Answers:
    return answers_to(simulated.table, **simulated.options)


def answers_to(table: pd.DataFrame, **options: Any) -> Answers:
    inputs = load_inputs(table, InputOptions(**options))
    return Answers(survey=inputs.survey, reading=inputs.account, seed=0)


def simulate(design: Design, rng: np.random.Generator) -> Simulated:
    """Simulate one survey, and return its table, the options to read it, and the true scores."""
    people = _people(design, rng)
    person = np.repeat(np.arange(design.people), design.rankings_each)
    shown = _shown(design, person, rng)
    person_scores = _person_scores(design, people, rng)
    utilities = worths_to(person_scores, person, shown[..., None]) + _noise(design, shown, rng)
    prompts = np.zeros(0, dtype=int)
    if design.prompts:
        prompts = rng.permutation(len(person)) % design.prompts
        utilities += _prompt_scores(design, rng)[prompts[:, None], shown]
    ranks = _ranks(design, utilities)

    ranking = np.repeat(np.arange(len(person)), shown.shape[1])
    answers = {
        "respondent": person[ranking],
        "ranking": ranking,
        "item": item_names(design)[shown.ravel()],
        "rank": ranks.ravel(),
    }
    table = pd.DataFrame(answers).join(people, on="respondent")
    options: dict[str, Any] = {"unranked": "below" if design.top else "not-shown"}
    if design.column == "attribute":
        options["items"] = pd.DataFrame(
            {"attribute": rng.normal(size=design.items)}, item_names(design)
        )
    elif design.column == "price":
        table["price"] = rng.uniform(2, 5, len(table))
        options["varying"] = ["price"]
    elif design.column == "wave":
        table["wave"] = [f"wave {number}" for number in ranking % design.rankings_each]
        options["covariates"] = ["wave"]
    elif design.column == "topic":
        table["topic"] = np.where(prompts[ranking] % 2, "code", "prose")
        options["covariates"] = ["topic"]
    else:
        options["covariates"] = list(people.columns.drop("weight", errors="ignore"))
    if design.prompts:
        table["prompt_id"] = prompts[ranking]
    if design.weight_mean:
        options["weight"] = "weight"
    if design.column in ("coin", "wave", "rare categories", "topic"):
        options["by"] = [design.column]
    if design.late_item:
        table = table[(table["coin"] == "heads") | (table["item"] != item_names(design)[-1])]
    table = table.dropna(subset="rank")
    if design.counted:
        table = _counted(table)
        options["weight"] = "count"
    return Simulated(table, options, person_scores)


def _counted(table: pd.DataFrame) -> pd.DataFrame:
    """Merge the people who gave the same answers into the first of them, with a `count`."""
    ranks = table.pivot_table(index=["respondent", "coin"], columns="item", values="rank").fillna(0)
    alike = ranks.reset_index().groupby(["coin", *ranks.columns])["respondent"]
    counts = pd.Series(alike.size().to_numpy(), alike.first().to_numpy(), name="count")
    return table.join(counts, on="respondent", how="inner")


def _people(design: Design, rng: np.random.Generator) -> pd.DataFrame:
    people = pd.DataFrame(index=pd.RangeIndex(design.people))
    if design.weight_mean:
        people["weight"] = design.weight_mean * rng.lognormal(-0.5, 1, design.people)
    if design.column == "coin":
        people["coin"] = np.where(rng.permutation(design.people) % 2, "heads", "tails")
    elif design.column == "rare categories":
        people[design.column] = rng.choice(list("abcdefgh"), design.people, p=LEVEL_SHARES)
    elif design.column == "proxy":
        people["age"] = rng.normal(size=design.people)
        people["proxy"] = 0.7 * people["age"] + 0.7 * rng.normal(size=design.people)
    return people


def _person_scores(design: Design, people: pd.DataFrame, rng: np.random.Generator) -> Array:
    """Return the true score of each item (a column) for each person (a row)."""
    scores = planted_scores(design) + design.taste * _tastes(design, rng)
    disagreement = _disagreement(design)
    scores += design.camps * rng.choice([-1, 1], (design.people, 1)) * disagreement
    if design.weighted_taste:
        scores[:, 0] += design.weighted_taste * np.log(people["weight"].to_numpy())
    if design.effect:
        heads = people["coin"].to_numpy() == "heads"
        scores[heads, 1] += design.effect
        scores[heads, -2] -= design.effect
    if design.column == "proxy":
        scores += people[["age"]].to_numpy() * disagreement
    if design.consistency:
        scores *= rng.lognormal(0, design.consistency, (design.people, 1))
    return np.asarray(scores)


def _tastes(design: Design, rng: np.random.Generator) -> Array:
    degrees = 3 if design.shape == "heavy-tailed" else None
    tastes = draw_departures(design.people, design.items, rng, degrees)
    if design.shape == "skewed":
        keenness = rng.exponential(size=(design.people, 1)) - 1
        tastes = 0.2 * tastes + keenness * _disagreement(design)
    return tastes


def _prompt_scores(design: Design, rng: np.random.Generator) -> Array:
    """Return what each prompt (a row) adds to each item's score (a column)."""
    is_uneven = np.arange(design.items) < (design.uneven_items or design.items)
    return design.prompt_taste * is_uneven * rng.normal(size=(design.prompts, design.items))


def _noise(design: Design, shown: Array, rng: np.random.Generator) -> Array:
    """Return the random part of the utility of each item shown."""
    normal_sd = 1.0 if design.normal_noise else None
    noise = draw_noise(shown.shape, rng, normal_sd)
    if design.similarity:
        in_common = np.sqrt(design.similarity) * draw_noise((len(shown), 1), rng, normal_sd)
        noise = np.where(shown < 3, in_common + np.sqrt(1 - design.similarity) * noise, noise)
    tiredness = np.tile(np.linspace(0, design.fatigue, design.rankings_each), design.people)
    return np.asarray(noise * (1 + tiredness[:, None]))


def _shown(design: Design, person: Array, rng: np.random.Generator) -> Array:
    """Return the numbers of the items shown, with a row for each ranking."""
    priority = rng.random((len(person), design.items))
    if design.rare_item:
        priority[:, -1] = np.where(person == 0, -1, 2)
    return np.argsort(priority, axis=1)[:, : design.shown]


def _ranks(design: Design, utilities: Array) -> Array:
    ranks = ranks_given(utilities, design.tiers).astype(float)
    if design.draw_margin:
        ranks[np.ptp(utilities, axis=1) < design.draw_margin] = 1
    if design.top:
        ranks[ranks > design.top] = np.nan
    return ranks
