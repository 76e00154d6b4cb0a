"""Which item differs between groups, and the scales that a client reads."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rankwright import analyze
from rankwright_validation.calibration import trackers

ITEM = trackers.ITEMS[trackers.CHANGED]


def sentences_on_items_that_differ(analysis):
    findings = analysis.summary["findings"]
    return [finding["text"] for finding in findings if finding["kind"] == "item differs"]


def test_the_tracker_names_delivery_and_no_other_item(need):
    analysis = need("tracker", unranked="not-shown", by="wave")
    changes = analysis.differences.set_index(["group", "item"]).loc["autumn"]
    # By choix, centred on the mean and so less their median here.
    expected = pd.Series([0.3944, -0.0755, -0.1166, -0.1027, -0.0843, -0.0153])
    items = ["Delivery", "Price", "Quality", "Range", "Support", "Returns"]
    assert sorted(changes.index) == sorted(items)
    assert changes["difference"][items].tolist() == pytest.approx(
        (expected - expected.median()).tolist(), abs=2e-4
    )
    assert changes.index[changes["p_holm"] < 0.05].tolist() == ["Delivery"]
    lettered = analysis.groups[analysis.groups["above"] != ""]
    assert lettered[["group", "item", "above"]].to_numpy().tolist() == [["autumn", "Delivery", "B"]]
    (sentence,) = sentences_on_items_that_differ(analysis)
    assert sentence.startswith("Split by wave, Delivery ranks clearly higher in the group autumn")


def test_five_judges_show_the_model_that_is_better_in_one_category():
    table, options = trackers.categories(1.5, np.random.default_rng(0))
    (sentence,) = sentences_on_items_that_differ(analyze(table, **options))
    assert sentence.startswith(
        f"Split by category, {ITEM} ranks clearly higher in the group 0 than in the group 1, 2 or 3"
    )


def test_one_judges_liking_in_one_category_is_not_everybodys():
    rng = np.random.default_rng(0)
    (keen, options), (plain, _) = trackers.categories(3, rng), trackers.categories(0, rng)
    table = pd.concat([keen[keen["judge"] == 0], plain[plain["judge"] > 0]])
    assert sentences_on_items_that_differ(analyze(table, **options)) == []


def test_a_panel_is_compared_with_itself():
    table, options = trackers.waves(0.5, np.random.default_rng(0), 200, is_panel=True, camps=4)
    paired, apart = (
        analyze(answers, **options).differences["se"].mean()
        for answers in (table, table.drop(columns="id"))
    )
    assert paired < 0.8 * apart


@pytest.mark.parametrize("design", [{"is_panel": True, "camps": 2}, {"is_weighted": True}])
def test_errors_match_a_bootstrap_of_the_people(design):
    rng = np.random.default_rng(1)
    table, options = trackers.waves(0, rng, 150, **design)
    errors = analyze(table, **options).differences.query("group == '1'")["se"]
    people = table.set_index("id")

    def changes():
        drawn = people.loc[rng.choice(people.index.unique(), people.index.nunique())]
        by_wave = [
            analyze(wave.drop(columns="wave").reset_index(drop=True), weight=options.get("weight"))
            for _, wave in drawn.groupby("wave")
        ]
        first, second = (wave.items.set_index("item")["score"] for wave in by_wave)
        return (first - second) * 8 / 7  # against the other seven

    spread = pd.DataFrame(changes() for _ in range(40)).std()
    assert errors.mean() == pytest.approx(spread.mean(), rel=0.15)


def test_counts_give_what_the_same_rows_give(ranked):
    table = ranked([1, 0, -1], 200).reset_index(drop=True).assign(wave=["a", "b"] * 100)
    counted = table.value_counts().reset_index()
    by_rows, by_counts = (
        analyze(answers, by="wave", weight=weight).differences
        for answers, weight in ((table, None), (counted, "count"))
    )
    pd.testing.assert_frame_equal(by_rows, by_counts, rtol=1e-4, atol=1e-6)


@settings(max_examples=10)
@given(st.integers(0, 999), st.integers(2, 6))
def test_shares_sum_to_100_and_lie_within_their_intervals(ranked, seed, n_items):
    items = analyze(ranked(np.linspace(1, -1, n_items), 30, seed)).items
    assert items["share"].sum() == pytest.approx(100)
    assert items["share"].between(items["share_low"], items["share_high"], "neither").all()
    assert np.ptp(np.log(items["share"]) - items["score"]) < 1e-9


def test_two_items_have_the_shares_and_ratings_of_their_record():
    duels = pd.DataFrame({"winner": ["A"] * 300 + ["B"] * 100, "loser": ["B"] * 300 + ["A"] * 100})
    first, second = analyze(duels).items.to_dict("records")
    assert [first[f"share{end}"] for end in ("", "_low", "_high")] == pytest.approx(
        [75, 70.5, 79.0], abs=0.1
    )
    assert first["rating"] - second["rating"] == pytest.approx(400 * np.log10(3))
    assert first["rating"] + second["rating"] == pytest.approx(2000)


def test_an_item_that_too_few_saw_takes_no_share(need):
    items = need("rare-item", unranked="not-shown").items
    assert items["share"].isna().tolist() == (items["respondents"] < 5).tolist()
    assert items["share"].sum() == pytest.approx(100)


def test_crossed_columns_give_what_one_joined_column_gives(ranked):
    table = ranked([1, 0, -1], 80).assign(wave=[1, 2] * 40, town=["x", "x", "y", "y"] * 20)
    joined = table.assign(both=table["wave"].astype(str) + " × " + table["town"])
    crossed = analyze(table, by="wave*town").groups
    expected = analyze(joined, by="both", unused=["wave"]).groups
    assert set(crossed["column"]) == {"wave × town"}
    pd.testing.assert_frame_equal(crossed.drop(columns="column"), expected.drop(columns="column"))


def test_a_segment_is_told_by_both_ends_and_a_flat_one_is_called_flat(ranked):
    table = ranked(np.outer([1, 1, 0] * 150, [4, 2, 0, -4]))
    people = pd.DataFrame({"kind": ["keen", "keen", "idle"] * 150}, table.index)
    keen, idle = [
        finding
        for finding in analyze(table, respondents=people, segments=2).findings
        if "Segm" in finding
    ]
    assert "ranks A highest, and D lowest" in keen
    assert "(150 people, or 33%) hardly tells the items apart" in idle
