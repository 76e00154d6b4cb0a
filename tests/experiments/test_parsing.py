"""Every mistake in an experiment gets one line that names its key."""

from ast import literal_eval

import pytest
import yaml

from rankwright.cli import main
from rankwright.file_names import file_name
from rankwright.registry import DATASET_GROUPS
from rankwright.studies.design import source_as_dict, source_from_dict
from rankwright.studies.parsing import experiments_in
from rankwright.workflow.config import read_config
from rankwright.workflow.experiment_folder import check_experiment

PANEL = {"file": "panel.csv", "labels": ["tea", "milk"]}
MINE = {"class": "mine.py:Mine"}
SOUND = {"datasets": [PANEL], "methods": [MINE], "folds": 2}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "panel.csv").write_text("age,tea,milk\n20,1,2\n30,2,1\n50,2,1\n")
    (tmp_path / "mine.py").write_text(
        "class Mine:\n    def __init__(self, depth=1): ...\n    fit = predict = None\n"
        "class Idle: ...\nbuilt = Mine()\n"
    )
    monkeypatch.chdir(tmp_path)
    return tmp_path


def complaint(folder, capsys, text):
    (folder / "e.yaml").write_text(text)
    assert main(["experiment", "e.yaml", "--out", "out"]) == 1
    assert not (folder / "out").exists()
    (line,) = capsys.readouterr().err.splitlines()
    return line


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"repeat": 3}, "key 'repeat': there is no such key. Did you mean 'repeats'?"),
        ({"folds": 1}, "key 'folds': 1 is less than"),
        ({"folds": "ten"}, "key 'folds': expected a whole number"),
        ({"folds": 4}, "Key 'folds': 'panel' has 3 respondents"),
        ({"missing": 0.3}, "key 'missing': expected a list"),
        ({"missing": [0, 30]}, "key 'missing[2]'"),
        ({"methods": None}, "key 'methods': expected a list"),
        ({"datasets": ["irs"]}, "key 'datasets[1]': no data set 'irs' is built in. Did you"),
        ({"datasets": ["kebi", "iris"]}, "key 'datasets[2]': an earlier entry is called 'iris'"),
        ({"datasets": [{"file": "panel.csv"}]}, "key 'datasets[1].labels': it is missing"),
        ({"datasets": [PANEL | {"file": "no.csv"}]}, "key 'datasets[1].file': there is no file"),
        ({"datasets": [PANEL | {"labels": ["tea", False]}]}, "labels[2]': YAML reads yes, no"),
        ({"datasets": [PANEL | {"labels": ["tea", "te"]}]}, "Key 'labels' of the data set 'panel'"),
        (
            {"datasets": ["iris", {"file": "panel.csv", "items": "panel.csv"}]},
            "key 'datasets[2]': data sets with `items`",
        ),
        ({"methods": ["RankingEnsembel"]}, "Did you mean 'RankingEnsemble'?"),
        ({"methods": ["RankSVM"]}, "key 'methods[1]': 'RankSVM' orders items"),
        ({"methods": [MINE, MINE]}, "key 'methods[2]': an earlier entry"),
        ({"methods": [{"class": "mine.py"}]}, "key 'methods[1].class': expected file.py:Class"),
        ({"methods": [{"class": "mine.py:Min"}]}, "has no class 'Min'"),
        ({"methods": [{"class": "mine.py:built"}]}, "'built' is no class. Wrap it in one"),
        ({"methods": [{"class": "mine.py:Idle"}]}, "'Idle' has no method `fit`"),
        ({"methods": [{"class": "nowhere.at_all:Mine"}]}, "there is no module 'nowhere'"),
        ({"methods": [MINE | {"grid": {"depth": 3}}]}, "key 'methods[1].grid.depth': expected a"),
        ({"methods": [MINE | {"options": {"dept": 3}}]}, "key 'methods[1].options.dept': 'Mine'"),
    ],
)
def test_a_mistake_is_named_by_its_key(folder, capsys, change, expected):
    assert expected in complaint(folder, capsys, yaml.safe_dump(SOUND | change))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("folds: 2\nfolds: 3\n", "e.yaml, line 2: the key 'folds' stands twice"),
        ("datasets:\n\t- iris\n", "e.yaml, line 2"),
        ("", "e.yaml: expected keys with values"),
        ("methods: !!python/object/apply:os.getcwd []", "e.yaml, line 1"),
    ],
)
def test_faulty_yaml_is_named_by_its_line(folder, capsys, text, expected):
    assert expected in complaint(folder, capsys, text)


def test_arguments_reach_the_workflow_as_python_would_read_them(folder):
    method = "{class: 'mine.py:Mine', grid: {depth: [1e-3, None, {1: 5}]}}"
    (folder / "e.yaml").write_text(f"{{datasets: [iris], methods: [{method}]}}")
    saved = check_experiment(folder / "e.yaml", folder / "out", repeats=2).saved_in(folder / "out")
    (experiment,) = experiments_in({"any": saved}).values()
    assert experiment.methods["Mine"].grid == {"depth": [0.001, None, {1: 5}]}
    assert (experiment.title, experiment.protocol.repeats) == ("e", 2)


def test_advice_to_use_a_flag_names_the_key_that_stands_for_it(folder, capsys):
    (folder / "panel.csv").write_text("age,tea,milk\n20,1,2\n30,2,1\nold,2,1\n")
    assert complaint(folder, capsys, yaml.safe_dump(SOUND)).endswith('set `categorical: ["age"]`.')


def test_a_configs_paths_hold_from_another_folder(folder, monkeypatch, tmp_path_factory):
    (folder / "e.yaml").write_text(yaml.safe_dump(SOUND))
    (folder / "c.yaml").write_text(yaml.safe_dump({"experiments": {"a": SOUND, "b": "e.yaml"}}))
    config = read_config(folder / "c.yaml")
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    inline, from_file = experiments_in(config["experiments"]).values()
    assert inline.datasets == from_file.datasets
    assert inline.datasets["panel"].file == str(folder / "panel.csv")


@pytest.mark.parametrize(
    "dataset", ["iris", PANEL, {"file": "panel.csv", "items": "panel.csv", "unranked": "below"}]
)
def test_a_data_set_reaches_its_job_as_plain_values(folder, dataset):
    (experiment,) = experiments_in({"any": SOUND | {"datasets": [dataset]}}).values()
    (source,) = experiment.datasets.values()
    assert source_from_dict(literal_eval(str(source_as_dict(source)))) == source


def test_the_shipped_experiments_are_sound(root):
    shipped = experiments_in({p.stem: str(p) for p in root.glob("config/experiments/*.yaml")})
    assert list(shipped["kebi"].datasets) == DATASET_GROUPS["kebi"]
    assert len(DATASET_GROUPS["kebi"]) == 21
    assert (shipped["kebi"].protocol.repeats, shipped["kebi"].protocol.folds) == (5, 10)


def test_names_stay_apart_and_inside_their_folder():
    names = ["panel.v2", "a_b & c", "a_b / c", "..", "../up", "{x}", "-rf", "茶", "x" * 200]
    safe = [file_name(name) for name in names]
    assert safe[0] == "panel.v2"
    assert len(set(safe)) == len(names)
    assert not [name for name in safe if name[0] in ".-" or set(name) & set("/{} ")]
