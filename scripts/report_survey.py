"""A survey's report."""

from rankwright.files import write_text
from rankwright.report.survey_page import survey_page
from rankwright.survey.privacy.results import Results
from rankwright.workflow.job import begin
from rankwright.workflow.survey_jobs import load_answers

begin(snakemake)
params = snakemake.params
results = Results(load_answers(snakemake.input.items()))
write_text(snakemake.output[0], survey_page(results, params.title, params.seed))
