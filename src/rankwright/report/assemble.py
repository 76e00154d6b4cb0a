"""The replication report, from the sections that the parts of the workflow have written."""

import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from rankwright import __version__
from rankwright.evaluation.verdicts import verdict_lines
from rankwright.files import Location, read_json, write_json
from rankwright.report.pages import render

PACKAGES = ("numpy", "scipy", "pandas", "scikit-learn", "matplotlib")
VERDICT_COLUMNS = ["paper", "table", "cell", "published", "ours", "tolerance", "verdict"]


def read_comparison(path: Location) -> pd.DataFrame:
    return pd.read_csv(path, dtype={"table": str})


def write_section(
    path: Location,
    html: str,
    covers: list[str],
    paper: str = "",
    comparison: pd.DataFrame | None = None,
) -> None:
    """A section stands alone, so that running one part leaves the others' as they were."""
    lines = pd.DataFrame() if comparison is None else verdict_lines(comparison, paper)
    verdicts = lines.astype(object).where(lines.notna(), None).to_numpy().tolist()
    versions = {"rankwright": __version__, "Python": platform.python_version()}
    versions |= {name: version(name) for name in PACKAGES}
    write_json(path, {"html": html, "covers": covers, "verdicts": verdicts, "versions": versions})


def assemble(
    paths: list[str], surveys: list[str], snakemake_version: str
) -> tuple[str, pd.DataFrame]:
    """The page and the table of all verdicts."""
    sections: dict[str, Any] = {Path(path).parent.name: read_json(path) for path in paths}
    lines = [line for section in sections.values() for line in section["verdicts"]]
    verdicts = pd.DataFrame(lines, columns=VERDICT_COLUMNS)
    verdicts = verdicts.astype(dict.fromkeys(["published", "ours", "tolerance"], float))
    kind = (verdicts["table"] == "claim").map({True: "claims", False: "figures"})
    page = render(
        "replication.html",
        sections=sections,
        covered={name for section in sections.values() for name in section["covers"]},
        tally=pd.crosstab([verdicts["paper"], kind], verdicts["verdict"]).to_dict("index"),
        missed=verdicts[(kind == "claims") & (verdicts["verdict"] == "not reproduced")]["cell"],
        surveys=surveys,
        snakemake_version=snakemake_version,
    )
    return page, verdicts
