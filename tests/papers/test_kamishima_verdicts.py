"""Each claim on scores that bear it out, and on scores that do not."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from rankwright import ThurstoneRegression
from rankwright.papers.kamishima2007 import alternatives, sushi_claims, table_9
from rankwright.papers.kamishima2007.choices import CHOICES
from rankwright.papers.kamishima2007.generator import generate_examples
from rankwright.papers.kamishima2007.grid import PAPER_GRID, Grid
from rankwright.papers.kamishima2007.protocol import predict_left_out, rho_by_set
from rankwright.papers.kamishima2007.spread import ratio_error, seed_error
from rankwright.papers.kamishima2007.t_tests import t_tests
from rankwright.papers.kamishima2007.tables_3_to_7 import compare
from rankwright.registry import ORDERING

SMALL = Grid(n_attributes=[2, 3], n_values=[3], n_weight_sets=4, lengths=[3], n_orders=[6])


@pytest.fixture(scope="module")
def published(root):
    return pd.read_csv(root / "data/published/kamishima2007.csv")


@pytest.fixture(scope="module")
def faithful(published):
    """Scores with Table 4's means, TR's lead the same for every N, and Tables 6 and 7's ratios."""
    sets = pd.DataFrame(product(range(90), [3, 5, 10], [10, 30, 50]))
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
        clean = sets.assign(method=method, noise="none", level=0.0, rho=of_cc + lead + scatter)
        parts.append(clean)
        for line in ratios[ratios["method"] == method].itertuples():
            parts.append(
                clean.assign(noise=line.noise, level=line.level, rho=clean.rho * line.value)
            )
    return pd.concat(parts, ignore_index=True)


def compared(scores, published):
    return compare(scores, t_tests(scores), published, PAPER_GRID)


def failed_claims(comparison):
    claims = comparison[comparison["table"] == "claim"]
    return claims.loc[claims["verdict"] != "reproduced", "row"].tolist()


def test_faithful_scores_pass_every_claim_and_those_on_tr_carry_the_caveat(faithful, published):
    comparison = compared(faithful, published)
    assert (comparison["table"] == "claim").sum() == 10
    assert failed_claims(comparison) == []
    cells = comparison[comparison["table"] == "4"].set_index("row")
    assert set(cells.loc["CC, N = 10", "verdict"]) == {"reproduced"}
    assert cells.loc["TR, N = 10", "note"].str.contains("chosen to match").all()
    assert not cells.loc["CC, N = 10", "note"].any()


@pytest.mark.parametrize(
    ("where", "change", "claim"),
    [
        ("length == 10", -0.3, "ρ rises with the length of the orders"),
        ("n_orders == 50", -0.1, "ρ rises with their number"),
        ("length == 10", -0.3, "At length 10 all methods beat a random order at 1%"),
        ("method == 'BSC'", 0.01, "CC and BSC do not differ"),
        ("method == 'TR'", -0.01, "TR beats CC overall"),
        ("method == 'TR' and length == 10", -0.03, "TR beats CC at lengths 5 and 10"),
        ("method == 'TR' and length == 3", 0.04, "CC beats TR at length 3"),
        ("method == 'CC exhaustive'", 0.01, "Greedy search beats exhaustive search"),
        ("method == 'TR' and n_orders == 10", 0.02, "TR's lead over CC does not depend on N"),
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


def test_the_error_from_one_run_is_the_spread_over_seeds():
    method = ThurstoneRegression()
    means, errors = [], []
    for seed in range(60):
        predictions = [predict_left_out(method, one) for one in generate_examples(seed, **SMALL)]
        rho = rho_by_set(dict(enumerate(predictions)))["rho"]
        means.append(rho.mean())
        errors.append(seed_error(rho, SMALL))
    assert np.mean(np.square(errors)) ** 0.5 == pytest.approx(np.std(means, ddof=1), rel=0.25)


def test_a_ratio_that_is_the_same_on_every_set_has_no_error():
    clean = pd.Series(np.linspace(0.5, 0.9, 8))
    assert ratio_error(0.9 * clean, clean, SMALL) == pytest.approx(0, abs=1e-12)
    assert ratio_error(clean[::-1].reset_index(drop=True), clean, SMALL) > 0.01


@pytest.mark.parametrize(("ahead", "verdict"), [(-0.01, "reproduced"), (0.01, "not reproduced")])
def test_the_best_subset_is_one_claim_for_both_methods(ahead, verdict):
    theirs = " ".join(sushi_claims.PAPER_ATTRIBUTES)
    subsets = pd.DataFrame(
        product(["CC", "TR"], [theirs, "price"]), columns=["method", "attributes"]
    )
    (line,) = sushi_claims.subset_claims(subsets.assign(rho=[0.4, 0.3, 0.4, 0.4 + ahead]))
    assert line["verdict"].item() == verdict


@pytest.mark.parametrize(("tr", "verdict"), [(0.409, "reproduced"), (0.7, "not reproduced")])
def test_the_claims_on_sushi(tr, verdict):
    rho = pd.DataFrame({"CC": 0.415, "TR": tr + np.tile([-0.2, 0.2], 50)})
    assert pd.concat(sushi_claims.rho_claims(rho))["verdict"].tolist() == [verdict] * 2


@pytest.mark.parametrize(("sign", "verdict"), [(1, "reproduced"), (-1, "not reproduced")])
def test_table_9_and_its_claims(root, sign, verdict):
    theirs = pd.read_csv(root / "data/published/kamishima2007_weights.csv")
    ours = theirs[["attribute", "bin"]].assign(weight=sign * theirs["value"])
    ours["deviation"] = 0.1 * (ours["weight"] != 0)
    assert pd.concat(table_9.weight_claims(ours))["verdict"].tolist() == [verdict] * 3
    verdicts = table_9.compare_weights(ours, theirs)["verdict"].value_counts().to_dict()
    assert verdicts == {verdict: 12, "not judged": 3}


@pytest.mark.parametrize("name", [name for name, choice in CHOICES.items() if not choice.source])
def test_each_choice_runs_its_used_reading_and_one_that_differs(published, name):
    grid = SMALL | {"n_attributes": [2, 5], "n_weight_sets": 21, "n_orders": [4]}
    examples = generate_examples(0, **grid)
    parts = []
    for label, variants in CHOICES[name].methods.items():
        method = (label, ORDERING[label], variants)
        materials = alternatives.Materials(*method, examples, grid, published, "", seed=0)
        parts.append(alternatives.try_readings(CHOICES[name], materials, "paper"))
    lines = pd.concat(parts)
    assert set(lines.loc[lines["used"], "reading"]) == {CHOICES[name].used}
    values = lines.pivot_table("value", "figure", "used", aggfunc="last")
    assert (values[True] != values[False]).any()
