import json
import time

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from rankwright import Rankings, RankwrightError, analyze
from rankwright.cli import main
from rankwright.options import InputOptions
from rankwright.survey import storage
from rankwright.survey.answers import QUESTIONS
from rankwright.survey.data import Survey
from rankwright.survey.inputs.loading import load_inputs
from rankwright.survey.thinning import fewer_each

TABLES = [
    "items",
    "effects",
    "tests",
    "pairs",
    "counts",
    "runoff",
    "segments",
    "segment_scores",
    "methods",
    "groups",
    "individuals",
]
TASTES = np.array([np.roll(np.linspace(2, -2, 8), shift) for shift in (0, 3, 6)])


def test_a_path_a_frame_and_rankings_give_one_answer(root):
    path = root / "data/example/survey.csv"
    frame = pd.read_csv(path, index_col=0)
    frame.columns = frame.columns.str.extract(r"\[(.*)\]", expand=False)
    expected = analyze(path).items
    for survey in (frame, frame.reset_index(), Rankings.from_ranks(frame)):
        pd.testing.assert_frame_equal(analyze(survey).items, expected)


def test_side_tables_match_as_text_in_any_sequence(ranked):
    survey = ranked([1, 0.5, 0, 0, -1], 40).set_axis([10, 20, 30, 40, 50], axis=1)
    items = pd.DataFrame({"size": [5.0, 4, 2, 3, 1]}, [10, 20, 30, 40, 50])
    expected = analyze(Rankings.from_ranks(survey), items=items).effects
    shuffled = items.rename(str).iloc[::-1]
    pd.testing.assert_frame_equal(
        analyze(Rankings.from_ranks(survey), items=shuffled).effects, expected
    )


def test_a_table_is_computed_only_from_what_it_needs(ranked, monkeypatch):
    for name in ("segments", "comparison", "covariates", "head_to_head"):
        monkeypatch.setattr(QUESTIONS[name], "answer", "nowhere:nothing")
    survey = ranked([1, 0, -1], 30)
    people = pd.DataFrame({"age": range(30)}, survey.index)
    assert analyze(survey, respondents=people).items["item"].tolist() == list("ABC")


def test_each_table_is_its_file_and_a_users_file_is_safe(ranked, tmp_path):
    analysis = analyze(ranked([1, 0, -1], 30), segments=2)
    analysis.save(tmp_path)
    for name in TABLES:
        saved, table = pd.read_csv(tmp_path / f"{name}.csv"), getattr(analysis, name)
        assert list(saved) == list(table)
        for column in table.columns[table.notna().any()]:
            rounded = {"rtol": 0.01, "atol": 0.05, "check_dtype": False}
            pd.testing.assert_series_equal(saved[column], table[column], **rounded)
    assert json.loads((tmp_path / "summary.json").read_text()) == analysis.summary
    analysis.save(tmp_path)
    (tmp_path / "items.csv").write_text("mine")
    with pytest.raises(RankwrightError, match="csv', which the results would replace"):
        analysis.save(tmp_path)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"covariate": ["age"]}, "Did you mean 'covariates'"), ({"segments": 0}, "from 1 to 20")],
)
def test_a_wrong_option_is_named(ranked, options, message):
    with pytest.raises(RankwrightError, match=message):
        analyze(ranked([1, 0], 5), **options)


def test_a_categorys_order_reaches_the_tables_the_report_and_the_model(ranked, tmp_path):
    survey, sizes = ranked(np.outer([0, 2, 4] * 20, [1, 0, -1])), ["small", "medium", "large"]
    size = pd.Categorical(sizes * 20, ["tiny", *sizes])
    people = pd.DataFrame({"size": size}, survey.index)
    analysis = analyze(survey, respondents=people, segments=1)
    assert analysis.effects["term"].unique().tolist() == ["size=medium", "size=large"]
    analysis.save(tmp_path)
    page = BeautifulSoup((tmp_path / "report.html").read_text(encoding="utf-8"), "html.parser")
    shown = [cell.text for cell in page.select("#chart-covariates tbody th small")]
    assert shown == ["size: medium instead of small"] * 3 + ["size: large instead of small"] * 3
    model = json.loads((tmp_path / "model.json").read_text())
    assert model["covariates"]["categories"] == {"size": sizes}

    before = load_inputs(survey, InputOptions(respondents=people)).survey
    storage.save_result(tmp_path / "survey.npz", before)
    after = storage.load_survey(tmp_path / "survey.npz")
    assert after.respondents["size"].cat.categories.tolist() == sizes


@pytest.mark.parametrize("with_covariates", [False, True])
@pytest.mark.parametrize("n_planted", [1, 3])
def test_planted_segments_are_found_and_none_are_invented(ranked, n_planted, with_covariates):
    rng = np.random.default_rng(0)
    planted = rng.integers(n_planted, size=300)
    survey = ranked(TASTES[planted])
    people = {"age": 20 * planted + rng.normal(30, 3, 300), "idle": rng.random(300)}
    respondents = pd.DataFrame(people, survey.index) if with_covariates else None
    segments = analyze(survey, respondents=respondents).segments["segment"]
    assert segments.nunique() == n_planted
    assert pd.crosstab(planted, segments).max(axis=1).sum() > 270


@pytest.mark.parametrize("with_covariates", [False, True])
def test_the_scale_of_sampling_weights_changes_nothing(ranked, with_covariates):
    rng = np.random.default_rng(0)
    survey = ranked(TASTES[:1, :4], 60).assign(weight=rng.lognormal(size=60))
    items = pd.DataFrame({"size": rng.random(4)}, list("ABCD"))
    people = pd.DataFrame({"age": rng.random(60)}, survey.index) if with_covariates else None
    plain, scaled = (
        analyze(
            survey.assign(weight=survey["weight"] * scale),
            weight="weight",
            items=items,
            respondents=people,
        )
        for scale in (1, 1000)
    )
    # With covariates the comparison of methods is slow, and it starts from the same weights.
    for name in TABLES[:-1] if with_covariates else TABLES:
        pd.testing.assert_frame_equal(getattr(plain, name), getattr(scaled, name))
    assert scaled.segments["segment"].max() == 1


def test_a_count_equals_so_many_rows(ranked):
    rows = ranked([1, 0, -0.5], 20).reset_index(drop=True).assign(town=["x", "y"] * 10)
    counts = np.random.default_rng(0).integers(1, 5, 20)
    counted = analyze(rows.assign(count=counts), weight="count", covariates=["town"])
    repeated = analyze(
        rows.loc[rows.index.repeat(counts)].reset_index(drop=True), covariates=["town"]
    )
    for name in ("items", "pairs", "counts", "effects", "tests"):
        pd.testing.assert_frame_equal(getattr(counted, name), getattr(repeated, name), atol=1e-5)


def test_a_covariate_may_change_between_one_persons_rankings(ranked):
    wave = np.tile([0, 1], 40)
    ranks = ranked(np.outer(wave - 0.5, [1.5, 0, -1.5])).reset_index(drop=True)
    long = ranks.stack().rename("rank").rename_axis(["ranking", "item"]).reset_index()
    long["respondent"] = long["ranking"] // 2
    long["wave"] = np.array(["before", "later"])[long["ranking"] % 2]
    analysis = analyze(long, covariates="wave", segments=1)
    assert analysis.tests.set_index("column")["p"]["wave"] < 0.001
    assert analysis.effects["estimate"].tolist() == pytest.approx([1.5, 0, -1.5], abs=0.6)
    assert analysis.methods["method"][0] == "Covariate effects"


def test_groups_never_compared_are_placed_apart_unless_attributes_link_them(write):
    path = write("Rank 1,Rank 2\n" + "a,b\n" * 3 + "b,a\n" + "c,d\n" * 3 + "d,c\n")
    items = write("item,size\na,2\nb,1\nc,9\nd,8\n", "items.csv")
    analysis = analyze(path, unranked="not-shown", items=items)
    assert analysis.summary["groups"] == [["a", "b"], ["c", "d"]]
    assert analysis.items["place"].tolist() == [1, 2, 1, 2]
    assert analysis.items["attribute_place"].tolist() == [3, 4, 1, 2]
    assert len(analysis.pairs) == 4


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        ("a,b\nb,a\nc,d\nd,c\n", "2 groups that were never compared"),
        ("a,b\nb,c\nc,b\n", "'a' won every comparison"),
        ("a,b\nb,a\nb,c\n", "'c' lost every comparison"),
        ("a,b\nb,c\nc,a\n", None),
    ],
)
def test_check_warns_of_scores_that_the_rankings_do_not_settle(write, capsys, rows, warning):
    assert main(["check", str(write("Rank 1,Rank 2\n" + rows)), "--unranked", "not-shown"]) == 0
    warnings = [line for line in capsys.readouterr().out.splitlines() if "Warning" in line]
    assert [warning in line for line in warnings] == ([True] if warning else [])


def test_folds_and_segments_survive_an_item_ranked_once(write):
    rows = "".join(f"{n},{'a,b,c' if n % 3 else 'c,b,a'}\n" for n in range(1, 15))
    path = write("id,Rank 1,Rank 2,Rank 3\n0,a,rare,b\n" + rows)
    items = write("item,size\na,1\nb,2\nc,4\nrare,3\n", "items.csv")
    people = write("id,age\n" + "".join(f"{n},{20 + n % 3}\n" for n in range(15)), "people.csv")
    analysis = analyze(path, unranked="not-shown", items=items, respondents=people, segments=2)
    assert len(analysis.segment_scores) == 7  # only one segment saw the rare item
    losses = analysis.methods.set_index("method")["loss"]
    assert losses["RankingEnsemble"] < losses["Consensus"]


def test_one_persons_rankings_stay_in_one_fold_and_thinning_keeps_everyone():
    survey = Survey(Rankings.from_orders([["a", "b"]] * 61, respondents=[*range(20)] * 3 + [99]))
    rng = np.random.default_rng(0)
    folds = survey.folds(rng)
    assert sum(len(fold.held_out.rankings) for fold in folds) == 61
    assert not any(set(training.people) & set(held_out.people) for _, training, held_out in folds)
    assert np.bincount(fewer_each(survey, rng, 42).rankings.respondents).tolist() == [2] * 20 + [1]


def test_collinear_and_missing_values_and_stray_keys_are_named(write):
    path = write("id,a,b,c\nx,1,2,3\ny,2,3,1\nz,3,1,2\n")
    items = write("item,cm,mm,gap\na,1,10,1\nb,2,20,\nc,4,40,2\n", "items.csv")
    people = write("id,age\nx,20\ny,30\nw,40\n", "people.csv")
    notes = " ".join(analyze(path, items=items, respondents=people).summary["notes"])
    assert "'mm': collinear" in notes
    assert "'gap': it has no value for 'b'" in notes
    assert "without a row in their table: 1" in notes
    assert "without a usable ranking: 1" in notes
    with pytest.raises(RankwrightError, match="the right way round"):
        analyze(path, items=people)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_is_shown_only_on_a_terminal(ranked, monkeypatch, capsys, is_terminal):
    monkeypatch.setattr("rankwright.progress.QUIET_SECONDS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: is_terminal)
    assert analyze(ranked([1, 0, -1], 30), segments=1).findings
    assert ("Analysing Survey" in capsys.readouterr().err) == is_terminal


@pytest.mark.parametrize("is_terminal", [True, False])
def test_one_slow_step_shows_a_clock_on_a_terminal(ranked, monkeypatch, capsys, is_terminal):
    monkeypatch.setattr("rankwright.progress.QUIET_SECONDS", 0.01)
    monkeypatch.setattr("rankwright.progress.SECONDS_BETWEEN_TICKS", 0.01)
    monkeypatch.setattr("sys.stderr.isatty", lambda: is_terminal)
    analysis = analyze(ranked([1, 0, -1], 30))
    slow = "rankwright.survey.offers.completions.is_settled"
    monkeypatch.setattr(slow, lambda _: time.sleep(0.2) or True)
    assert len(analysis.menu(2)) == 3
    assert ("Working out completions: 00:0" in capsys.readouterr().err) == is_terminal
