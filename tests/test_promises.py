import inspect
import io
import json
import re
from importlib import import_module

import pandas as pd
import pytest
import yaml

import rankwright
from rankwright.cli import build_parser, main
from rankwright.workflow.config import load_settings

# Released names and arguments. Add to these lists; never take from them.
ARGUMENTS = {
    "BayesPoint": "noise",
    "BabingtonSmithClassification": "search n_bins",
    "CohenClassification": "search n_bins",
    "CohenClassification.fit": "self rankings items",
    "CohenClassification.order": "self items",
    "CohenClassification.pair_probabilities": "self items",
    "PlackettLuce": "link",
    "PlackettLuce.fit": "self rankings items",
    "PlackettLuce.order": "self items",
    "PlackettLuce.predict": "self items",
    "PrototypeMixture": "n_clusters n_prototypes refine random_state",
    "PrototypeMixture.predict_cluster": "self X",
    "RankTree": "n_clusters n_leaves random_state",
    "RankTree.rules": "self",
    "RankingEnsemble": "n_estimators random_state ties",
    "RankingEnsemble.fit": "self X y",
    "RankingEnsemble.predict": "self X",
    "Rankings.from_orders": "orders items weights respondents unranked",
    "Rankings.from_ranks": "ranks items weights unranked",
    "Rankings.order": "self row",
    "Rankings.to_ranks": "self",
    "ThurstoneRegression": "ties n_bins",
    "ThurstoneRegression.estimated_ranks": "self items",
    "read_rankings": "path",
    "experiment": "datasets methods seed kebi sushi",
    "ExperimentResult.to_latex": "self path",
    "ExperimentResult.plot": "self kind",
    "load_dataset": "name seed number kebi sushi",
    "kendall_tau": "a b",
    "spearman_rho": "a b",
    "design": "items attributes shown tasks versions prohibit none priors sparse seed",
    "power": "design effects sizes pilot answer seed",
    "analyze": "survey seed",
    "Analysis.predict": "self items respondents",
    "Analysis.save": "self folder",
    "Analysis.shares": "self offer products against",
    "Analysis.optimize": "self products vary fixed costs goal ours",
    "Analysis.menu": "self size top",
}
READING = (
    "layout unranked best question sheet columns id weight encoding "
    "items respondents covariate varying categorical weight-kind role decimal"
)
FLAGS = {
    "check": f"{READING} long",
    "analyze": f"{READING} out cores seed profile segments title by segment-by products",
    "predict": "items respondents encoding",
    "shares": "offer products curves against",
    "optimize": "products vary fixed costs goal ours",
    "menu": "size top",
    "design": "items attributes shown tasks versions prohibit none priors sparse seed out",
    "power": "effects pilot sizes answer out cores seed profile",
    "experiment": "out cores seed profile repeats kebi sushi",
    "replicate": "out cores seed profile sushi configfile list kebi",
}


# What the page on adding a method names.
IMPORTS = {
    "arrays": "Array",
    "fitting.design": "design_of terms_of",
    "label_ranking.base": "LabelRanker RankingClusterer ranks_table",
    "ordering.base": "OrderingMethod",
    "rankings.borda": "borda_scores",
    "rankings.consensus": "borda_points",
    "rankings.data": "Rankings order_by ranks_of",
    "registry": "LABEL_RANKING ORDERING SURVEY_CANDIDATES",
}


@pytest.mark.parametrize("module", IMPORTS)
def test_the_released_imports(module):
    assert set(IMPORTS[module].split()) <= set(dir(import_module(f"rankwright.{module}")))


def test_the_example_keeps_its_released_files_columns_and_numbers(root, fixtures, tmp_path):
    example, released = root / "data/example", fixtures / "example-v1"
    sides = {"items": example / "flavours.csv", "respondents": example / "people.csv"}
    analysis = rankwright.analyze(example / "survey.csv", **sides)
    analysis.save(tmp_path)
    for path in released.glob("*.csv"):
        then, now = pd.read_csv(path), pd.read_csv(tmp_path / path.name)
        assert list(now)[: then.shape[1]] == list(then)
        # The released errors assumed the model, and the searches differ between processors.
        if path.stem in ("items", "effects", "pairs"):
            now = getattr(analysis, path.stem).assign(se=lambda table: table.get("se_model"))
            steady = then.columns.difference(["chance_low", "chance_high"])
            pd.testing.assert_frame_equal(now[steady], then[steady], atol=1e-6, check_dtype=False)
    for path in (released / "summary.json", fixtures / "model-v1/model.json"):
        then, now = (json.loads(file.read_text()) for file in (path, tmp_path / path.name))
        gave_a_person_away = {"/read/first_ranking", "/read/first_row", "/read/absence"}
    assert keys_in(then) - keys_in(now) <= gave_a_person_away


def test_released_completions_give_their_shares_and_menus(fixtures, capsys):
    folder = fixtures / "completions-v1"
    asked = {"shares": "--offer Tea Juice Water", "menu": "--size 2 --top 3"}
    for command, flags in asked.items():
        assert main([command, str(folder), *flags.split()]) == 0
        now = pd.read_csv(io.StringIO(capsys.readouterr().out))
        then = pd.read_csv(folder / f"{command}.csv")
        # The luck of the best menu is now measured in another way.
        steady = then.columns.difference(["reach_low"])
        pd.testing.assert_frame_equal(now[steady], then[steady], atol=1e-9)
        pd.testing.assert_frame_equal(now, then, atol=0.01)


@pytest.mark.parametrize("flags", [[], ["--curves"]])
def test_a_released_market_gives_its_shares_and_curves(fixtures, capsys, flags):
    folder = fixtures / "market-v1"
    assert main(["shares", str(folder), "--products", str(folder / "products.csv"), *flags]) == 0
    now = pd.read_csv(io.StringIO(capsys.readouterr().out))
    then = pd.read_csv(folder / ("curves.csv" if flags else "shares.csv"))
    pd.testing.assert_frame_equal(now, then, atol=1e-7)


@pytest.mark.parametrize("survey", ["kettles", "first-side", "ballots", "tracker"])
def test_a_released_reading_gives_the_same_answers(fixtures, survey):
    saved = fixtures / f"reading-v1/{survey}.yaml"
    analysis = rankwright.analyze(fixtures / f"needs/{survey}.csv", reading=saved)
    assert analysis.reading == yaml.safe_load(saved.read_text())
    then = pd.read_csv(saved.with_suffix(".csv"))
    if "mean" in then:  # the model of products has improved since, so the estimates move a little
        now = analysis.partworths
        pd.testing.assert_frame_equal(now[["attribute"]], then[["attribute"]], check_dtype=False)
        assert ((now["mean"] - then["mean"]).abs() < now["se"] / 2).all()
    else:
        pd.testing.assert_frame_equal(
            analysis.items[list(then)], then, atol=1e-4, check_dtype=False
        )


def keys_in(content, path=""):
    if not isinstance(content, dict):
        return {path}
    return {path}.union(*(keys_in(value, f"{path}/{key}") for key, value in content.items()))


def test_the_public_names():
    assert set(rankwright.__all__) == {"RankwrightError", *(n.split(".")[0] for n in ARGUMENTS)}
    for path, arguments in ARGUMENTS.items():
        found = rankwright
        for name in path.split("."):
            found = getattr(found, name)
        released = arguments.split()
        assert list(inspect.signature(found).parameters)[: len(released)] == released


@pytest.mark.parametrize("command", FLAGS)
def test_the_flags(command, capsys):
    with pytest.raises(SystemExit):
        build_parser().parse_args([command, "--help"])
    assert set(FLAGS[command].split()) <= set(re.findall(r"--([\w-]+)", capsys.readouterr().out))


def test_a_config_of_the_first_release_still_loads(root, fixtures):
    stored = yaml.safe_load((fixtures / "config-v1.yaml").read_text())
    settings = load_settings(root / "config", stored)
    for key, value in stored.items():
        # A section may have gained keys since.
        assert settings[key] == (settings[key] | value if isinstance(value, dict) else value)


def test_conda_and_make_install_the_same_versions(root):
    conda = yaml.safe_load((root / "envs/rankwright.yaml").read_text())["dependencies"][-1]["pip"]
    pins = (root / "envs/pins.txt").read_text().splitlines()
    assert conda == [pin for pin in pins if "==" in pin and "slurm" not in pin]


def test_the_way_to_a_price_in_the_docs_runs(root, monkeypatch, capsys):
    monkeypatch.chdir(root)
    page = (root / "docs/conjoint.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert 1400 < float(capsys.readouterr().out) < 2600


def test_the_python_examples_in_the_docs_run(root, tmp_path, monkeypatch, capsys):
    (tmp_path / "data").symlink_to(root / "data")
    monkeypatch.chdir(tmp_path)
    page = (root / "docs/python-api.md").read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
    assert "Honeycomb" in capsys.readouterr().out
