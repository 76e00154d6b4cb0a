"""A survey's report."""

from pathlib import Path

from rankwright.files import read_json, write_text
from rankwright.report.survey_page import survey_page
from rankwright.steps.job import begin
from rankwright.survey.data import Survey

begin(snakemake)
results = {Path(path).stem: read_json(path) for path in snakemake.input.results}
new_items, params = Survey.load(snakemake.input.survey).new_items, snakemake.params
write_text(snakemake.output[0], survey_page(results, new_items, params.title, params.seed))
