import io
import json

import pandas as pd
import pytest

from rankwright.cli import main


@pytest.fixture
def predict(root, fixtures, capsys):
    """`rankwright predict` with the example's files: its exit code, output and errors."""

    def run(model=fixtures / "model-v1/model.json", **tables):
        flags = [f"--{kind}={root / 'data/example' / path}" for kind, path in tables.items()]
        return main(["predict", str(model), *flags]), *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("kind", "path"), [("items", "new_flavours.csv"), ("respondents", "new_people.csv")]
)
def test_a_model_of_the_first_format_still_gives_its_answers(predict, fixtures, kind, path):
    code, output, _ = predict(**{kind: path})
    expected = pd.read_csv(fixtures / f"model-v1/{kind}.csv")
    assert code == 0
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(output))[expected.columns], expected)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99, "written_by": "rankwright 7.0"}, "99, written by rankwright 7.0"),
        ({"format": "other"}, "not a model.json"),
        ({"attributes": {"terms": 5}}, "damaged"),
        ({"attributes": None}, "--items first"),
    ],
)
def test_unusable_models_are_refused(predict, fixtures, write, change, message):
    model = json.loads((fixtures / "model-v1/model.json").read_text()) | change
    code, _, errors = predict(write(json.dumps(model), "model.json"), items="new_flavours.csv")
    assert code == 1
    assert message in errors


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("flavour,price,sugar\nFig,3,10\n", "needs a column 'base'"),
        ("flavour,price,sugar,base\nFig,3,10,oat\n", "'oat' for 'Fig'"),
        ("flavour,price,sugar,base\nFig,,10,cream\n", "no value for 'Fig'"),
    ],
)
def test_faults_in_new_items_are_named(predict, write, text, message):
    code, _, errors = predict(items=write(text))
    assert code == 1
    assert message in errors
