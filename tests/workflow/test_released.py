"""These tests pin what the first release promised. The changelog lists each change to that."""

import re
import shutil
import zipfile

import numpy as np
import pandas as pd
import pytest
import yaml

from rankwright.papers.grbovic2012.kebi import FOLDER, SHA256
from rankwright.registry import DATASETS, LABEL_RANKING, ORDERING
from rankwright.workflow.config import load_settings
from rankwright.workflow.folder import digest
from rankwright_validation.benchmark.timing import BenchmarkRow

# Groups start first, so that the longest test does not run alone at the end.
pytestmark = pytest.mark.xdist_group("released")
TARGETS = "all ordering label_ranking surveys benchmark full"
DOCUMENTED_RULES = "plot_ordering run_experiment_method"
KEYS = {
    "": "seed replicates sushi sushi_url kebi downloads surveys",
    "ordering": "methods n_attributes n_values n_weight_sets lengths n_orders noise_levels",
    "label_ranking": "methods datasets missing folds n_clusters svm_rows",
    "benchmark": "jobs python most_rankings",
}
ORDERING_METHODS = "CC,CC exhaustive,BSC,TR,PlackettLuce"
RANKERS = (
    "1-Rank,Kmeans-Mallows,naive-Kmeans,naive-SVM,EBMS-SVM,1NN,IB-CPS,IB-PL,IB-Mal,Lin-LL,Lin-PL,"
    "MM-PL,MM-PL refined,RankingEnsemble"
)
DATA_SETS = """
    circles checker authorship bodyfat calhousing cpu-small elevators fried glass housing iris
    pendigits segment stock vehicle vowel wine wisconsin cold diau dtt heat spo sushi
"""
COMPARISON = "table,row,column,published,ours,tolerance,verdict"
SCORES = "example_set,length,n_orders,noise,level,method,rho"
FOLDS = "task,dataset,missing,method,fold,loss"
CENTRES = "dataset,missing,method,orders,spread"
TESTS = "method,other,difference,p,p_holm,friedman_p,task,missing,n_datasets"
COLUMNS = {
    "verdicts.csv": "paper,table,cell,published,ours,tolerance,verdict,note,side,draws,holds_in",
    "ordering/scores.csv": SCORES,
    "ordering/t_tests.csv": "method,length,n_orders,difference,t,p",
    "ordering/comparison.csv": COMPARISON,
    **{f"ordering/tables/table{number}.csv": COMPARISON for number in (3, 4, 5, 6, 7, 9)},
    "ordering/tables/sushi_subsets.csv": "attributes,rho,method",
    "ordering/sushi.csv": "sample,protocol,method,rho",
    "ordering/sushi/cases/TR.csv": "case,rho,sample,protocol,method",
    "ordering/sushi/weights.csv": "attribute,bin,weight",
    "ordering/sushi/comparison.csv": COMPARISON,
    "label_ranking/losses.csv": "reading,task,dataset,missing,method,loss,se,second_loss,deviation",
    "label_ranking/comparison.csv": COMPARISON,
    "label_ranking/tests.csv": TESTS,
    "label_ranking/datasets.csv": "dataset,rows,features,labels",
    "label_ranking/centres.csv": CENTRES,
    "label_ranking/clusters/circles/naive-Kmeans.csv": CENTRES,
    "label_ranking/folds/slides/circles/naive-Kmeans.csv": FOLDS,
    "label_ranking/folds/ranks/iris/1-Rank.csv": FOLDS,
}
FIGURES = """
    ordering/figures/rho_by_length ordering/figures/rho_by_n_orders ordering/figures/rho_by_noise
    label_ranking/figures/loss_by_missing label_ranking/figures/critical_difference
    label_ranking/figures/clusters_circles label_ranking/figures/clusters_sushi
"""
OTHER_FILES = """
    report.html ordering/replicate-0/predictions/TR/swap-0.1.npz
    label_ranking/data/slides/sushi.npz
    label_ranking/clusters/circles/naive-Kmeans.npz
    label_ranking/folds/slides/iris/1-Rank.seconds.json
"""
BENCHMARK_FILES = """
    benchmarks.csv benchmark/peers.json benchmark/speed/ordering.csv benchmark/scaling.csv
    benchmark/accuracy/losses.csv benchmark/accuracy/means.csv benchmark/accuracy/tests.csv
    benchmark/figures/scaling.png benchmark/figures/scaling.pdf
"""


def test_the_config_keys_and_the_names_that_they_take(root):
    settings = load_settings(root / "config", {})
    for section, keys in KEYS.items():
        assert set(keys.split()) <= set(settings[section] if section else settings)
    assert set(ORDERING_METHODS.split(",")) <= set(ORDERING)
    assert set(RANKERS.split(",")) <= set(LABEL_RANKING)
    assert set(DATA_SETS.split()) <= set(DATASETS)
    load_settings(root / "config", {"label_ranking": {"datasets": DATA_SETS.split()}})


def test_the_targets_and_rule_names(checkout):
    project = checkout()
    listed = set(re.findall(r"^\w+", project.run("--list-rules"), re.MULTILINE))
    assert {*TARGETS.split(), *DOCUMENTED_RULES.split()} <= listed
    slurm = yaml.safe_load((project.folder / "profiles/slurm/config.yaml").read_text())
    assert set(slurm["groups"]) <= listed


def test_the_benchmark_alone_ends_with_its_files_and_a_report(checkout, mock_sushi):
    printed = checkout().run("benchmark", "-n", "--config", f"sushi={mock_sushi}")
    outputs = " ".join(re.findall(r"^    output: (.*)", printed, re.MULTILINE))
    assert all(f"results/{path}" in outputs for path in BENCHMARK_FILES.split())
    assert "results/benchmark/report.html" in outputs
    assert not re.search("train_ordering|collect_label_ranking|read_survey", printed)
    released = "job peer ours_seconds peer_seconds speedup measure ours theirs"
    assert list(BenchmarkRow._fields) == released.split()


@pytest.fixture
def project(checkout, fixtures, mock_sushi, served, tmp_path):
    """Return a checkout that knows three data sets, of which two are mocks of downloads."""
    project = checkout()
    shutil.make_archive(tmp_path / "sushi", "zip", mock_sushi)
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.random((60, 3)).argsort(axis=1) + 1, columns=["L1", "L2", "L3"])
    with zipfile.ZipFile(tmp_path / "kebi.whl", "w") as wheel:
        wheel.writestr(f"{FOLDER}/iris.csv", table.assign(A1=rng.random(60)).to_csv(index=False))
    reader = project.folder / "src/rankwright/papers/grbovic2012/kebi.py"
    reader.write_text(reader.read_text().replace(SHA256, digest(tmp_path / "kebi.whl")))
    with (project.folder / "src/rankwright/registry.py").open("a") as registry:
        registry.write('DATASETS = {n: DATASETS[n] for n in ("circles", "iris", "sushi")}\n')
    config = yaml.safe_load((project.folder / "small.yaml").read_text())
    config["label_ranking"] |= {"datasets": None, "missing": [0.0], "n_clusters": 2}
    config["replicates"] = 1
    config["sushi_url"] = f"{served}/sushi.zip"
    config["kebi"] = str(tmp_path / "kebi.whl")
    config["surveys"] = {"tiny": {"file": str(fixtures / "exports/long.csv"), "segments": 1}}
    (project.folder / "small.yaml").write_text(yaml.safe_dump(config))
    return project


def test_full_gives_the_released_files_and_no_smaller_run_changes_them(project):
    results = project.folder / "results"

    def run(*words):
        printed = project.run(*words, "--cores", "2")
        return set(re.findall(r"^(?:local)?rule (\w+):", printed, re.MULTILINE))

    def sets_in(folder):
        return list(pd.read_csv(folder / "label_ranking/losses.csv")["dataset"].unique())

    def snapshot():
        return {path: path.stat().st_mtime_ns for path in results.rglob("*") if path.is_file()}

    run("full")
    after_full = snapshot()
    assert sets_in(results / "full") == ["circles", "iris", "sushi"]
    page = (results / "full/report.html").read_text(encoding="utf-8")
    assert "results/surveys/tiny/report.html" in page
    choices = pd.read_csv(results / "full/sensitivity.csv").groupby("paper")["choice"].nunique()
    assert choices["kamishima2007"] >= 5

    assert run().isdisjoint({"cross_validate", "fit_clusters", "train_ordering", "read_survey"})
    assert after_full.items() <= snapshot().items()
    assert sets_in(results) == ["circles"]
    assert "iris" not in (results / "verdicts.csv").read_text(encoding="utf-8")
    assert run("full", "all") == set()

    tables = project.tables()
    # New columns go at the end.
    assert {name: tables[name].decode()[: len(COLUMNS[name])] for name in COLUMNS} == COLUMNS
    figures = [f"{stem}.{ending}" for stem in FIGURES.split() for ending in ("png", "pdf")]
    assert [name for name in figures + OTHER_FILES.split() if not (results / name).exists()] == []

    run("full", "all", "--delete-all-output")
    assert not snapshot()
