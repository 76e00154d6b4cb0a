"""Tables 3 to 7 of Kamishima and Akaho 2007 and their claims, from our scores."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from rankwright.evaluation.significance import paired_t, rho_test
from rankwright.evaluation.verdicts import NOT_JUDGED, claim, judge

PAPER_GRID = {
    "n_attributes": [3, 5, 7],
    "n_values": [3, 4, 5],
    "n_weight_sets": 10,
    "lengths": [3, 5, 10],
    "n_orders": [10, 30, 50],
}
KEYS = ["table", "method", "statistic", "noise", "level", "length", "n_orders"]
METHODS = ["CC", "BSC", "TR"]
ALL = 0  # in place of a length or a number of orders


def _margins(clean: pd.DataFrame) -> Iterator[tuple[int, int, pd.DataFrame]]:
    yield ALL, ALL, clean
    for length in sorted(set(clean["length"])):
        yield length, ALL, clean[clean["length"] == length]
    for n_orders in sorted(set(clean["n_orders"])):
        yield ALL, n_orders, clean[clean["n_orders"] == n_orders]


def t_tests(scores: pd.DataFrame) -> pd.DataFrame:
    """Each method less CC, paired by noiseless example set: overall, by length and by N."""
    lines = []
    for length, n_orders, part in _margins(scores[scores["noise"] == "none"]):
        rho = part.pivot(index="example_set", columns="method", values="rho")
        for method in part["method"].unique() if "CC" in rho else []:
            if method != "CC":
                gaps = rho[method] - rho["CC"]
                lines.append((method, length, n_orders, gaps.mean(), *paired_t(gaps)))
    return pd.DataFrame(lines, columns=["method", "length", "n_orders", "difference", "t", "p"])


def _cells(scores: pd.DataFrame, tests: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    clean = scores[scores["noise"] == "none"]
    for method in clean["method"].unique():
        own = clean[clean["method"] == method]
        for length, n_orders, part in _margins(own):
            yield "3", method, "rho", "none", 0.0, length, n_orders, part["rho"].mean()
        for (length, n_orders), part in own.groupby(["length", "n_orders"]):
            yield "4", method, "rho", "none", 0.0, length, n_orders, part["rho"].mean()
        noisy = scores[(scores["method"] == method) & (scores["noise"] != "none")]
        for (noise, level), part in noisy.groupby(["noise", "level"]):
            table, rho = "6" if noise == "swap" else "7", part["rho"].mean()
            for statistic, value in (("rho", rho), ("ratio_to_noiseless", rho / own["rho"].mean())):
                yield table, method, statistic, noise, level, ALL, ALL, value
    for method, length, n_orders, t in tests[["method", "length", "n_orders", "t"]].to_numpy():
        yield "5", method, "t_against_CC", "none", 0.0, length, n_orders, t


def _labels(cell: Any) -> tuple[str, str]:
    if cell.noise != "none":
        ratio = "" if cell.statistic == "rho" else ", ratio to noiseless"
        return cell.method + ratio, f"{cell.level:.0%} noise"
    if cell.length and cell.n_orders:
        return f"{cell.method}, N = {cell.n_orders}", f"length {cell.length}"
    if cell.length or cell.n_orders:
        return cell.method, f"length {cell.length}" if cell.length else f"N = {cell.n_orders}"
    return cell.method, "all"


def compare(
    scores: pd.DataFrame, tests: pd.DataFrame, published: pd.DataFrame, grid: dict[str, Any]
) -> pd.DataFrame:
    """The comparison. On another grid than the paper's the figures are shown but not judged."""
    theirs = published.rename(columns={"value": "published"}).fillna(
        {"length": ALL, "n_orders": ALL}
    )
    theirs["table"] = theirs["table"].replace("4.1.2", "5")
    cells = pd.DataFrame(_cells(scores, tests), columns=[*KEYS, "ours"]).merge(theirs, "left", KEYS)
    cells[["row", "column"]] = [_labels(cell) for cell in cells.itertuples()]
    figures = judge(cells).sort_values("table", kind="stable")
    if grid != PAPER_GRID:
        return figures.assign(verdict=NOT_JUDGED)
    return pd.concat([figures, *_claims(scores, tests)])


def _claims(scores: pd.DataFrame, tests: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """A lead is tested one-sided and the lack of one two-sided, at 5%."""
    if not set(METHODS) <= set(scores["method"]):
        return
    scores = scores[scores["method"].isin(METHODS)]
    clean = scores[scores["noise"] == "none"]
    for column, name in (("length", "the length of the orders"), ("n_orders", "their number")):
        rise = float(np.diff(clean.pivot_table("rho", column, "method"), axis=0).min())
        yield claim(f"ρ rises with {name}", rise > 0, "smallest rise", rise)
    lowest = clean[clean["length"] == 10].groupby("method")["rho"].mean().min()
    chance = rho_test(lowest, 10)[1]
    yield claim("At length 10 all methods beat a random order at 1%", chance < 0.01, "p", chance)
    result = {(m, length): (t, p) for m, length, n, _, t, p in tests.to_numpy() if n == ALL}
    t, p = result["BSC", ALL]
    yield claim("CC and BSC do not differ", p >= 0.05, "t of BSC − CC", t)
    for text, key, sign in (
        ("TR beats CC overall", ("TR", ALL), 1),
        ("TR beats CC at length 5", ("TR", 5), 1),
        ("TR beats CC at length 10", ("TR", 10), 1),
        ("CC beats TR at length 3", ("TR", 3), -1),
        ("Greedy search beats exhaustive search", ("CC exhaustive", ALL), -1),
    ):
        if key in result:
            t, p = result[key]
            yield claim(text, sign * t > 0 and p / 2 < 0.05, f"t of {key[0]} − CC", t)
    by_set = clean.pivot_table("rho", ["n_orders", "example_set"], "method")
    lead = by_set["TR"] - by_set["CC"]
    t, p = paired_t(np.asarray(lead[50]) - np.asarray(lead[10]))
    yield claim(
        "TR's lead over CC does not depend on N", p >= 0.05, "t of the lead at 50 − at 10", t
    )
    means = scores.pivot_table("rho", ["noise", "level"], "method")
    ratios = means / means.loc["none"].iloc[0]
    if level := scores["level"].max():
        for noise in ("swap", "attribute"):
            spread = float(np.ptp(ratios.loc[[(noise, level)]].to_numpy()))
            # The tolerance that the single ratios have.
            text = f"{noise.capitalize()} noise harms all methods alike"
            yield claim(text, spread <= 0.015, f"range of the ratios at {level:.0%}", spread)
