"""Part-worths, willingness to pay and shares."""

import json

import numpy as np
import pandas as pd
import pytest
from statsmodels.discrete.conditional_models import ConditionalLogit

from rankwright import RankwrightError, analyze
from rankwright.cli import main
from rankwright_validation.calibration import buyers
from rankwright_validation.calibration.designs import MarketDesign

ON_SALE = pd.DataFrame(
    {"product": ["ours", "theirs"], "brand": ["Alder", "Birch"], "quiet": [1, 0], "price": [25, 45]}
)


@pytest.fixture(scope="module")
def kettles(need):
    return need("kettles", price="price")


@pytest.fixture(scope="module")
def folder(kettles, tmp_path_factory):
    out = tmp_path_factory.mktemp("kettles")
    kettles.save(out)
    return out


@pytest.fixture(scope="module")
def camps():
    """People in two camps, their tasks, and further tasks of theirs."""
    design, rng = (
        MarketDesign("camps", people=120, tasks=14, taste=0.3, camps=1),
        np.random.default_rng(0),
    )
    people = buyers.draw_buyers(design, design.people, rng)
    table = buyers.choices_of(design, people, rng)
    table["camp"] = np.where(people[table["respondent"], 1] > buyers.MEANS[1], "birch", "other")
    table["half"] = np.where(table["task"] % 2, "odd", "even")
    options = {"no_pick": "none", "by": ["camp", "half"], "covariates": ["camp"], "segments": 2}
    return analyze(table[table["task"] <= 10], **options), table[table["task"] > 10]


def told(analysis):
    return [(line["kind"], line["text"]) for line in analysis.summary["findings"]]


def test_the_pooled_fit_gives_the_known_values(kettles):
    effects = kettles.effects.set_index("term")["estimate"]
    terms = ["brand=Birch", "brand=Cedar", "quiet", "price", "none"]
    known = [0.79278, -0.53029, 0.46154, -0.04445, -1.49039]
    assert effects[terms].tolist() == pytest.approx(known, abs=1e-5)
    assert effects["quiet"] / -effects["price"] == pytest.approx(10.383, abs=1e-3)


def test_the_pooled_fit_equals_an_independent_packages(kettles, fixtures):
    table = pd.read_csv(fixtures / "needs/kettles.csv")
    design = pd.get_dummies(table["brand"])[["Birch", "Cedar"]].join(table[["quiet", "price"]])
    design = design.assign(none=table["option"] == 4).astype(float)
    tasks = table.groupby(["respondent", "task"]).ngroup()
    fit = ConditionalLogit(table["chosen"], design, groups=tasks).fit(method="newton", disp=False)
    ours = kettles.effects[kettles.effects["model"] == "attributes"]
    assert ours["estimate"].tolist() == pytest.approx(fit.params.tolist(), abs=1e-6)
    assert ours["se_model"].tolist() == pytest.approx(fit.bse.tolist(), rel=1e-3)
    assert kettles.summary["log_likelihood"]["attributes"] == pytest.approx(fit.llf)


def test_people_who_are_alike_get_nearly_the_pooled_answers(kettles):
    quiet = kettles.willingness.set_index("attribute").loc["quiet"]
    assert quiet["value"] == pytest.approx(10.383, abs=1)
    assert 1.982 < (quiet["value_high"] - quiet["value_low"]) / (2 * 1.96) < 1.6 * 1.982
    shares = kettles.shares(products=ON_SALE)
    assert shares["product"].tolist() == ["ours", "theirs", "none"]
    assert shares["share"].tolist() == pytest.approx([0.499, 0.286, 0.215], abs=0.015)
    assert kettles.summary["n_segments"] == 1
    assert kettles.importance["importance"].sum() == pytest.approx(1)
    assert {kind for kind, _ in told(kettles)} >= {"part-worth", "declined", "people alike"}


def test_the_command_gives_the_same_shares_and_a_falling_curve(kettles, folder, write, capsys):
    path = write("Product;PRICE;Brand;Quiet\nours;25 €;alder;1\ntheirs;45,0;Birch;0\n")
    assert main(["shares", str(folder), "--products", str(path)]) == 0
    printed = pd.read_csv(write(capsys.readouterr().out, "shares.csv"))
    pd.testing.assert_frame_equal(printed, kettles.shares(products=ON_SALE), check_dtype=False)
    curves = kettles.price_curves(ON_SALE).groupby("product")["share"]
    assert curves.is_monotonic_decreasing.tolist() == [True, True]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (
            "product,brand,quiet,price\na,Alder,1,20\nb,Oak,1,20",
            "row 3: 'Oak' is no level of 'brand'",
        ),
        ("product,brand,price\na,Alder,20", "row 1: there must be one column 'quiet'"),
        (
            "product,brand,quiet,price\na,Alder,1,low",
            "row 2: 'low' in column 'price' is not a number",
        ),
        ("product,brand,quiet,price\na,Alder,,20", "row 2: 'quiet' has no value"),
        ("product,brand,quiet,price\na,Alder,1,20\na,Birch,1,20", "row 3: 'a' is another row's"),
    ],
)
def test_a_faulty_product_is_named_with_its_file_and_row(folder, write, capsys, text, fault):
    assert main(["shares", str(folder), "--products", str(write(text, "new.csv"))]) == 1
    assert f"new.csv, {fault}" in capsys.readouterr().err


def test_a_product_outside_the_range_is_warned_of(kettles):
    with pytest.warns(UserWarning, match="'theirs' lies outside"):
        kettles.shares(products=ON_SALE.assign(price=[25, 90]))


def test_the_folder_has_no_file_on_items_and_the_market_names_nobody(folder, capsys):
    assert not {"items.csv", "model.json", "completions.npz"} & {
        path.name for path in folder.iterdir()
    }
    assert main(["menu", str(folder), "--size", "2"]) == 1
    assert "--products" in capsys.readouterr().err
    stored = json.loads(np.load(folder / "market.npz")["description"].tobytes())
    assert set(stored) == {
        "coding",
        "price",
        "item_attribute",
        "draws",
        "means",
        "roots",
        "pairings",
        "extremes",
        "format_version",
    }


def test_a_price_that_puts_nobody_off_gives_no_willingness(fixtures):
    table = pd.read_csv(fixtures / "needs/kettles.csv")[:800]
    table["price"] = np.random.default_rng(0).integers(20, 50, len(table)) * (table["option"] < 4)
    analysis = analyze(table, segments=1)
    assert analysis.willingness.empty
    assert "no willingness" in dict(told(analysis))
    assert "worth" not in " ".join(analysis.findings)


def test_groups_covariates_and_segments_find_the_camps(camps):
    analysis, _ = camps
    kinds = [kind for kind, _ in told(analysis)]
    assert {"groups differ", "groups alike", "covariate effect", "people differ"} <= set(kinds)
    assert "the Birch brand is more attractive where camp is birch than" in " ".join(
        analysis.findings
    )
    assert "only the average: many people prefer" in " ".join(analysis.findings)
    birch = analysis.group_partworths.query("level == 'Birch'").set_index("group")
    planted = buyers.MEANS[1] + np.array([1.1, -1.1, 0, 0])
    assert birch["mean"][["birch", "other", "odd", "even"]].to_numpy() == pytest.approx(
        planted, abs=0.4
    )
    assert np.ptp(analysis.segment_partworths.query("level == 'Birch'")["value"]) > 1.5


def test_a_known_persons_tasks_are_predicted_by_their_own_taste(camps):
    analysis, further = camps
    further = further.sample(frac=1, random_state=0)
    by_person = analysis.predict(tasks=further.drop(columns="chosen"))
    anybody = analysis.predict(tasks=further.assign(respondent=-1 - further["respondent"]))
    assert by_person.index.equals(further.index)
    losses = [
        -np.log(predicted["probability"][further["chosen"] == 1]).mean()
        for predicted in (by_person, anybody)
    ]
    assert losses[0] < losses[1] - 0.1
    task = anybody.query("respondent == -1 and task == 11")
    shares = analysis.shares(
        products=task[["brand", "quiet", "steel", "price"]].reset_index(drop=True)
    )
    assert task["probability"].tolist() == pytest.approx(shares["share"][:3].tolist(), abs=0.03)
    with pytest.raises(RankwrightError, match="'Oak' is no level"):
        analysis.predict(tasks=further.assign(brand="Oak"))


def test_sampling_weights_tilt_the_partworths_and_the_shares():
    design, rng = MarketDesign("weights", people=80, taste=0.3, camps=1), np.random.default_rng(1)
    people = buyers.draw_buyers(design, design.people, rng)
    weights = np.where(people[:, 1] > buyers.MEANS[1], 1.8, 0.2)
    table = buyers.choices_of(design, people, rng)
    analysis = analyze(table.assign(w=weights[table["respondent"]]), weight="w", no_pick="none")
    birch = analysis.partworths["mean"][1]
    assert birch == pytest.approx(np.average(people[:, 1], weights=weights), abs=0.3)
    products = ON_SALE.assign(steel=0)
    true = buyers.true_shares(
        design, people[rng.choice(80, 5000, p=weights / weights.sum())], products
    )
    assert analysis.shares(products=products)["share"].to_numpy() == pytest.approx(true, abs=0.07)


def test_ranked_products_get_partworths_too():
    rng = np.random.default_rng(0)
    table = buyers.draw_products(MarketDesign("ranked"), 1800, rng).assign(
        respondent=np.arange(1800) // 6
    )
    utilities = table["quiet"] - 0.05 * table["price"] + rng.gumbel(size=1800)
    table["rank"] = utilities.groupby(table["respondent"]).rank(ascending=False)
    willingness = analyze(table, price="price").willingness.set_index("attribute")
    assert willingness["value_low"]["quiet"] < 20 < willingness["value_high"]["quiet"] < 35


def segments_told(factors, shift):
    """What is said of two halves whose part-worths are multiplied and then moved apart."""
    design, rng = MarketDesign("halves", people=250, taste=0), np.random.default_rng(0)
    people = buyers.draw_buyers(design, design.people, rng)
    people[::2] = people[::2] * factors[0] + shift
    people[1::2] = people[1::2] * factors[1] - shift
    analysis = analyze(buyers.choices_of(design, people, rng), no_pick="none", segments=2)
    return " ".join(text for _, text in told(analysis))


def test_segments_that_differ_in_how_price_deters_are_told_by_it():
    said = segments_told(factors=(1, 1), shift=np.array([0, 0, 0, 0, 0, 0.04, 1.2, 0, 0, 0]))
    assert said.count("is more put off by a higher price") == 1
    assert said.count("is less put off by a higher price") == 1


def test_a_segment_that_is_only_surer_of_itself_is_given_no_taste():
    said = segments_told(factors=(1.8, 0.5), shift=0)
    assert said.count("does not clearly stand out on any one feature") == 2


def test_groups_average_to_everybodys_partworths_even_if_many_are_in_none():
    design, rng = MarketDesign("regions", people=150), np.random.default_rng(0)
    people = buyers.draw_buyers(design, design.people, rng)
    people[100:, 3] += 2  # those with no region want quiet
    table = buyers.choices_of(design, people, rng)
    table["region"] = np.array(["east", "west", None])[table["respondent"] // 50]
    table["all"] = np.array(["east", "west", "other"])[table["respondent"] // 50]
    analysis = analyze(table, no_pick="none", by=["region", "all"])
    means = analysis.group_partworths.pivot_table("mean", "item", ["column", "group"], sort=False)
    assert means["all"].mean(axis=1).tolist() == pytest.approx(analysis.partworths["mean"].tolist())
    assert means["region"].loc["quiet"].tolist() == pytest.approx([buyers.MEANS[3]] * 2, abs=0.4)


def test_a_covariate_with_too_many_effects_is_still_tested(camps, monkeypatch):
    monkeypatch.setattr("rankwright.survey.subjects.Products.most_effects", 10)
    analysis = analyze(camps[1], no_pick="none", covariates=["camp", "half"])
    tests = analysis.tests.query("model == 'covariates'").set_index("column")
    assert tests["clear"].to_dict() == {"camp": True, "half": False}
    assert analysis.effects.query("model == 'covariates'").empty


@pytest.mark.parametrize("lacking", ["brand=Cedar", "price"])
def test_what_one_group_never_saw_does_not_shift_the_other(lacking, monkeypatch):
    design, rng = MarketDesign("versions", people=150, taste=0.5), np.random.default_rng(0)
    whole = buyers.choices_of(design, buyers.draw_buyers(design, 150, rng), rng)
    draw = buyers.draw_products
    fewer = (
        {"brand": {"Cedar": "Alder"}} if lacking != "price" else {"price": {20: 30, 40: 30, 50: 30}}
    )
    monkeypatch.setattr(buyers, "draw_products", lambda *given: draw(*given).replace(fewer))
    part = buyers.choices_of(design, buyers.draw_buyers(design, 150, rng), rng)
    table = pd.concat(
        [whole.assign(g="y"), part.assign(g="x", respondent=part["respondent"] + 150)]
    )
    groups = analyze(table, no_pick="none", by="g").group_partworths.set_index(["group", "item"])
    assert lacking not in groups.loc["x"].index
    features = groups.loc["y"][:-1]
    assert (abs(features["mean"] - buyers.MEANS[:-1]) < 2.6 * features["se"]).all()
    assert groups["se"].drop("none", level="item").max() < 0.2
