"""The same answers, read as items and as products with one attribute, take the same path."""

import numpy as np
import pandas as pd
import pytest

from rankwright import RankwrightError

KEYS = ["column", "group", "other", "item"]


@pytest.fixture(scope="module")
def staff(tasted, analyze_as):
    """Sales likes A better. The director is alone in a team, and tastes for B rise with age."""
    rng = np.random.default_rng(0)
    team = np.array(["Director"] + ["Sales", "Stores", "Works"] * 30)
    age = rng.integers(20, 60, len(team))
    utilities = np.linspace(1, -1, 5) + 0.6 * rng.normal(size=(len(team), 5))
    utilities[:, 0] += 2 * (team == "Sales")
    utilities[:, 1] += 0.06 * (age - 40)
    table = tasted(utilities, rng)
    table = table.assign(team=team[table["respondent"]], age=age[table["respondent"]])
    options = {"by": "team", "covariates": "age", "segments": 1}
    return [analyze_as(kind, table, **options) for kind in ("items", "products")]


@pytest.fixture(scope="module")
def judges(tasted, analyze_as):
    """Four judges, who like A better in the evening."""
    rng = np.random.default_rng(0)
    tastes = np.linspace(1, -1, 5) + 0.2 * rng.normal(size=(4, 5))
    morning, evening = (tasted(tastes + shift * np.eye(5)[0], rng, 40) for shift in (0, 2))
    table = pd.concat(
        [morning.assign(time="am"), evening.assign(time="pm", task=evening["task"] + 999)]
    )
    return [analyze_as(kind, table, by="time", segments=1) for kind in ("items", "products")]


def differences_of(items, products):
    as_items = products.differences.assign(item=products.differences["level"])
    return (table.sort_values(KEYS, ignore_index=True) for table in (items.differences, as_items))


@pytest.mark.parametrize("survey", ["staff", "judges"])
def test_both_get_the_same_groups_tests_and_notes(request, survey):
    items, products = request.getfixturevalue(survey)
    shown = ["column", "group", "item", "respondents", "letter"]
    as_items = products.group_partworths.assign(item=products.group_partworths["level"])
    first, second = (
        table[shown].sort_values(shown, ignore_index=True) for table in (items.groups, as_items)
    )
    pd.testing.assert_frame_equal(first, second, check_dtype=False)

    first, second = (
        analysis.tests.query("model in ('groups', 'covariates')").reset_index(drop=True)
        for analysis in (items, products)
    )
    pd.testing.assert_frame_equal(first, second, rtol=1e-3, check_dtype=False)
    on_groups = [
        [note for note in analysis.summary["notes"] if " by '" in note]
        for analysis in (items, products)
    ]
    assert on_groups[0] == on_groups[1]


def test_both_hide_the_same_cells(staff):
    items, products = staff
    for groups in (items.groups, products.group_partworths):
        sizes = groups.groupby("group")["respondents"].first()
        assert (list(sizes.index), sizes.sum()) == (["Sales", "Stores", "Works"], 91 - 5)


def test_with_one_taste_the_differences_are_the_same_numbers(judges):
    first, second = differences_of(*judges)
    pd.testing.assert_frame_equal(first, second[list(first)], atol=1e-5, check_dtype=False)


def test_with_many_tastes_the_differences_are_only_stretched(staff):
    first, second = differences_of(*staff)
    assert first["item"][first["p_holm"] < 0.05].unique().tolist() == ["A"]
    assert first["p_holm"].tolist() == pytest.approx(second["p_holm"].tolist(), abs=1e-4)
    factors = second["se"] / first["se"]
    assert factors.min() == pytest.approx(factors.max(), rel=1e-3)
    assert 1 < factors.mean() < 1.5


def test_a_covariate_has_the_same_effects(staff):
    first, second = (analysis.effects.query("model == 'covariates'") for analysis in staff)
    assert first["estimate"].tolist() == pytest.approx(second["estimate"].tolist(), abs=1e-6)
    assert first["se"].tolist() == pytest.approx(second["se"].tolist(), rel=0.02)


def test_both_end_in_estimates_with_contrasts(judges):
    items, products = (analysis.estimates for analysis in judges)
    by_items = items.contrast({"A": 1, "E": -1}).summary().iloc[0]
    by_products = products.contrast({"flavour=A": 1, "flavour=E": -1}).summary().iloc[0]
    assert by_items["estimate"] == pytest.approx(by_products["estimate"], abs=1e-5)
    chance = judges[0].pairs.set_index(["item", "other"]).loc["A", "E"]
    assert 1 / (1 + np.exp(-by_items["low"])) == pytest.approx(chance["chance_low"])
    with pytest.raises(RankwrightError, match="no estimate for 'Z'"):
        items.contrast({"Z": 1})
