"""A survey's report and slides."""

from pathlib import Path

from rankwright.report.survey_files import write_report
from rankwright.survey.privacy.results import Results
from rankwright.workflow.job import begin
from rankwright.workflow.survey_jobs import load_answers

begin(snakemake)
params = snakemake.params
results = Results(load_answers(snakemake.input.items()))
write_report(results, Path(snakemake.output.page).parent, params.title, params.seed)
