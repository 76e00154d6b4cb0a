"""The header and the lines of each table of measured figures in docs/planning.md."""

from pathlib import Path

import pandas as pd

from rankwright.files import read_tables
from rankwright_validation.calibration.power import PLANS

Cells = tuple[list[str], list[list[object]]]


def design_cells(results: Path) -> Cells:
    """Return each design's D-error or efficiency and its seconds, ours first."""
    rows = pd.read_csv(results / "benchmark/speed/designs.csv")
    peers = list(rows["peer"].unique())
    lines: list[list[object]] = []
    for job, own in rows.groupby("job", sort=False):
        cells = {
            row["peer"]: _with_seconds(row["theirs"], row["peer_seconds"])
            for row in own.to_dict("records")
        }
        first = own.iloc[0]
        ours = _with_seconds(first["ours"], first["ours_seconds"])
        title = f"{str(job).removeprefix('Design ')}: {first['measure']}"
        lines.append([title, ours, *(cells.get(peer, "") for peer in peers)])
    return ["Design", "rankwright", *peers], lines


def _with_seconds(figure: float, seconds: float) -> str:
    return f"{figure:.4f}" + ("" if pd.isna(seconds) else f" in {seconds:.2f} s")


def power_cells(results: Path) -> Cells:
    """Return how far the predictions are from the surveys that were simulated apart."""
    rows = read_tables([str(results / f"calibration/power/{name}.csv") for name in PLANS])
    lines: list[list[object]] = []
    for (study, size), own in rows.groupby(["study", "respondents"], sort=False):
        in_errors = (own["se"] / own["observed_se"] - 1).abs()
        in_power = 100 * (own["power"] - own["observed_power"]).abs()
        gaps = [f"{in_errors.max():.1%}", f"{in_power.mean():.1f}", f"{in_power.max():.1f}"]
        lines.append([f"`{study}`", size, *gaps, f"{own['seconds'].iloc[0]:.0f}"])
    header = ["Study", "People", "Largest gap in `se`", "Mean gap in power, in points"]
    return [*header, "Largest gap in power", "CPU seconds to predict"], lines
