from collections import Counter
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rankwright import RankwrightError, design
from rankwright.cli import main

KETTLES = {
    "brand": ["Alder", "Birch", "Cedar"],
    "finish": ["steel", "plastic"],
    "litres": [1, 1.5, 2],
    "price": [20, 30, 40, 50],
}


def tasks_of(table):
    return table.groupby(["version", "task"])["item"].agg(list).tolist()


def meetings(table):
    return Counter(pair for task in tasks_of(table) for pair in combinations(sorted(task), 2))


def reached(tasks):
    found = set(tasks[0])
    for _ in tasks:
        found = found.union(*(task for task in tasks if found & set(task)))
    return found


def naive_d_error(table, attributes, priors=None):
    """The D-error by the textbook's sum, with orthonormal effects within each attribute."""
    blocks, utilities = [], np.zeros(len(table))
    for name, levels in attributes.items():
        dummies = table[name].to_numpy()[:, None] == np.array(levels, dtype=object)
        blocks.append(dummies @ np.linalg.svd(np.ones((1, len(levels))))[2][1:].T)
        utilities += dummies @ [(priors or {}).get(name, {}).get(level, 0) for level in levels]
    columns = np.column_stack(blocks)
    information = 0
    for rows in table.groupby(["version", "task"]).indices.values():
        chances = np.exp(utilities[rows]) / np.exp(utilities[rows]).sum()
        information += (
            columns[rows].T @ (np.diag(chances) - np.outer(chances, chances)) @ columns[rows]
        )
    return np.linalg.det(information / table["version"].max()) ** (-1 / columns.shape[1])


@pytest.mark.parametrize(
    ("n", "shown", "tasks", "each"),
    [(7, 3, 7, 1), (13, 4, 13, 1), (9, 3, 12, 1), (11, 5, 11, 2), (16, 4, 20, 1), (6, 2, 15, 1)],
)
def test_a_small_perfect_design_is_found_for_every_version(n, shown, tasks, each):
    table = design(range(n), shown=shown, tasks=tasks, versions=2)
    assert list(table) == ["version", "task", "position", "item"]
    for _, version in table.groupby("version"):
        assert meetings(version) == dict.fromkeys(combinations(range(n), 2), each)
    assert table.attrs["efficiency"] == pytest.approx(1)


@settings(max_examples=25)
@given(
    n=st.integers(3, 22), shown=st.integers(2, 6), more=st.integers(0, 5), seed=st.integers(0, 99)
)
def test_every_version_is_balanced_in_each_position_and_connected(n, shown, more, seed):
    shown = min(shown, n)
    tasks = -(-(n - 1) // (shown - 1)) + more
    table = design(range(n), shown=shown, tasks=tasks, versions=3, seed=seed)
    assert np.ptp(table["item"].value_counts()) <= 1
    for _, version in table.groupby("version"):
        placed = pd.crosstab(version["item"], version["position"]).to_numpy()
        assert np.ptp(placed.sum(axis=1)) <= 1
        assert np.ptp(placed) <= 1
        assert all(len(set(task)) == shown for task in tasks_of(version))
        assert reached(tasks_of(version)) == set(range(n))


def test_the_efficiency_is_that_of_the_pairs_counts():
    table = design(range(10), shown=3, tasks=6)
    laplacian = np.zeros((10, 10))
    for (one, other), count in meetings(table).items():
        laplacian[[one, other], [other, one]] = -count
    eigenvalues = np.linalg.eigvalsh(laplacian - np.diag(laplacian.sum(axis=1)))[1:]
    expected = np.exp(np.log(eigenvalues).mean()) / eigenvalues.mean()
    assert table.attrs["efficiency"] == pytest.approx(expected)


def test_prohibited_items_never_meet_and_none_comes_last():
    table = design(list("abcdefghi"), shown=3, versions=3, prohibit=[("a", "b", "c")], none=True)
    assert not {("a", "b"), ("a", "c"), ("b", "c")} & set(meetings(table))
    assert {task[-1] for task in tasks_of(table)} == {"None of these"}


def test_sparse_versions_link_the_items_together():
    table = design(range(12), shown=3, tasks=1, versions=12, sparse=True)
    assert reached(tasks_of(table)) == set(range(12))
    assert set(table["item"].value_counts()) == {3}


def test_a_tiny_design_of_products_is_the_best_of_all():
    attributes = {"a": ["x", "y", "z"], "b": ["p", "q"]}
    priors = {"a": {"x": 1.0, "z": -0.5}, "b": {"p": 0.7}}
    keys = pd.DataFrame({"version": 1, "task": np.repeat([1, 2, 3], 2)})
    with np.errstate(all="ignore"):
        errors = [
            naive_d_error(
                keys.join(pd.DataFrame(sum(tasks, ()), columns=["a", "b"])), attributes, priors
            )
            for tasks in combinations(combinations(product(*attributes.values()), 2), 3)
        ]
    table = design(attributes=attributes, shown=2, tasks=3, priors=priors)
    assert table.attrs["d_error"] == pytest.approx(np.nanmin(errors))


def test_twelve_tasks_of_products_are_far_better_than_random_ones():
    table = design(attributes=KETTLES, tasks=12)
    assert table.attrs["d_error"] == pytest.approx(naive_d_error(table, KETTLES))
    rng = np.random.default_rng(0)
    at_random = [
        naive_d_error(
            table.assign(**{n: rng.choice(own, 36) for n, own in KETTLES.items()}), KETTLES
        )
        for _ in range(30)
    ]
    assert table.attrs["d_error"] < 0.7 * np.median(at_random)
    assert table.attrs["random_d_error"] == pytest.approx(np.median(at_random), rel=0.1)


def test_priors_improve_the_design_where_they_hold():
    by_level = {"price": {price: -0.1 * price for price in KETTLES["price"]}}
    informed = design(attributes=KETTLES, versions=2, priors={"price": -0.1})
    assert informed.attrs["d_error"] == pytest.approx(naive_d_error(informed, KETTLES, by_level))
    blind = design(attributes=KETTLES, versions=2)
    assert informed.attrs["d_error"] < 0.9 * naive_d_error(blind, KETTLES, by_level)


def test_prohibited_products_are_not_shown_and_none_is_an_empty_row():
    table = design(
        attributes=KETTLES, versions=3, none=True, prohibit=[{"brand": "alder", "price": 20}]
    )
    assert not ((table["brand"] == "Alder") & (table["price"] == 20)).any()
    assert (table[list(KETTLES)].isna().all(axis=1) == (table["position"] == 4)).all()
    assert not table.drop(columns="position").duplicated().any()


def test_the_seed_decides():
    assert design(range(9), seed=3).equals(design(range(9), seed=3))
    assert not design(range(9), seed=3).equals(design(range(9), seed=4))


TWO_BY_TWO = {"a": ["x", "y"], "b": ["p", "q"]}


@pytest.mark.parametrize(
    ("asked", "message", "nearest"),
    [
        (
            {"items": range(30), "shown": 3, "tasks": 5},
            "cannot link 30 items.* 15 tasks, or show 7",
            {"shown": 7},
        ),
        ({"items": range(3), "shown": 4}, "cannot show 4 of 3.* shows 3", {"shown": 3}),
        (
            {"items": range(9), "shown": 3, "tasks": 1, "sparse": True},
            "has 9 versions",
            {"versions": 9},
        ),
        (
            {"items": range(6), "shown": 4, "tasks": 6, "prohibit": [(0, 1), (2, 3), (4, 5)]},
            "may not meet 1 of the 5.* shows 3 in each of 6 tasks",
            {"shown": 3},
        ),
        (
            {"items": range(4), "shown": 2, "prohibit": [(0, 1), (0, 2), (0, 3)]},
            "keep '0' from meeting",
            {"prohibit": [(0, 1)]},
        ),
        (
            {"attributes": KETTLES, "tasks": 3},
            "8 part-worths.* 4 tasks, or 2 versions",
            {"tasks": 4},
        ),
        ({"attributes": TWO_BY_TWO, "shown": 5}, "only 4.* shows 4", {"shown": 4}),
        (
            {
                "attributes": TWO_BY_TWO,
                "shown": 2,
                "prohibit": [{"a": "x", "b": "p"}, {"a": "y", "b": "q"}],
            },
            "tie the levels of 'a', 'b' together",
            {"prohibit": [{"a": "x", "b": "p"}]},
        ),
        (
            {"attributes": KETTLES, "prohibit": [{"price": 20}]},
            "no product with 'price=20'",
            {"prohibit": []},
        ),
        (
            {"attributes": KETTLES, "priors": {"prize": -1}},
            "no column 'prize'",
            {"priors": {"price": -0.1}},
        ),
        ({"attributes": KETTLES, "priors": {"price": -2}}, "60 apart", {"priors": {"price": -0.2}}),
        ({"items": ["Tea", "tea", "Milk"]}, "'tea' twice", {"items": ["Tea", "Milk"]}),
        ({"items": range(9), "tasks": 0}, "tasks must be a whole number", {"tasks": 3}),
    ],
)
def test_an_impossible_design_is_refused_and_the_nearest_is_possible(asked, message, nearest):
    with pytest.raises(RankwrightError, match=message):
        design(**asked)
    assert len(design(**asked | nearest))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("items.txt", "Salt, fine\nTea\n\n=Milk\n"),
        ("items.csv", 'Our list\n\nItem\n"Salt, fine"\nTea\n=Milk\n'),
        ("items.csv", "code;item\r\n1;Salt, fine\r\n2;Tea\r\n3;=Milk\r\n"),
    ],
)
def test_a_list_of_items_is_read_as_people_save_it(write, name, text):
    assert design(write(text, name)).equals(design(["Salt, fine", "Tea", "=Milk"]))


def test_the_command_reads_its_lists_and_keeps_an_earlier_design(write, tmp_path, capsys):
    long = write("Attribute;Level\nbrand;A\n;B\n\nprice;€10\nprice;€20\nprice;€30\n", "long.csv")
    wide = write("brand,price\nA,€10\nB,€20\n,€30\n", "wide.csv")
    options = ["--prohibit", str(write("brand,price\nA,€10\n", "no.csv")), "--shown", "2"]
    options += ["--priors", str(write("attribute,level,mean\nprice,,-0.05\n", "priors.csv"))]
    out = tmp_path / "design.csv"
    assert main(["design", "--attributes", str(long), *options, "--out", str(out)]) == 0
    assert "D-error" in capsys.readouterr().out
    assert main(["design", "--attributes", str(wide), *options]) == 0
    written = out.read_text(encoding="utf-8")
    assert capsys.readouterr().out == written
    assert "B,€10" in written
    assert "A,€10" not in written
    assert main(["design", "--attributes", str(wide), "--out", str(out)]) == 1
    assert out.read_text(encoding="utf-8") == written
