"""A reader who knows who is in which group tries to recover one person from the passed-on files.

Each attack is also run with the protection switched off, to show that it then succeeds.
"""

import io
import json
import zipfile
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pptx import Presentation
from scipy.cluster.vq import kmeans2

from rankwright import analyze
from rankwright.survey.privacy.protection import safe_segments
from rankwright.survey.products import partworths
from rankwright_validation.calibration.simulate import answers_to

N_FLAVOURS = 12
RECOVERED = 0.85
seeds = st.integers(0, 999)
both_kinds = pytest.mark.parametrize("kind", ["items", "products"])
few_examples = settings(max_examples=3)


@pytest.fixture
def published(tasted, analyze_as, tmp_path_factory, monkeypatch):
    """Save a survey with these columns by person. Give its folder, and what person 0 likes."""
    monkeypatch.setattr("rankwright.report.survey_charts.save_charts", lambda *_: True)
    monkeypatch.setattr("rankwright.survey.comparison.FEWEST_TO_VALIDATE", 10**6)  # it is slow

    def save(kind, seed, columns, **options):
        rng = np.random.default_rng(seed)
        people = pd.DataFrame(columns)
        table = tasted(rng.normal(size=(len(people), N_FLAVOURS)), rng)
        folder = tmp_path_factory.mktemp("published")
        analyze_as(kind, table.join(people, on="respondent"), segments=1, **options).save(folder)
        ranks = table.pivot_table("rank", "respondent", "flavour")
        return folder, ranks.mean() - ranks.iloc[0]

    return save


def group_totals(folder):
    """Each group's sum of what its members like more than the average person does."""
    if (folder / "groups.csv").exists():
        everybody = pd.read_csv(folder / "items.csv").set_index("item")
        groups = pd.read_csv(folder / "groups.csv")
        likes = groups["item"].map(everybody["mean_rank"]) - groups["mean_rank"]
    else:
        everybody = pd.read_csv(folder / "partworths.csv").set_index("level")
        groups = pd.read_csv(folder / "group_partworths.csv").drop(columns="item")
        groups = groups.rename(columns={"level": "item"})
        likes = groups["mean"] - groups["item"].map(everybody["mean"])
    totals = groups.assign(total=likes * groups["respondents"])
    return totals.pivot(index="item", columns="group", values="total")


def by_two_columns(published, kind, seed, **options):
    number = np.arange(80)
    columns = {
        "site": np.where(number <= 12, "north", "south"),
        "shift": np.where((number > 0) & (number <= 12), "night", "day"),
    }
    folder, likes = published(kind, seed, columns, by=list(columns), **options)
    totals = group_totals(folder)
    assert set(totals) == {"north", "south", "night", "day"}
    guess = totals["north"] - totals["night"]
    return guess.corr(likes) if guess.std() else 0


def by_the_rest(published, kind, seed, **options):
    teams = ["Director"] + ["Sales", "Stores"] * 40
    folder, likes = published(kind, seed, {"team": teams}, by="team", **options)
    totals = group_totals(folder)
    return -(totals["Sales"] + totals["Stores"]).corr(likes)


def by_an_outlier(published, kind, seed, **options):
    pay = np.random.default_rng(seed).normal(50, 10, 80).round()
    pay[0] = 9000
    folder, likes = published(kind, seed, {"pay": pay}, covariates="pay", **options)
    effects = pd.read_csv(folder / "effects.csv").query("term == 'pay'")
    return effects.set_index(effects["item"].str[-1])["estimate"].corr(likes)


@both_kinds
@pytest.mark.parametrize("attack", [by_two_columns, by_the_rest, by_an_outlier])
@few_examples
@given(seed=seeds)
def test_no_attack_recovers_a_person(published, attack, kind, seed):
    assert attack(published, kind, seed) < RECOVERED


@both_kinds
@pytest.mark.parametrize("attack", [by_two_columns, by_the_rest, by_an_outlier])
def test_each_attack_works_without_the_protection(published, attack, kind):
    assert attack(published, kind, 0, min_group=1) > RECOVERED


def by_the_simulator(published, seed):
    """Cluster the buyers, and see how much of each person's taste the nearest cluster has."""
    folder, _ = published("products", seed, {"unused": [1] * 30}, unused="unused")
    people = pd.read_csv(folder / "individual_partworths.csv").pivot_table(
        "value", "respondent", "level"
    )
    page = (folder / "report.html").read_text(encoding="utf-8")
    market = json.loads(page.partition('id="market">')[2].partition("</script>")[0])
    assert np.load(folder / "market.npz")["0"] == pytest.approx(
        np.array(market["draws"]), abs=0.006
    )
    buyers = (
        market["draws"] @ np.array(market["roots"][0]) @ np.array(market["attributes"][0]["rows"]).T
    )
    centres, _ = kmeans2(buyers, 45, minit="++", rng=0)
    return np.corrcoef(people - people.mean(), centres)[:30, 30:].max(axis=1).mean()


@few_examples
@given(seed=seeds)
def test_the_simulators_buyers_are_no_respondents(published, seed):
    assert by_the_simulator(published, seed) < RECOVERED


def test_draws_from_each_persons_posterior_would_give_them_away(published, monkeypatch):
    monkeypatch.setattr(partworths, "made_up_buyers", lambda draws, *_: draws)
    assert by_the_simulator(published, 0) > RECOVERED


def unzipped(content):
    """All the bytes in an Office file, and in the workbooks within it."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as parts:
        return b"".join(unzipped(parts.read(name)) for name in parts.namelist())


@both_kinds
@pytest.mark.parametrize("min_group", [5, 1])
def test_the_slides_hold_no_small_group_and_no_more_digits_than_they_show(
    published, kind, min_group
):
    teams = ["Director"] + ["Sales", "Stores"] * 20
    folder, _ = published(kind, 0, {"team": teams}, by="team", min_group=min_group)
    assert (b"Director" in unzipped((folder / "slides.pptx").read_bytes())) == (min_group == 1)
    shapes = [
        shape for slide in Presentation(folder / "slides.pptx").slides for shape in slide.shapes
    ]
    parts = [shape.chart.part.chart_workbook.xlsx_part for shape in shapes if shape.has_chart]
    sheets = pd.concat(pd.read_excel(io.BytesIO(part.blob)) for part in parts)
    assert any(column.startswith("Sales") for column in sheets)
    figures = sheets.select_dtypes("number")
    assert figures.equals(figures.round(2))


def top_three(n_people, rng):
    flavours = np.array(["Mango", "Lemon", "Peach", "Cocoa", "Mint"])
    orders = flavours[rng.random((n_people, 5)).argsort()[:, :3]].astype(object)
    return pd.DataFrame(orders, columns=["Choice 1", "Choice 2", "Choice 3"])


@settings(max_examples=2)
@given(seed=seeds, words=st.sampled_from(["Zanzibar", "my boss in Zanzibar is unfair"]))
def test_what_one_person_typed_is_in_no_passed_on_file(tmp_path_factory, seed, words):
    rng = np.random.default_rng(seed)
    table = top_three(40, rng)
    table.iloc[0, rng.integers(3)] = words
    table.iloc[1:3, 2] = "Liquorice"
    folder = tmp_path_factory.mktemp("typed")
    analysis = analyze(table, unranked="below", segments=1)
    analysis.save(folder)
    assert {"(other)", "Liquorice"} < set(analysis.items["item"])
    texts = [
        path for path in folder.glob("**/*.*") if path.suffix in (".csv", ".json", ".html", ".svg")
    ]
    assert not [path.name for path in texts if "Zanzibar" in path.read_text(encoding="utf-8")]
    assert "Zanzibar" not in str(pd.read_excel(folder / "tables.xlsx", None))
    slides = unzipped((folder / "slides.pptx").read_bytes())
    assert b"Liquorice" in slides
    assert b"Zanzibar" not in slides


@pytest.mark.parametrize(
    ("n_people", "options"),
    [
        (9, {}),
        (40, {"labels": pd.DataFrame({"label": {"Fig": "Fresh fig"}})}),
        (40, {"min_group": 1}),
    ],
)
def test_a_small_survey_and_a_listed_item_keep_their_names(n_people, options):
    table = top_three(n_people, np.random.default_rng(0))
    table.iloc[0, 0] = "Fig"
    assert "Fig" in set(analyze(table, unranked="below", **options).items["item"])


def test_an_extra_answer_in_a_whole_ranking_loses_its_name():
    rows = [[person, item, rank] for person in range(20) for rank, item in enumerate("XYZ", 2)]
    rows += [[0, "ask Ann", 1], [0, "or Bo", 5], [20, "only Cy", 1]]
    analysis = analyze(
        pd.DataFrame(rows, columns=["respondent", "item", "rank"]), unranked="not-shown"
    )
    assert set(analysis.items["item"]) == {"X", "Y", "Z", "(other 1)", "(other 2)"}
    assert "only Cy" not in str(analysis.summary)


@pytest.mark.parametrize(
    ("n_people", "options"), [(9, {}), (40, {"min_group": 20}), (40, {"unranked": "not-shown"})]
)
def test_a_typed_sentence_is_hidden_in_any_survey(n_people, options):
    table = top_three(n_people, np.random.default_rng(0))
    table.iloc[0, 0] = "my boss in Zanzibar is unfair"
    assert "(other)" in set(analyze(table, **{"unranked": "below"} | options).items["item"])


def test_write_ins_lose_their_names_and_change_no_count():
    ballots = [["Adams", "", ""]] * 32 + [["Baker", "", ""]] * 20 + [["Clark", "Adams", ""]] * 18
    ballots += [[f"Zed {letter}", "Clark", ""] for letter in "abcdefghijklmnopqrst"]
    ballots += [["Adams", "overvote", "Zed too late"]]
    table = pd.DataFrame(ballots, columns=["Rank 1", "Rank 2", "Rank 3"])
    runoff = analyze(table, layout="ballots").runoff
    assert runoff["item"][runoff["status"] == "elected"].tolist() == ["Clark"]
    assert not runoff["item"].str.contains("Zed").any()


def test_a_group_that_is_mostly_one_persons_weight_is_hidden(ranked):
    table = ranked([1, 0, -1], 45).assign(team=["a"] * 5 + ["b", "c"] * 20, w=[12.5] + [1] * 44)
    assert set(analyze(table, by="team", weight="w").groups["group"]) == {"b", "c"}


def test_an_item_that_one_member_saw_has_no_mean_rank_in_that_group(ranked):
    table = ranked([1, 0, -1], 40).astype(float).assign(team=["a"] * 20 + ["b"] * 20)
    table.iloc[1:20, 2] = np.nan
    table[["A", "B", "C"]] = table[["A", "B", "C"]].rank(axis=1)
    groups = analyze(table, by="team", unranked="not-shown").groups
    assert groups[groups["mean_rank"].isna()][["group", "item"]].to_numpy().tolist() == [["a", "C"]]


def test_the_only_segment_is_not_everybody_but_one_careless_person(ranked):
    answers = answers_to(ranked([1, 0, -1], 30))
    answers.careless, answers.n_segments = np.arange(30) == 0, 1
    attentive = analyze(ranked([1, 0, -1], 30)[1:]).items["score"]
    assert abs(answers.table("segment_scores")["score"] - attentive).max() > 0.01


def smallest_isolated_set(figures, least):
    """By brute force: some people whom a combination of the figures leaves alone, if any."""
    patterns, sizes = np.unique(figures, axis=0, return_counts=True)
    rank = np.linalg.matrix_rank(patterns)
    for count in range(1, least):
        for cells in map(list, combinations(np.flatnonzero(sizes < least), count)):
            if (
                sizes[cells].sum() < least
                and np.linalg.matrix_rank(np.delete(patterns, cells, 0)) < rank
            ):
                return cells
    return None


@given(seed=seeds, n_people=st.integers(12, 60), n_strays=st.integers(0, 6))
def test_no_combination_of_groups_and_covariates_isolates_a_few(ranked, seed, n_people, n_strays):
    rng = np.random.default_rng(seed)
    team = rng.permutation(n_people) % 3
    people = pd.DataFrame({name: np.array(list("xyz"), dtype=object)[team] for name in "abc"})
    for _ in range(n_strays):
        people.iloc[rng.integers(n_people), rng.integers(3)] = rng.choice(["x", "y", "rare", None])
    table = ranked([1, 0, -1], n_people).reset_index(drop=True).join(people)
    survey = answers_to(table, by=["a", "b"], covariates=["b", "c"], min_group=4).survey
    groups = [pd.get_dummies(column) for _, column in survey.groupings.items()]
    effects = [
        pd.get_dummies(column)
        .pipe(lambda has: has - has[has.any(axis=1)].mean())
        .mul(column.notna(), axis=0)
        for _, column in survey.respondents.items()
    ]
    assert smallest_isolated_set(np.column_stack([np.ones(n_people), *groups, *effects]), 4) is None


@given(seed=seeds, n_teams=st.integers(2, 6), size=st.integers(5, 12))
def test_groups_that_endanger_nobody_are_shown_whole(ranked, seed, n_teams, size):
    n_people = 2 * n_teams * size
    table = ranked([1, 0, -1], n_people, seed)
    table = table.assign(team=np.arange(n_people) // size, site=np.arange(n_people) % 2)
    groups = analyze(table, by=["team", "site"]).groups.drop_duplicates(["column", "group"])
    assert groups["respondents"].tolist() == [size] * 2 * n_teams + [n_teams * size] * 2


def test_small_groups_each_give_up_one_person_and_all_stay(ranked):
    table = ranked([1, 0, -1], 25).assign(team=["Director", *"abcd" * 6])
    groups = analyze(table, by="team").groups.drop_duplicates("group")
    assert groups["respondents"].tolist() == [5] * 4


def test_a_tally_is_protected_like_its_people(ranked):
    table = ranked([1, 0, -1], 61).reset_index(drop=True).assign(team=["Director", *"ab" * 30])
    groups = analyze(table.value_counts().reset_index(), weight="count", by="team").groups
    assert 45 <= groups.drop_duplicates("group")["respondents"].sum() <= 61 - 5


def test_one_judges_lone_category_is_not_left_over(tasted, analyze_as):
    rng = np.random.default_rng(0)
    table = tasted(rng.normal(size=(5, 4)), rng, n_tasks=31)
    table["category"] = np.where(table["task"] == 0, "rare", table["task"] % 3)
    analysis = analyze_as("items", table, by="category", segments=1)
    assert analysis.groups["group"].nunique() == 2
    assert "Further groups by 'category' that are not shown" in str(analysis.summary["notes"])


def test_a_segment_that_is_a_group_and_one_more_person_is_scored_without_a_few(ranked):
    survey = answers_to(
        ranked([1, 0, -1], 40).assign(team=["a"] * 20 + ["b"] * 20), by="team"
    ).survey
    assert safe_segments(survey, np.repeat([0, 1], 20)).all()
    segments = np.repeat([0, 1], [21, 19])
    is_scored = safe_segments(survey, segments)
    figures = [np.ones(40), np.arange(40) < 20, *(is_scored & (segments == k) for k in (0, 1))]
    assert smallest_isolated_set(np.column_stack(figures), 5) is None
    assert is_scored.sum() >= 30


def test_files_are_rounded_to_their_errors_and_keep_each_verdict(need, tmp_path):
    analysis = need("tracker", unranked="not-shown", by="wave", segments=1)
    analysis.save(tmp_path)
    for name, figure in (("items", "score"), ("groups", "score"), ("differences", "difference")):
        exact, saved = getattr(analysis, name), pd.read_csv(tmp_path / f"{name}.csv")
        assert exact["se"].between(0.01, 0.999).all()
        assert saved[figure].equals(saved[figure].round(3))
        assert (abs(saved[figure] - exact[figure]) <= exact["se"] / 20).all()
    assert (saved["p_holm"] <= exact["p_holm"] * (1 + 1e-9)).all()
    assert saved["p_holm"].tolist() == pytest.approx(exact["p_holm"].tolist(), rel=0.01)
