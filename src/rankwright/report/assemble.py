"""This module assembles the replication report from the sections that other jobs have written."""

from __future__ import annotations

import platform
import re
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple, TypeAlias

import pandas as pd

from rankwright import __version__
from rankwright.files import Location, read_json, write_csv, write_json, write_text
from rankwright.papers.verdicts import (
    CLAIM,
    CLOSE_CALL,
    OUTCOMES,
    REPRODUCED,
    SENSITIVITY_COLUMNS,
    VERDICT_COLUMNS,
    tally,
    verdict_lines,
)
from rankwright.registry import PAPERS
from rankwright.report.pages import render

PACKAGES = ("numpy", "scipy", "pandas", "scikit-learn", "numba", "matplotlib")

# The level, anchor and text of each heading of a section that the contents list.
_HEADING = re.compile(r'<h([23]) id="([\w.-]+)">(.*?)</h\1>')

JsonRows: TypeAlias = list[list[str | float | bool | None]]


def _versions() -> dict[str, str]:
    versions = {"rankwright": f"{__version__} ({_commit()})", "Python": platform.python_version()}
    return versions | {name: version(name) for name in PACKAGES}


def _commit() -> str:
    """Describe the git commit of the checkout from which this code runs."""
    repository = Path(__file__).parents[3] / ".git"
    if not (repository.exists() and shutil.which("git")):
        return "not run from a git checkout"
    command = ["git", "describe", "--always", "--exclude=*", "--dirty=, with changes"]
    done = subprocess.run(command, cwd=repository.parent, capture_output=True, text=True)
    return f"commit {done.stdout.strip() or 'unknown'}"


def _as_json_rows(table: pd.DataFrame) -> JsonRows:
    rows: JsonRows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    return rows


@dataclass(frozen=True)
class Section:
    """Holds one section of the report, such as a paper's. Any target's page can show it.

    Attributes:
        html: Its text, tables and figures.
        covers: The experiments that it reports. The page lists all others as not run.
        verdicts: Its rows of verdicts.csv.
        versions: The versions of the software that computed it.
        sensitivity: Its rows of sensitivity.csv.
        caveats: Warnings that the page shows beside the verdicts.
    """

    html: str
    covers: list[str]
    verdicts: JsonRows = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=_versions)
    sensitivity: JsonRows = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)

    def with_results(self, part: str, comparison: pd.DataFrame, choices: pd.DataFrame) -> Section:
        """Add a paper's verdicts, and the readings of its open `choices`."""
        verdicts = _as_json_rows(verdict_lines(comparison, PAPERS[part].key))
        return replace(
            self, verdicts=verdicts, sensitivity=_as_json_rows(choices[SENSITIVITY_COLUMNS])
        )

    def save(self, path: Location) -> None:
        write_json(path, asdict(self))

    @classmethod
    def load(cls, path: Location) -> Section:
        return cls(**read_json(path))


class Report(NamedTuple):
    page: str
    verdicts: pd.DataFrame
    sensitivity: pd.DataFrame

    def save(self, page: Location, verdicts: Location, sensitivity: Location) -> None:
        write_csv(verdicts, self.verdicts)
        write_csv(sensitivity, self.sensitivity)
        write_text(page, self.page)


def assemble(
    sections: Mapping[str, Section], surveys: Mapping[str, str], snakemake_version: str
) -> Report:
    """Return the report, from the sections by name and the path of each survey's report."""
    rows = [
        dict(zip(VERDICT_COLUMNS, row, strict=True))
        for section in sections.values()
        for row in section.verdicts
    ]
    verdicts = pd.DataFrame(rows, columns=VERDICT_COLUMNS)
    verdicts = verdicts.astype({"published": float, "ours": float, "tolerance": float})
    readings = [row for section in sections.values() for row in section.sensitivity]
    is_claim = verdicts["table"] == CLAIM
    page = render(
        "replication.html",
        sections=sections,
        covered={name for section in sections.values() for name in section.covers},
        citations={paper.key: paper.citation for paper in PAPERS.values()},
        tally=tally(verdicts).to_dict("index") if len(verdicts) else {},
        outcomes=OUTCOMES,
        contents={name: _HEADING.findall(section.html) for name, section in sections.items()},
        doubtful=verdicts[is_claim & (verdicts["verdict"] != REPRODUCED)].to_dict("records"),
        close_calls=verdicts["note"].astype(str).str.startswith(CLOSE_CALL).sum(),
        surveys=surveys,
        snakemake_version=snakemake_version,
    )
    return Report(page, verdicts, pd.DataFrame(readings, columns=SENSITIVITY_COLUMNS))
