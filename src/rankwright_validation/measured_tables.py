"""The tables of measured figures in the docs, as Markdown from the files under results/."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from rankwright.papers.grbovic2012.tables import OTHER_READING
from rankwright.papers.verdicts import CLAIM, MISSED, OUTCOMES, REPRODUCED, read_comparison, tally
from rankwright.registry import DATASETS, PAPERS
from rankwright_validation.calibration import (
    advice,
    decisions,
    markets,
    measure,
    pitfalls,
    trackers,
)
from rankwright_validation.calibration.segments import CAMPS_FOUND
from rankwright_validation.calibration.tally import WORST
from rankwright_validation.calibration.targets import misses
from rankwright_validation.feature_tables import baseline_cells, feature_cells
from rankwright_validation.planning_tables import design_cells, power_cells

MOST_TIMED_LINES = 10
DEFAULT_BUYERS = (2_000, 20_000)
SCORE_MEASURES = {
    measure.SCORE_COVERAGE: "Coverage of scores",
    WORST + measure.SCORE_COVERAGE: "Coverage of the worst item's score",
    measure.SHARE_OF_100_COVERAGE: "Coverage of shares of 100",
    measure.MODEL_COVERAGE: "Coverage of scores with `se_model` in place of `se`",
    measure.OBSERVED_COVERAGE: "Coverage of head-to-head shares",
    measure.EFFECT_COVERAGE: "Coverage of effects",
    WORST + measure.EFFECT_COVERAGE: "Coverage of the worst effect",
    measure.FALSE_COLUMN: "A meaningless column is found, before Holm's correction",
    measure.POWER: "A real effect is found",
    measure.FALSE_ORDER: "A preference is found in random answers",
}
DECISION_MEASURES = {
    decisions.OWN_COVERAGE: "Coverage of people's own scores",
    decisions.SHARE_COVERAGE: "Coverage of first-choice shares",
    decisions.REACH_COVERAGE: "Coverage of a random menu's reach",
    decisions.BEST_REACH_COVERAGE: "Coverage of the best menu's reach",
    decisions.FALSE_DIFFERENCE: "People with one taste are said to differ",
    decisions.DIFFERENCE: "Real differences between people are found",
}
MARKET_MEASURES = {
    WORST + markets.PARTWORTH_COVERAGE: "Part-worth",
    WORST + markets.CURVE_COVERAGE: "Curve",
    WORST + markets.WILLINGNESS_COVERAGE: "Willingness to pay",
    WORST + markets.IMPORTANCE_COVERAGE: "Importance",
    WORST + markets.MARKET_COVERAGE: "Share",
    WORST + markets.OWN_COVERAGE: "Own part-worth",
    markets.PRICE_ERROR: "Error of a share",
    markets.FALSE_SHAPE: "Bend or interaction claimed",
    markets.SHAPE_FOUND: "Bend or interaction claimed",
}
ADVICE_MEASURES = {
    advice.EARNED: "One product earns",
    advice.PROFIT_COVERAGE: "Coverage of its profit",
    advice.OVERSTATED: "Overstated by",
    advice.OVERSTATED_AT_FIRST: "Without the correction",
    advice.EARNED_BY_LINE: "A line of two earns",
    advice.LINE_COVERAGE: "Coverage of the line's profit",
}
COPY_MEASURES = {
    advice.COPY_GAIN: "A copy adds",
    advice.DEARER_GAIN: "If a little dearer",
    advice.COLOUR_GAIN: "If in another colour",
    advice.PLAIN_GAIN: "A copy, by a plain logit",
    advice.NESTED_ERROR: "Error of a share",
    advice.PLAIN_ERROR: "By a plain logit",
    advice.CHANGE_COVERAGE: "Coverage of a change",
}
PITFALL_MEASURES = {
    CAMPS_FOUND: "Two camps whose members differ are called two camps",
    markets.ONE_SEGMENT: "One taste under varying prices gives one segment",
    markets.FALSE_DIFFERENCE: "Such people are said to differ",
    pitfalls.NET_COVERAGE: "Coverage of scores when one side has an advantage",
    pitfalls.FALSE_WINNER: "The item that mostly stood first is wrongly called the winner",
    pitfalls.CLICKERS_FLAGGED: "A random clicker is flagged",
    markets.FALSE_FLAGS: "Somebody attentive is flagged",
    pitfalls.CLICKERS_SEGMENT: "Some segment is mostly of clickers",
    pitfalls.PULL_TOLD: "A heavy judge's favourite is named",
    pitfalls.FALSE_PULL: "A heavy judge without a favourite is said to have one",
}
CHANGE_MEASURES = {
    trackers.FALSE_CHANGE: "With no change, some difference is reported",
    trackers.CHANGE_NAMED: "The changed item is named",
    trackers.OTHER_NAMED: "Another is named",
}


def _markdown(header: Sequence[str], lines: Iterable[Sequence[object]]) -> str:
    head, *body = (f"| {' | '.join(map(str, line))} |" for line in (header, *lines))
    return "\n".join([head, "|---" * len(header) + "|", *body])


def _figure(value: float) -> str:
    """Three decimals and no leading zero, as the papers print them. A count stays whole."""
    if pd.isna(value):
        return ""
    return f"{value:.0f}" if value == round(value) else f"{value:.3f}".replace("0.", ".", 1)


def _beside_published(comparison: pd.DataFrame) -> list[str]:
    cells = []
    for ours, published, verdict in comparison[["ours", "published", "verdict"]].to_numpy():
        theirs = f" ({_figure(published)})" if pd.notna(published) else ""
        cells.append(_figure(ours) + theirs + (" ✗" if verdict == MISSED else ""))
    return cells


def _grid(corner: str, rows: Iterable[str], columns: Iterable[str], cells: Iterable[str]) -> str:
    """The cells, each in its row and column. Both keep the sequence in which they first come."""
    lines = pd.DataFrame({"row": list(rows), "column": list(columns), "cell": list(cells)})
    grid = lines.pivot_table("cell", "row", "column", aggfunc="first", sort=False).fillna("")
    return _markdown([corner, *grid.columns], grid.reset_index().to_numpy())


def _verdicts(results: Path) -> str:
    citations = {paper.key: paper.citation for paper in PAPERS.values()}
    counts = tally(pd.read_csv(results / "full/verdicts.csv"))
    rows = (f"{citations[paper]}: {kind}" for paper, kind in counts.index)
    lines = ([row, *own] for row, own in zip(rows, counts.to_numpy(), strict=True))
    return _markdown(["", *OUTCOMES.values()], lines)


def _example_sets(results: Path) -> str:
    comparison = read_comparison(results / "ordering/comparison.csv")
    means = comparison[(comparison["table"] == "3") & ~comparison["column"].str.startswith("N")]
    return _grid("Mean ρ", means["row"], means["column"], _beside_published(means))


def _further_methods(results: Path) -> str:
    comparison = read_comparison(results / "ordering/comparison.csv")
    means = comparison[(comparison["table"] == "further") & (comparison["column"] == "all")]
    cells = map(_figure, means["ours"])
    return _markdown(["Mean ρ", *means["row"]], [["The first draw's 810 sets", *cells]])


def _doubtful_claims(results: Path) -> str:
    verdicts = pd.read_csv(results / "full/verdicts.csv", dtype={"table": str})
    claims = verdicts[(verdicts["table"] == CLAIM) & (verdicts["verdict"] != REPRODUCED)]
    citations = {paper.key: paper.citation for paper in PAPERS.values()}
    lines = (
        [citations[paper].split()[-1], cell.partition("; ")[0], f"{share:.0%}", verdict]
        for paper, cell, share, verdict in claims[
            ["paper", "cell", "holds_in", "verdict"]
        ].to_numpy()
    )
    return _markdown(["Paper", "It says", "Holds in this share of draws", "Verdict"], lines)


def _sushi(results: Path) -> str:
    means = pd.read_csv(results / "ordering/sushi.csv")
    rows = "`" + means["sample"] + "`, " + means["protocol"]
    return _grid("Mean ρ on SUSHI", rows, means["method"], map(_figure, means["rho"]))


def _mean_losses(task: str, results: Path) -> str:
    comparison = read_comparison(results / "full/label_ranking/comparison.csv")
    means = comparison[comparison["table"].str.startswith(task) & (comparison["row"] == "mean")]
    rates = means["table"].str.removeprefix(f"{task}, ")
    return _grid(task.capitalize(), means["column"], rates, _beside_published(means))


def _losses_as_ranks(results: Path) -> str:
    comparison = read_comparison(results / "full/label_ranking/comparison.csv")
    means = comparison[comparison["table"] == OTHER_READING]
    titles = means["row"].str.partition(", ")
    rows = means["column"] + ", " + titles[0]
    return _grid("Reading `ranks`", rows, titles[2], map(_figure, means["ours"]))


def _open_choices(part: str, results: Path) -> str:
    """Each choice by the figure that it moves most. Counts are on another scale, and stay out."""
    lines = pd.read_csv(results / "full/sensitivity.csv")
    rows = []
    for choice, own in lines[lines["paper"] == PAPERS[part].key].groupby("choice", sort=False):
        values = own.groupby("figure", sort=False)["value"]
        spread = values.max() - values.min()
        figure = spread[spread < 1].idxmax()
        shown = own[own["figure"] == figure]
        told = shown["reading"] + ": " + shown["value"].map(_figure)
        ours, others = ("; ".join(told[shown["used"] == used]) for used in (True, False))
        rows.append([choice, figure, ours, others])
    return _markdown(["Open", "Figure", "Our reading", "Other readings"], rows)


def _calibration(measures: dict[str, str], results: Path) -> str:
    values = pd.read_csv(results / "calibration.csv").groupby("measure")["value"]
    least = values.min()
    most = values.max()
    lines = ([text, f"{least[name]:.1%}", f"{most[name]:.1%}"] for name, text in measures.items())
    return _markdown(["Measure", "Least", "Most"], lines)


def _by_survey(measures: dict[str, str], results: Path) -> str:
    lines = pd.read_csv(results / "calibration.csv")
    lines = lines[lines["measure"].isin(list(measures))]
    lines = lines.sort_values(
        "measure", key=lambda names: names.map(list(measures).index), kind="stable"
    )
    cells = lines["value"].map("{:z.1%}".format)
    return _grid("Survey", lines["title"], lines["measure"].map(measures), cells)


def _missed_targets(results: Path) -> str:
    missed = misses(pd.read_csv(results / "calibration.csv")).fillna({"term": ""})
    lines = (
        [line["title"], line["measure"], line["term"], f"{line['value']:.1%}"]
        for line in missed.to_dict("records")
    )
    return _markdown(["Survey", "Measure", "Term", "Value"], lines)


def _job_times(results: Path) -> str:
    times = pd.read_csv(results / "benchmark/job_times.csv").fillna({"method": ""})
    costliest = times[:MOST_TIMED_LINES][["rule", "method", "jobs", "seconds"]]
    lines = [*costliest.to_numpy(), ["All", "", times["jobs"].sum(), times["seconds"].sum()]]
    rounded = ([*line[:-1], f"{line[-1]:,.0f}"] for line in lines)
    return _markdown(["Rule", "Method", "Jobs", "Seconds"], rounded)


def _speed(file: str, results: Path) -> str:
    lines = []
    for line in pd.read_csv(results / "benchmark/speed" / file).to_dict("records"):
        answers = f"{line['measure']} {line['ours']:,.4f} and {line['theirs']:,.4f}"
        times = (f"{line['ours_seconds']:.3f}", f"{line['speedup']:.3g}")
        lines.append([line["job"], line["peer"], *times, answers])
    return _markdown(["Job", "Peer", "Our seconds", "Times as fast", "Ours and theirs"], lines)


def _neighbours(results: Path) -> str:
    timed = (name for name, entry in DATASETS.items() if entry.timed)
    lines = pd.concat(
        pd.read_csv(results / f"benchmark/speed/neighbours/{name}.csv") for name in timed
    )
    jobs = lines["job"].str.split(", ", expand=True)
    cells = lines["speedup"].map("{:.1f}".format)
    return _grid("Times as fast as scikit-lr", jobs[0] + ", " + jobs[2], jobs[1], cells)


def _hidden_sushi(results: Path) -> str:
    lines = pd.read_csv(results / "benchmark/individuals/sushi.csv")
    jobs = lines["job"].str.partition(", ")
    rows = [*lines["peer"].str.capitalize(), *jobs[0]]
    cells = map(_figure, [*lines["theirs"], *lines["ours"]])
    return _grid("Predicted by", rows, [*jobs[2], *jobs[2]], cells)


def _beside_bayesm(results: Path) -> str:
    lines = []
    for name in ("maxdiff", "conjoint"):
        for line in pd.read_csv(results / f"benchmark/individuals/{name}.csv").to_dict("records"):
            losses = (f"{line[side]:.4f}".removeprefix("0") for side in ("ours", "theirs"))
            times = (f"{line['ours_seconds']:.2f}", f"{line['peer_seconds']:.1f}")
            lines.append([line["job"], line["peer"], *losses, *times, f"{line['speedup']:.1f}"])
    header = ["Job", "Peer", "Our loss", "Its loss", "Our seconds", "Its seconds", "Times as fast"]
    return _markdown(header, lines)


def _partworths_at_scale(results: Path) -> str:
    files = (results / f"benchmark/partworths/{people}.csv" for people in DEFAULT_BUYERS)
    sizes = pd.concat(map(pd.read_csv, files)).to_numpy()
    lines = (
        [f"{people:,.0f}", f"{seconds:.1f}", f"{peak:,.0f}"] for people, seconds, peak in sizes
    )
    return _markdown(["People", "Seconds", "Peak MB"], lines)


def _scaling(results: Path) -> str:
    steps = pd.read_csv(results / "benchmark/scaling.csv")
    smaller, larger = sorted(set(steps["rankings"]))[-2:]
    before = steps[steps["rankings"] == smaller].set_index("step")["seconds"]
    at_most = steps[steps["rankings"] == larger][["step", "seconds", "growth", "peak_mb"]]
    lines = (
        [step, f"{before[step]:.2f}", f"{seconds:.2f}", f"{growth:.1f}", f"{peak:.0f}"]
        for step, seconds, growth, peak in at_most.to_numpy()
    )
    header = ["Step", f"Seconds for {smaller:,}", f"For {larger:,}", "Growth", "Peak MB"]
    return _markdown(header, lines)


TABLES: dict[str, Callable[[Path], str]] = {
    "verdicts": _verdicts,
    "example sets": _example_sets,
    "further methods": _further_methods,
    "doubtful claims": _doubtful_claims,
    "sushi": _sushi,
    "ordering choices": partial(_open_choices, "ordering"),
    "clustering": partial(_mean_losses, "clustering"),
    "prediction": partial(_mean_losses, "prediction"),
    "reading ranks": _losses_as_ranks,
    "label-ranking choices": partial(_open_choices, "label_ranking"),
    "calibration of scores": partial(_calibration, SCORE_MEASURES),
    "calibration of decisions": partial(_calibration, DECISION_MEASURES),
    "calibration of markets": partial(_by_survey, MARKET_MEASURES),
    "calibration of copies": partial(_by_survey, COPY_MEASURES),
    "calibration of advice": partial(_by_survey, ADVICE_MEASURES),
    "calibration of pitfalls": partial(_calibration, PITFALL_MEASURES),
    "calibration of changes": partial(_by_survey, CHANGE_MEASURES),
    "missed targets": _missed_targets,
    "beside bayesm": _beside_bayesm,
    "part-worths at scale": _partworths_at_scale,
    "job times": _job_times,
    "speed on sushi": partial(_speed, "ordering.csv"),
    "speed on pairs": partial(_speed, "pairs.csv"),
    "speed of optimize": partial(_speed, "optimize.csv"),
    "speed of neighbours": _neighbours,
    "hidden sushi": _hidden_sushi,
    "scaling": _scaling,
    "features": lambda results: _markdown(*feature_cells(results)),
    "beside the baseline": lambda results: _markdown(*baseline_cells(results)),
    "designs": lambda results: _markdown(*design_cells(results)),
    "power": lambda results: _markdown(*power_cells(results)),
}
