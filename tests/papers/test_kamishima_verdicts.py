"""Each claim is tested on scores that support it, and on scores that contradict it."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from rankwright.experiments.learner import Learner
from rankwright.experiments.significance import paired_t
from rankwright.papers.kamishima2007 import alternatives, sushi_claims, table_9
from rankwright.papers.kamishima2007.choices import choices
from rankwright.papers.kamishima2007.claims import claims
from rankwright.papers.kamishima2007.draws import Pool, Pools
from rankwright.papers.kamishima2007.fitted_rule import with_caveat
from rankwright.papers.kamishima2007.further import further_tables
from rankwright.papers.kamishima2007.generator import generate_examples
from rankwright.papers.kamishima2007.grid import PAPER_GRID, ExampleSetGrid
from rankwright.papers.kamishima2007.protocol import left_out_run
from rankwright.papers.kamishima2007.tables_3_to_7 import compare_table
from rankwright.registry import ORDERING

CHOICES = choices("codes", "early")
SMALL = ExampleSetGrid(
    n_attributes=[2, 3], n_values=[3], n_weight_sets=4, lengths=[3], n_orders=[6]
)


@pytest.fixture(autouse=True)
def fewer_recombined_draws(monkeypatch):
    monkeypatch.setattr("rankwright.papers.kamishima2007.draws.RECOMBINED_DRAWS", 1000)


@pytest.fixture(scope="module")
def published(root):
    return pd.read_csv(root / "data/published/kamishima2007.csv")


@pytest.fixture(scope="module")
def faithful(published):
    """Return scores with Table 4's means, Tables 6 and 7's ratios, and a constant lead for TR."""
    sets = pd.DataFrame(product(range(180), [3, 5, 10], [10, 30, 50]))
    sets = sets.set_axis(["universe", "length", "n_orders"], axis=1).reset_index(
        names="example_set"
    )
    table_4 = published[(published["table"] == "4") & (published["method"] == "CC")]
    of_cc = sets.merge(table_4, "left", ["length", "n_orders"])["value"]
    lead_of_tr = sets["length"].map({3: -0.031, 5: 0.027, 10: 0.024})
    leads = {"CC": 0, "BSC": 0, "TR": lead_of_tr, "CC exhaustive": -0.01}
    ratios = published[published["statistic"] == "ratio_to_noiseless"]
    rng = np.random.default_rng(0)
    parts = []
    for method, lead in leads.items():
        scatter = pd.Series(rng.normal(0, 0.02, len(sets)))
        scatter -= scatter.groupby([sets["length"], sets["n_orders"]]).transform("mean")
        clean = sets.assign(
            draw=sets["universe"] // 90,
            method=method,
            noise="none",
            level=0.0,
            rho=of_cc + lead + scatter,
        )
        parts.append(clean)
        for line in ratios[ratios["method"] == method].itertuples():
            noisy = clean.assign(noise=line.noise, level=line.level, rho=clean.rho * line.value)
            parts.append(noisy[noisy["draw"] == 0])
    return pd.concat(parts, ignore_index=True)


def compared(scores, published):
    pools = Pools.of(scores, PAPER_GRID, seed=0)
    figures = pd.concat(compare_table(table, pools, published) for table in "34567")
    return with_caveat(pd.concat([figures, *claims(pools, figures)]), "codes")


def failed_claims(comparison):
    lines = comparison[comparison["table"] == "claim"]
    return lines.loc[lines["holds_in"] < 0.5, "row"].tolist()


def test_faithful_scores_pass_every_claim_and_those_on_tr_carry_the_caveat(faithful, published):
    comparison = compared(faithful, published)
    assert (comparison["table"] == "claim").sum() == 10
    assert failed_claims(comparison) == []
    cells = comparison[comparison["table"] == "4"].set_index("row")
    assert set(cells.loc["CC, N = 10", "verdict"]) == {"reproduced"}
    assert cells.loc["TR, N = 10", "note"].str.contains("chosen to match").all()
    assert not cells.loc["CC, N = 10", "note"].str.contains("chosen").any()


@pytest.mark.parametrize(
    ("where", "change", "claim"),
    [
        ("length == 10", -0.3, "ρ rises with the length of the orders"),
        ("n_orders == 50", -0.1, "ρ rises with the number of orders"),
        ("length == 10", -0.3, "At length 10 all methods beat a random order at 1%"),
        ("method == 'BSC'", 0.01, "CC and BSC do not differ"),
        ("method == 'TR'", -0.01, "TR beats CC overall"),
        ("method == 'TR' and length == 10", -0.03, "TR beats CC at lengths 5 and 10"),
        ("method == 'TR' and length == 3", 0.04, "CC beats TR at length 3"),
        ("method == 'CC exhaustive'", 0.01, "Greedy search beats exhaustive search"),
        (
            "method == 'TR' and n_orders == 10",
            0.02,
            "TR's lead over CC does not depend on the number of orders",
        ),
        ("method == 'TR' and noise == 'swap'", -0.05, "Noise harms all methods alike"),
    ],
)
def test_a_claim_fails_on_scores_that_contradict_it(faithful, published, where, change, claim):
    scores = faithful[faithful["level"].isin([0, 0.1])]
    scores = scores.assign(rho=scores["rho"] + change * scores.eval(where))
    assert claim in failed_claims(compared(scores, published))


def test_a_mean_of_table_3_fails_when_its_cells_cancel(faithful, published):
    scores = faithful[faithful["method"] == "CC"]
    scores = scores.assign(rho=scores["rho"] + scores["length"].map({3: 0.05, 5: -0.05, 10: 0}))
    overall = compared(scores, published).query("table == '3' and column == 'all'").iloc[0]
    assert abs(overall["ours"] - overall["published"]) < overall["tolerance"]
    assert overall["verdict"] == "not reproduced"


def test_recombined_draws_have_the_distribution_of_draws_that_were_run():
    grid = SMALL | {"lengths": [3, 4]}
    examples = generate_examples(0, grid, range(300))
    lines = left_out_run(Learner.of(ORDERING["TR"]), examples, seed=0).scores()
    scores = pd.DataFrame(lines).rename(columns={"repeat": "example_set"})
    scores = scores.assign(method="TR", draw=scores["example_set"] // 16, n_orders=6)
    scores["length"] = 3 + scores["example_set"] % 2
    pool = Pool(scores, grid, seed=0)
    run = scores.groupby("draw")["rho"]
    recombined = pool.mean(pool.rho("TR"))
    assert recombined.mean() == pytest.approx(scores["rho"].mean())
    assert recombined.std() == pytest.approx(run.mean().std(), rel=0.12)
    t_values, degrees = pool.t_values(pool.rho("TR").reshape(2, -1, 2) - 0.4)
    by_hand = run.agg(lambda rho: paired_t(rho - 0.4).t)
    assert degrees == 15
    assert np.percentile(t_values, [20, 50, 80]) == pytest.approx(
        by_hand.quantile([0.2, 0.5, 0.8]), rel=0.08
    )


def test_further_draws_of_small_sets_give_the_precision_that_is_claimed():
    grid = SMALL | {"n_orders": [5, 40]}
    (few, many, *_) = generate_examples(0, grid, range(2), more_small_sets=True)
    assert (len(few.parts), len(many.parts)) == (8 * 2 * 4, 2 * 4)
    rng = np.random.default_rng(0)
    sets = pd.DataFrame({"example_set": np.arange(16 * 16), "length": 3, "noise": "none"})
    sets = sets.assign(
        draw=sets.index // 16, n_orders=np.tile([5, 40], 128), level=0.0, method="CC"
    )
    sets = sets[(sets["n_orders"] == 5) | (sets["draw"] < 2)]
    means, errors = [], []
    for _ in range(100):
        pool = Pool(sets.assign(rho=rng.normal(0.8, 1 / sets["n_orders"])), grid, seed=0)
        by_draw = pool.mean(pool.rho("CC"))
        means.append(by_draw.mean())
        errors.append(by_draw.std() / pool.effective_draws(pool.rho("CC")) ** 0.5)
    assert pool.n_draws == 2
    assert np.mean(errors) == pytest.approx(np.std(means), rel=0.2)
    assert np.std(means) < 0.6 * by_draw.std() / 2**0.5


def test_a_draw_depends_on_its_number_and_not_on_the_others_that_are_made():
    together, alone = (generate_examples(3, SMALL, draws)[1] for draws in (range(3), range(2, 3)))
    last, only = (block.part(len(block.parts) - 1) for block in (together, alone))
    assert together.parts[-1] == alone.parts[-1] == 23
    assert (
        last.items.to_numpy()[last.rankings.listed].tolist()
        == only.items.to_numpy()[only.rankings.listed].tolist()
    )


def test_an_order_holds_distinct_objects_that_are_all_equally_likely():
    grid = SMALL | {"n_attributes": [2], "n_weight_sets": 1, "lengths": [4], "n_orders": [9000]}
    (block,) = generate_examples(0, grid, range(1))
    assert (np.diff(np.sort(block.rankings.listed.reshape(-1, 4))) > 0).all()
    assert np.bincount(block.rankings.listed) == pytest.approx([4000] * 9, rel=0.04)


def test_the_change_from_noise_is_added_to_the_noiseless_mean_of_all_draws(faithful, published):
    scores = faithful[faithful["method"] == "CC"]
    scores = scores.assign(rho=scores["rho"] + 0.1 * scores["draw"])
    cells = compared(scores, published).set_index(["table", "row", "column"])["ours"]
    assert cells["6", "CC, ratio to noiseless", "10% noise"] == pytest.approx(0.976)
    assert cells["6", "CC", "10% noise"] == pytest.approx(
        cells["3", "CC", "all"] - 0.024 * 0.811, abs=1e-4
    )


def test_further_methods_stand_beside_the_papers_on_the_same_sets(faithful):
    of_cc = faithful[faithful["method"] == "CC"]
    slow = of_cc[(of_cc["draw"] == 0) & ((of_cc["noise"] == "none") | (of_cc["universe"] < 9))]
    means = further_tables(pd.concat([of_cc, slow.assign(method="Slow")]))
    clean = means[means["table"] == "further"].pivot(index="column", columns="row", values="ours")
    noisy = means[means["table"] != "further"].pivot(index="row", columns="column", values="ours")
    for table in (clean, noisy):
        assert table["CC"].tolist() == pytest.approx(table["Slow"].tolist())


@pytest.mark.parametrize(("ahead", "verdict"), [(-0.01, "reproduced"), (0.01, "not reproduced")])
def test_the_best_subset_is_one_claim_for_both_methods(ahead, verdict):
    theirs = " ".join(sushi_claims.PAPER_ATTRIBUTES)
    subsets = pd.DataFrame(
        product(["CC", "TR"], [theirs, "price"]), columns=["method", "attributes"]
    )
    (line,) = sushi_claims.subset_claims(subsets.assign(rho=[0.4, 0.3, 0.4, 0.4 + ahead], draw=0))
    assert line["verdict"].item() == verdict


@pytest.mark.parametrize(("tr", "verdict"), [(0.409, "reproduced"), (0.7, "not reproduced")])
def test_the_claims_on_sushi(tr, verdict):
    rho = {
        "CC": {"rho": np.full((3, 100), 0.415)},
        "TR": {"rho": tr + np.tile([-0.2, 0.2], (3, 50))},
    }
    assert pd.concat(sushi_claims.rho_claims(rho))["verdict"].tolist() == [verdict] * 2


@pytest.mark.parametrize(("sign", "verdict"), [(1, "reproduced"), (-1, "not reproduced")])
def test_table_9_and_its_claims(root, sign, verdict):
    theirs = pd.read_csv(root / "data/published/kamishima2007_weights.csv")
    ours = theirs[["attribute", "bin"]].assign(weight=sign * theirs["value"])
    ours = pd.concat(
        ours.assign(draw=draw, weight=ours["weight"] * (0.99 + draw / 50)) for draw in (0, 1)
    )
    assert pd.concat(table_9.weight_claims(ours))["verdict"].tolist() == [verdict] * 3
    verdicts = table_9.compare_weights(ours, theirs)["verdict"].value_counts().to_dict()
    assert verdicts == {verdict: 12, "not judged": 3}


@pytest.mark.parametrize("name", [name for name, choice in CHOICES.items() if not choice.source])
def test_each_choice_runs_its_used_reading_and_one_that_differs(name):
    grid = SMALL | {"n_attributes": [2, 5], "n_weight_sets": 21, "lengths": [4], "n_orders": [4]}
    parts = []
    for label, variants in CHOICES[name].methods.items():
        method = (label, ORDERING[label], variants)
        inputs = alternatives.ReadingInputs(*method, grid, "", "early", seed=0)
        parts.append(alternatives.try_readings(CHOICES[name], inputs, "paper"))
    lines = pd.concat(parts)
    assert set(lines.loc[lines["used"], "reading"]) == {CHOICES[name].used}
    values = lines.pivot_table("value", "figure", "used", aggfunc="last")
    assert (values[True] != values[False]).any()
