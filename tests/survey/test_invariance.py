"""The same answers give the same tables, however they are written down."""

import numpy as np
import pandas as pd
import pytest

from rankwright import analyze
from rankwright.survey import comparison
from rankwright.survey.individuals import tastes
from rankwright.survey.offers import completions
from rankwright.survey.segments import segmentation as segments

NAMES = np.array(list("ABCDEF"))
# For each table: its key, and the columns that come from draws with how far they may differ.
TABLES = {
    "items": (["item"], {"place_low": 1, "place_high": 1}),
    "pairs": (["item", "other"], {}),
    "counts": (["item"], {}),
    "runoff": (["round", "item"], {}),
    "effects": (["term", "item"], {}),
    "tests": (["model", "column"], {}),
    "groups": (["group", "item"], {}),
    "menus": (["size", "menu"], {"reach_low": 0.02}),
    "segment_scores": (
        ["segment", "item"],
        {"score": 0.6, "share": 0.02, "place": 1, "se": 0.02, "respondents": 40},
    ),
    "methods": (["method"], dict.fromkeys(["loss", "difference", "low", "high"], 0.04) | {"p": 1}),
}


def voters(seed, n_people):
    """A top three from each, in two towns of different taste."""
    rng = np.random.default_rng(seed)
    in_north = rng.random(n_people) < 0.35
    scores = np.where(in_north[:, None], [0, 0.6, 3, -1, 1.5, -2], [3, 1.6, -1, 0.5, -2, -0.3])
    order = np.argsort(-(scores + rng.gumbel(size=scores.shape)), axis=1)
    table = pd.DataFrame(NAMES[order[:, :3]], columns=["Rank 1", "Rank 2", "Rank 3"])
    return table.assign(town=np.where(in_north, "north", "south"))


def tables_of(survey, old_names=None, **options):
    analysis = analyze(
        survey, unranked="below", covariates="town", by="town", segments=2, **options
    )
    tables = {name: getattr(analysis, name) for name in TABLES}
    tables["menus"]["items"] = [
        "".join(sorted((old_names or {}).get(item, item) for item in items.split(" + ")))
        for items in tables["menus"]["items"]
    ]
    tables["shares"] = analysis.shares(list(old_names or NAMES)[3:])
    return {name: table.replace(old_names or {}) for name, table in tables.items()}


def assert_alike(ours, theirs):
    drawn_shares = dict.fromkeys(["share", "share_low", "share_high"], 0.06)
    for name, (key, drawn) in (TABLES | {"shares": (["item"], drawn_shares)}).items():
        table, other = (
            tables[name].sort_values(key, ignore_index=True) for tables in (ours, theirs)
        )
        exact = table.columns.difference(list(drawn))
        pd.testing.assert_frame_equal(table[exact], other[exact], atol=1e-4, rtol=1e-3, obj=name)
        for column, tolerance in drawn.items():
            np.testing.assert_allclose(table[column], other[column], atol=tolerance, err_msg=name)


@pytest.mark.parametrize(("seed", "is_thinned"), [(0, False), (1, True)])
def test_counting_shuffling_and_renaming_change_no_table(monkeypatch, seed, is_thinned):
    if is_thinned:
        monkeypatch.setattr(completions, "MOST_DRAWN", 80_000)
        monkeypatch.setattr(tastes, "POPULATION_WORK", 500_000)
        monkeypatch.setattr(segments, "MOST_RESPONDENTS", 1000)
        monkeypatch.setattr(comparison, "MOST_RESPONDENTS", 600)
    survey = voters(seed, 4000 if is_thinned else 700)
    plain = tables_of(survey)
    assert_alike(plain, tables_of(survey.value_counts().reset_index(), weight="count"))
    new_names = dict(zip(NAMES, ["z", "y", "x", "w", "v", "u"], strict=True))
    changed = survey.sample(frac=1, random_state=seed, ignore_index=True).replace(new_names)
    assert_alike(plain, tables_of(changed, {new: old for old, new in new_names.items()}))
