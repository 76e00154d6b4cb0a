"""The slides' own figures must pass, and figures that contradict them must fail."""

import numpy as np
import pandas as pd
import pytest

from rankwright.papers.grbovic2012 import tables
from rankwright.papers.grbovic2012.agreement import misses
from rankwright.papers.grbovic2012.clusters import CENTRE_COLUMNS
from rankwright.papers.grbovic2012.datasets import REAL
from rankwright.papers.grbovic2012.losses import mean_losses, significance_tests
from rankwright.papers.grbovic2012.shortfalls import gaps_by_method, worse_than_one_rank
from rankwright.papers.verdicts import tally, verdict_lines

TRUE_ORDERS = "1-2-3-4-5-6 6-5-4-3-2-1 3-1-6-2-5-4"


@pytest.fixture
def published(root):
    return pd.read_csv(root / "data/published/grbovic2012.csv")


@pytest.fixture
def losses(published):
    printed = published[published["dataset"].isin(REAL) & (published["table"] != "one_rank")]
    printed = printed.rename(columns={"table": "task"}).fillna({"loss": 0.3})
    return printed.assign(reading="slides", compared=True, deviation=0.003, draws=2)


@pytest.fixture
def compare(root, published):
    spreads = pd.read_csv(root / "data/published/grbovic2012_spread.csv")

    def compared(losses, orders=()):
        lines = [
            ("circles", 0.3 * index, "MM-PL", text, 0.532, 0) for index, text in enumerate(orders)
        ]
        return tables.compare(
            losses, pd.DataFrame(lines, columns=CENTRE_COLUMNS), published, spreads, seed=0
        )

    return compared


def verdicts(comparison, **equal):
    for column, value in equal.items():
        comparison = comparison[comparison[column] == value]
    return comparison["verdict"].tolist()


@pytest.mark.parametrize(("shift", "verdict"), [(0.0, "reproduced"), (0.2, "not reproduced")])
def test_the_slides_own_losses_pass_and_shifted_ones_fail(compare, losses, shift, verdict):
    losses["loss"] += shift * (losses["method"] == "MM-PL")
    compared = compare(losses)
    assert verdicts(compared, row="mean", column="MM-PL") == [verdict] * 6
    assert verdicts(compared, table="claim") == [verdict] * 2


def test_a_mean_fails_when_the_sets_gaps_cancel(compare, losses):
    up = losses["dataset"].isin(REAL[::2])
    losses["loss"] += np.where(up, 0.05, -0.05) * (losses["method"] == "MM-PL")
    compared = compare(losses)
    assert verdicts(compared, row="mean", column="MM-PL") == ["not reproduced"] * 6
    gaps = gaps_by_method(compared, REAL).set_index(["method", "table"]).loc["MM-PL"].iloc[0]
    assert gaps.tolist() == pytest.approx([0, 0.05, 0, 11, 11])


def test_one_rate_at_which_a_baseline_leads_fails_the_claim(compare, losses):
    one_table = (losses["task"] == "clustering") & (losses["missing"] == 0.3)
    losses["loss"] -= 0.1 * (one_table & (losses["method"] == "naive-SVM"))
    assert verdicts(compare(losses), table="claim") == ["not reproduced", "reproduced"]


def test_a_lead_within_the_noise_holds_in_some_draws_only(compare, losses):
    ours = losses[(losses["task"] == "clustering") & (losses["method"] == "MM-PL")]
    others = losses[(losses["task"] != "clustering") | (losses["method"] != "naive-SVM")]
    close = ours.assign(method="naive-SVM", loss=ours["loss"] + 0.0005)
    claims = compare(pd.concat([others, close])).query("table == 'claim'")
    assert claims["verdict"].iloc[0] == "reproduced in some draws"
    assert 0.2 < claims["holds_in"].iloc[0] < 0.6


@pytest.mark.parametrize(
    ("last", "verdict"), [(TRUE_ORDERS, "reproduced"), ("1-2-3-4-5-6", "not reproduced")]
)
def test_recovering_the_central_orders_is_one_claim(compare, losses, last, verdict):
    claims = verdicts(compare(losses, [TRUE_ORDERS, TRUE_ORDERS, last]), table="claim")
    assert claims == [verdict, "reproduced", "reproduced"]


def test_the_tolerance_follows_the_gap_between_runs_and_not_the_folds(compare):
    keys = {"reading": "slides", "task": "clustering", "missing": 0.0}
    folds = pd.DataFrame({"loss": [0.1, 0.2, 0.3], "dataset": "iris", "method": "MM-PL", **keys})
    both = pd.concat([folds.assign(repeat=0), folds.assign(repeat=1, loss=0.204)])
    cell = compare(mean_losses(both, "slides")).iloc[0]
    assert (cell["ours"], cell["draws"]) == pytest.approx((0.202, 2))
    deviation = 0.004 / 2**0.5
    assert cell["tolerance"] == pytest.approx(2.576 * deviation * 1.5**0.5 + 0.0005, abs=1e-5)


def test_faithful_runs_rarely_miss_each_others_tolerances():
    rng = np.random.default_rng(0)
    levels = {"dataset": REAL, "method": list("ABCDEFGHIJ"), "missing": [0, 0.6], "fold": range(5)}
    folds = pd.MultiIndex.from_product(levels.values(), names=list(levels)).to_frame(index=False)
    folds = folds.assign(reading="slides", task="prediction")
    size = folds["dataset"].map(dict(zip(REAL, np.geomspace(0.002, 0.02, 22), strict=True)))

    def run():
        """Folds differ more than runs do with no label missing, and less with many."""
        of_run = np.repeat(rng.standard_t(8, len(folds) // 5), 5) * (0.4 + 2 * folds["missing"])
        of_fold = 3 * rng.normal(size=(len(folds) // 5, 5))
        return folds.assign(
            loss=size * (of_run + (of_fold - of_fold.mean(axis=1)[:, None]).ravel())
        )

    def replication():
        return mean_losses(pd.concat(run().assign(repeat=repeat) for repeat in (0, 1)), "slides")

    pairs = [(replication(), replication()) for _ in range(4)]
    assert (sum(misses(*pair)["missed"] for pair in pairs) / 4).max() <= 0.025
    ours, other = pairs[0]
    shifted = other.assign(second_loss=other["second_loss"] + 6 * ours["deviation"])
    assert misses(ours, shifted)["missed"].min() > 0.9


def test_misses_are_counted_by_their_side(compare, losses):
    def counts():
        counted = tally(verdict_lines(compare(losses), "slides")).loc["slides", "figures"]
        return counted[["better", "worse"]]

    before = counts()
    on_iris = (losses["dataset"] == "iris") & (losses["missing"] == 0.3)
    losses["loss"] += 0.02 * on_iris * losses["method"].map({"Lin-LL": -1, "Lin-PL": -1}).fillna(0)
    losses["loss"] += 0.02 * on_iris * (losses["method"] == "IB-PL")
    assert (counts() - before).tolist() == [2, 1]


def test_the_sets_on_which_one_rank_is_better_are_named(losses):
    mixture = losses[(losses["method"] == "MM-PL") & (losses["task"] == "clustering")]
    change = np.where(mixture["dataset"] == "heat", -0.01, 0.01)
    one_rank = mixture.assign(method="1-Rank", loss=mixture["loss"] + change)
    assert worse_than_one_rank(pd.concat([mixture, one_rank]))["dataset"].tolist() == ["heat"] * 3


@pytest.mark.parametrize(("n_sets", "tested"), [(5, False), (6, True)])
def test_no_test_is_run_on_too_few_sets(losses, n_sets, tested):
    few = losses["dataset"].isin(REAL[:n_sets]) & (losses["missing"] == 0.6)
    few &= losses["method"].isin(["MM-PL", "naive-SVM", "naive-Kmeans"])
    tests = significance_tests(losses[few & (losses["task"] == "clustering")])
    assert (tests[["p", "p_holm", "friedman_p"]].notna() == tested).all(axis=None)
