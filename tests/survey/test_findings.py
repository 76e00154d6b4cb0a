"""Each kind of sentence appears where it must, and stays away where it must not."""

import re

import numpy as np
import pandas as pd
import pytest

from rankwright import Rankings, analyze

STEEP = [2, 1, 0, -1]


def orders(**counts):
    """`orders(ABC=3)` is three people who put A first and C last."""
    lists = [list(order) for order, count in counts.items() for _ in range(count)]
    return Rankings.from_orders(lists)


def long_table(ranks, **columns):
    table = ranks.reset_index(drop=True).stack().rename("rank")
    return table.rename_axis(["ranking", "item"]).reset_index().assign(**columns)


def ballots(**counts):
    rows = [
        [*order, *["undervote"] * (3 - len(order))]
        for order in counts
        for _ in range(counts[order])
    ]
    return pd.DataFrame(rows, columns=["Rank 1", "Rank 2", "Rank 3"])


def tasks(ranked, **columns):
    table = long_table(ranked(STEEP, 60)).rename(columns={"ranking": "task"})
    return table.assign(respondent=table["task"] // 3, **columns).drop(columns="rank")


def with_attributes(ranked, effects, n_items=12, spare=0):
    rng = np.random.default_rng(1)
    names = [*"ABCDEFGHIJKLMNOP"[:n_items], *["new"] * spare]
    items = pd.DataFrame(rng.normal(size=(len(names), len(effects))), names).add_prefix("a")
    scores = items[:n_items] @ effects + rng.normal(0, 0.1, n_items)
    return {"survey": ranked(scores, 60), "items": items}


def with_covariates(ranked, effects, people=150):
    covariates = np.random.default_rng(1).normal(size=(people, len(effects)))
    survey = ranked(np.outer(covariates @ effects, [1, 0, -1]))
    return {"survey": survey, "respondents": pd.DataFrame(covariates, survey.index).add_prefix("c")}


def with_price(ranked, scores, effect):
    price = np.random.default_rng(1).normal(size=(80, 3))
    survey = long_table(ranked(scores + effect * price), price=price.ravel())
    return {"survey": survey, "varying": ["price"]}


def judged(ranked, judges):
    table = long_table(ranked(STEEP, 30))
    return {"survey": table.assign(respondent=table["ranking"] % judges)}


def camps(ranked):
    return ranked(np.tile([[3, 0, 0, -3], [-3, 0, 0, 3], [3, 0, 0, -3]], (100, 1)))


def with_a_minority(ranked):
    most, few = [6, 4, 2, 1, 0, -8], [6, 4, 2, 1, 0, 9]
    return {"survey": ranked(np.tile([most, most, most, few, few], (80, 1)))}


def by_town(ranked, difference):
    survey = ranked(np.outer([0, 1] * 40, difference) + np.array([0, 1, 1]))
    return {"survey": survey.assign(town=["north", "south"] * 40), "by": ["town"]}


def duels(ranked):
    a_wins = ranked([1, 0], 60)["A"] == 1
    return pd.DataFrame({"winner": np.where(a_wins, "A", "B"), "loser": np.where(a_wins, "B", "A")})


# Each survey, and every kind of finding that it must have. It must have no other.
CASES = {
    "clear": (lambda r: {"survey": r(STEEP, 80)}, "winner, last, preference"),
    "noise": (lambda r: {"survey": r([0] * 5, 80), "segments": None}, "no preference, one segment"),
    "level at both ends": (
        lambda r: {"survey": r([1, 1, -1, -1], 60)},
        "no clear winner, preference",
    ),
    "two groups": (
        lambda r: {"survey": orders(AB=20, BA=3, CD=20, DC=3), "unranked": "not-shown"},
        "groups, preference, record",
    ),
    "a divisive favourite": (
        lambda r: {"survey": orders(ABCD=90, ABDC=90, BCDA=60, BDCA=60)},
        "disputed winner, preference, misfit, better method",
    ),
    "rock, paper, scissors": (
        lambda r: {"survey": orders(ABC=60, BCA=60, CAB=60)},
        "no preference, cycle, misfit",
    ),
    "a narrow cycle": (
        lambda r: {"survey": orders(ABCD=5, BCAD=4, CABD=4, DABC=1)},
        "no clear winner, last, preference",
    ),
    "always last": (
        lambda r: {"survey": orders(ABC=10, BAC=9)},
        "no clear winner, last, preference, weak prior",
    ),
    "camps": (
        lambda r: {"survey": camps(r), "segments": None},
        "majority winner, last, preference, misfit, segments, segment",
    ),
    "a smooth range": (
        lambda r: {
            "survey": r(np.outer(np.random.default_rng(0).normal(size=300), [2, 1, 0, -1, -2])),
            "segments": None,
        },
        "?, convenient segments, segment",
    ),
    "never wins in one town": (
        lambda r: by_town(r, [-20, 0, 0]),
        "?, unbounded in a group",
    ),
    "segments forced": (
        lambda r: {"survey": orders(AB=8, BA=7), "segments": 4},
        "no preference, fewer segments, segments as asked, segment",
    ),
    "an attribute": (
        lambda r: with_attributes(r, [1, 0], spare=1),
        "?, attribute effect, no attribute effect, attributes explain, new item",
    ),
    "an idle attribute": (
        lambda r: with_attributes(r, [1], spare=1) | {"survey": r(np.arange(12) / 4, 60)},
        "?, no attribute effect",
    ),
    "five attributes": (
        lambda r: with_attributes(r, [0.6] * 5, 16),
        "?, attribute effect, more attributes, attributes explain",
    ),
    "too few items": (lambda r: with_attributes(r, [1, 1], 3), "?, attributes untestable"),
    "a covariate": (
        lambda r: with_covariates(r, [1.5, 0]),
        "?, covariate effect, no covariate effect, better method",
    ),
    "five covariates": (
        lambda r: with_covariates(r, [1] * 5, 250),
        "?, covariate effect, more covariates, better method",
    ),
    "a price": (
        lambda r: with_price(r, [2, 0, -1], -2),
        "?, varying effect, adjusted winner, better method",
    ),
    "an idle price": (
        lambda r: with_price(r, [0, 0, 0], 0),
        "?, no covariate effect, no clear adjusted winner",
    ),
    "sampling weights": (
        lambda r: {"survey": r(STEEP, 40).assign(weight=np.linspace(0.5, 2, 40))},
        "?, sampling weights",
    ),
    "counts": (
        lambda r: {
            "survey": r(STEEP, 40).reset_index(drop=True).assign(count=[1, 2] * 20),
            "weight": "count",
        },
        "?, frequency weights",
    ),
    "one judge": (lambda r: judged(r, 1), "?, one respondent"),
    "three judges": (lambda r: judged(r, 3), "?, few respondents"),
    "an empty row": (
        lambda r: {"survey": r(STEEP, 30).reindex([f"r{n}" for n in range(31)])},
        "?, dropped",
    ),
    "an item seen once": (
        lambda r: {"survey": orders(ABC=12, BAC=8, CBA=3, ADB=1), "unranked": "not-shown"},
        "?, too little seen",
    ),
    "a constant": (
        lambda r: {"survey": r(STEEP, 40).assign(town="Ely"), "covariates": ["town"]},
        "?, columns untested",
    ),
    "pairs": (lambda r: {"survey": duels(r)}, "?, record"),
    "maxdiff": (
        lambda r: {"survey": tasks(r, value=lambda t: t["rank"].map({1: 1, 2: 0, 3: 0, 4: -1}))},
        "?, best and worst",
    ),
    "choices": (
        lambda r: {"survey": tasks(r, chosen=lambda t: (t["rank"] == 1).astype(int))},
        "?, choices",
    ),
    "an election": (
        lambda r: {"survey": ballots(ABC=9, BA=7, CBA=5)},
        "?, first preferences, pairwise winner, runoff",
    ),
    "an election in a cycle": (
        lambda r: {"survey": ballots(ABC=9, BC=7, CAB=5)},
        "?, first preferences, no pairwise winner, runoff, possible cycle",
    ),
}
# "?" stands for whatever is found on the overall order, which the first cases cover.
ON_THE_ORDER = {
    "winner",
    "majority winner",
    "no clear winner",
    "last",
    "preference",
    "no preference",
    "weak prior",
}


# These kinds have cases of their own, and are ignored in those above.
DECISIONS = {
    "one taste": (lambda r: {"survey": r(STEEP * 2, 150)}, "menu, people alike"),
    "a minority's favourite": (with_a_minority, "better menu, divisive"),
    "two camps": (lambda r: {"survey": camps(r)}, "better menu, divisive, people differ"),
    "nothing to offer": (lambda r: {"survey": r([0] * 6, 80)}, "people alike"),
    "too little to tell": (lambda r: {"survey": duels(r)}, ""),
    "towns that differ": (
        lambda r: by_town(r, [2, 0, -2]),
        "item differs, groups differ, differences untested",
    ),
    "towns that differ in all": (
        lambda r: {
            "survey": r(np.outer([1, -1] * 100, np.arange(8) / 4)).assign(town=[1, 2] * 100),
            "by": ["town"],
        },
        "item differs, more items differ, groups differ, better menu, people differ",
    ),
    "a few people": (
        lambda r: {
            "survey": r(STEEP, 8).assign(town=list("xxxxxxyz")),
            "by": ["town"],
            "segments": None,
        },
        "groups untested, differences untested, segments untested",
    ),
    "towns that do not": (lambda r: by_town(r, [0, 0, 0]), "groups alike, differences untested"),
}
ON_DECISIONS = {kind for _, kinds in DECISIONS.values() for kind in kinds.split(", ") if kind}


def kinds_in(case):
    return set(CASES[case][1].split(", "))


@pytest.mark.parametrize("case", CASES)
def test_a_survey_has_these_findings_and_no_other(ranked, figures_in_no_table, case):
    build, _ = CASES[case]
    analysis = analyze(**{"segments": 1} | build(ranked))
    assert figures_in_no_table(analysis) == []
    summary = analysis.summary
    found, expected = {line["kind"] for line in summary["findings"]}, kinds_in(case)
    if "?" in expected:
        found -= ON_THE_ORDER
    compares_methods = summary["read"]["respondents"] >= 10 and summary["read"]["kind"] != "pairs"
    if compares_methods and "better method" not in expected:
        expected.add("no better method")
    assert found - ON_DECISIONS == expected - {"?"}


def test_no_deal_of_the_folds_makes_a_rule_better_on_a_narrow_cycle():
    survey = orders(ABCD=5, BCAD=4, CABD=4, DABC=1)
    for seed in range(1, 6):
        findings = analyze(survey, segments=1, seed=seed).summary["findings"]
        assert "no better method" in {line["kind"] for line in findings}


@pytest.mark.parametrize("case", DECISIONS)
def test_a_survey_has_these_findings_on_decisions_and_no_other(ranked, figures_in_no_table, case):
    build, kinds = DECISIONS[case]
    analysis = analyze(**{"segments": 1} | build(ranked))
    assert figures_in_no_table(analysis) == []
    found = {line["kind"] for line in analysis.summary["findings"]}
    assert found & ON_DECISIONS == set(kinds.split(", ")) - {""}


def test_every_kind_of_finding_has_a_case(root):
    # Those on products, on the model and on pitfalls have test files of their own.
    files = root.glob("src/rankwright/survey/findings/*.py")
    elsewhere = ("products", "market", "model", "quality")
    source = "".join(path.read_text() for path in files if path.stem not in elsewhere)
    kinds = {
        kind.format(kind=family)
        for kind in re.findall(r'Finding\(\s*f?"([^"]+)"', source)
        for family in ("attribute", "covariate")
    }
    others = {"no better method", "careless", "opt-out", *ON_DECISIONS}
    assert kinds == set().union(*map(kinds_in, CASES)) - {"?"} | others


def test_an_effect_is_told_with_its_direction_and_what_was_held_fixed(ranked):
    assert any(
        text.startswith("Items rank lower as their a0 goes up, after allowing for a1")
        for text in analyze(**with_attributes(ranked, [-1, 0]), segments=1).findings
    )
    survey = ranked(np.outer([0, 1] * 50, [-2, 1, 1]))
    people = pd.DataFrame({"town": ["north", "south"] * 50}, survey.index)
    sentences = " ".join(analyze(survey, respondents=people, segments=1).findings)
    assert "A ranks lower where town is south than where it is north" in sentences
    assert "after allowing" not in sentences
