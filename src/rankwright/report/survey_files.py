"""This module writes the two files that tell a survey's story: report.html and slides.pptx."""

from collections.abc import Mapping
from pathlib import Path

from rankwright.files import Location, write_text
from rankwright.report.outline import outline_of
from rankwright.report.slides import write_slides
from rankwright.report.survey_page import study_page, survey_page
from rankwright.survey.privacy.results import Results


def write_report(results: Results, location: Location, title: str | None, seed: int) -> None:
    """Write one survey's report and slides. Without a `title`, they get one from the survey."""
    folder, outline = Path(location), outline_of(results)
    title = title or outline.title
    write_slides(folder / "slides.pptx", title, [outline])
    write_text(folder / "report.html", survey_page(outline, title, seed))


def write_study_report(
    study: Mapping[str, Results], location: Location, title: str | None, seed: int
) -> None:
    """Write one report and one set of slides for several questions, given by their folders."""
    folder = Path(location)
    outlines = {name: outline_of(results) for name, results in study.items()}
    title = title or f"The answers to {len(study)} question{'s' * (len(study) > 1)}"
    write_slides(folder / "slides.pptx", title, list(outlines.values()))
    write_text(folder / "report.html", study_page(outlines, title, seed))
