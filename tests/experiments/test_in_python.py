"""These tests use `experiment`, `load_dataset` and the two measures as a notebook would."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rankwright
from rankwright import RankwrightError, experiment, kendall_tau, load_dataset, spearman_rho
from rankwright.cli import main

QUICK = {"repeats": 1, "folds": 2}


@pytest.fixture(scope="module")
def panel():
    X, ranks = load_dataset("circles")
    return X[::40], ranks[::40]


def test_python_and_the_command_give_the_same_figures_and_latex(tmp_path):
    forest = "sklearn.ensemble:ExtraTreesRegressor"
    (tmp_path / "e.yaml").write_text(
        "datasets: [checker]\nrepeats: 1\nfolds: 2\nmethods:\n- Lin-PL\n"
        f"- {{name: mine, class: '{forest}', options: {{n_estimators: 3}},"
        f" grid: {{max_depth: [1, 6]}}}}"
    )
    assert main(["experiment", str(tmp_path / "e.yaml"), "--out", str(tmp_path), "--seed=4"]) == 0
    mine = {"estimator": ExtraTreesRegressor(3), "grid": {"max_depth": (1, 6)}}
    for datasets in (["checker"], {"checker": load_dataset("checker", seed=4)}):
        result = experiment(datasets, {"Lin-PL": "Lin-PL", "mine": mine}, seed=4, **QUICK)
        assert result.to_latex() == (tmp_path / "table.tex").read_text()
        written = pd.read_csv(tmp_path / "scores.csv").drop(columns="seconds")
        ours = result.scores.drop(columns="seconds")
        pd.testing.assert_frame_equal(ours, written, check_dtype=False)


def test_the_worked_page_runs_and_prints_what_it_shows(
    root, outside_data, tmp_path, monkeypatch, capsys
):
    page = (root / "docs/experiments-in-python.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(blocks[0].strip().splitlines()) <= 10
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    exec("\n".join(blocks), {})
    shown = re.search(r"```text\n(.*?)```", page, re.DOTALL)[1]
    printed, expected = (
        re.findall(r"\d\.\d{3}", text) for text in (capsys.readouterr().out, shown)
    )
    assert np.array(printed[: len(expected)], float) == pytest.approx(
        np.array(expected, float), abs=0.01
    )
    assert r"\begin{tabular}" in (tmp_path / "table.tex").read_text()
    assert (tmp_path / "scores.png").stat().st_size


def test_an_estimator_is_copied_seeded_and_tuned_and_the_callers_state_is_left_alone(panel):
    model = make_pipeline(StandardScaler(), ExtraTreesRegressor(3))
    grid = {"extratreesregressor__max_depth": np.array([1, 5])}
    np.random.seed(0)  # noqa: NPY002
    first, second = (
        experiment([panel], [{"estimator": model, "grid": grid}], **QUICK) for _ in range(2)
    )
    assert np.random.random() == np.random.RandomState(0).random()  # noqa: NPY002
    assert first.scores["tau"].tolist() == second.scores["tau"].tolist()
    assert len(first.tuning) == 2
    assert not hasattr(model[-1], "estimators_")
    assert model[-1].random_state is None


def test_rows_are_matched_by_name_and_texts_become_indicators(panel):
    X, ranks = panel
    ring = np.hypot(X["A1"], X["A2"]).astype(int).map(dict(enumerate(["in", "mid", "out"])))
    results = [
        experiment(
            {"rings": (ring.to_frame(), given_ranks)}, KNeighborsRegressor(20), **QUICK
        ).scores["tau"]
        for given_ranks in (ranks, ranks[::-1])
    ]
    assert results[0].tolist() == results[1].tolist()
    assert results[0].mean() > 0.4


def test_an_ordering_set_is_loaded_and_compared():
    rankings, items = load_dataset("example-sets", number=809)
    assert (len(rankings), items.shape[1]) == (50, 7)
    result = experiment(
        {"last": (rankings, items[::-1])}, ["TR", rankwright.PlackettLuce()], **QUICK
    )
    assert list(result.table) == ["TR", "PlackettLuce"]
    assert result.summary["rho"].min() > 0.9


@pytest.mark.parametrize("kind", ["scores", "ranks"])
def test_a_plot_keeps_names_as_text(panel, tmp_path, kind):
    odd = r"$\frac{$ _mine"
    result = experiment(
        {odd: panel, "b": panel}, {odd: "1NN", "b": "1-Rank"}, missing=[0, 0.3], **QUICK
    )
    figure = result.plot(kind)
    figure.savefig(tmp_path / "plot.png")
    assert any(
        odd in text.get_text()
        for text in figure.findobj(lambda artist: hasattr(artist, "get_text"))
    )
    assert result.table.index[0] == ("undamaged data", odd)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: load_dataset("irs"), "Did you mean 'iris'"),
        (lambda _: load_dataset("kebi"), "is a group of data sets"),
        (lambda _: load_dataset("example-sets", number=810), "numbers 0 to 809"),
        (lambda data: experiment([data], ["1-Rank"], fold=3), "Did you mean 'folds'"),
        (lambda data: experiment([data], [StandardScaler()]), "has no method `predict`"),
        (lambda data: experiment([data], ["1NN", "1NN"]), "is called '1NN' too"),
        (lambda data: experiment([(data[0][:9], data[1])], ["1NN"]), "9 rows of features for 175"),
        (lambda data: experiment([data[0]], ["1NN"]), r"datasets\[1\]"),
        (lambda _: kendall_tau([[1, 2]], [[1, 2, 3]]), "differ in shape"),
    ],
)
def test_a_mistake_is_named(panel, call, message):
    with pytest.raises(RankwrightError, match=message):
        call(panel)


def test_a_methods_own_error_says_where_it_happened(panel):
    with pytest.raises(ValueError, match="n_neighbors") as raised:
        experiment({"tiny": panel}, {"mine": KNeighborsRegressor(1000)}, **QUICK)
    assert raised.value.__notes__ == ["The method 'mine' failed on 'tiny'."]


@given(st.integers(0, 10**6))
def test_the_measures_are_scipys_over_the_labels_that_both_sides_know(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.random((2, 5, 7))
    a[:, 0] = np.where(rng.random(5) < 0.5, np.nan, a[:, 0])
    b[:, 1] = np.where(rng.random(5) < 0.5, np.nan, b[:, 1])
    taus = [stats.kendalltau(*rows, nan_policy="omit").statistic for rows in zip(a, b, strict=True)]
    assert kendall_tau(a, b) == pytest.approx(np.mean(taus))
    a[:, 2] = a[:, 3]
    rhos = [stats.spearmanr(*rows, nan_policy="omit").statistic for rows in zip(a, b, strict=True)]
    assert spearman_rho(a, b) == pytest.approx(np.mean(rhos))


def test_the_measures_match_names_and_take_a_single_row(panel):
    _, ranks = panel
    assert kendall_tau(ranks, ranks.iloc[::-1, ::-1]) == spearman_rho(ranks, ranks.to_numpy()) == 1
    assert kendall_tau([1, 2, 3], [1, 3, 2]) == pytest.approx(1 / 3)
    assert kendall_tau([1, 1, 3], [1, 1, 3]) == 1
    assert spearman_rho(ranks.iloc[0], ranks.iloc[0][::-1]) == 1
