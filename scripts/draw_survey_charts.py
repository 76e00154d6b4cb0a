"""A survey's charts as files."""

import sys

from rankwright.report.fonts import NO_FONT
from rankwright.report.survey_charts import save_charts
from rankwright.survey.privacy.results import Results
from rankwright.workflow.job import begin
from rankwright.workflow.survey_jobs import load_answers

begin(snakemake)
results = Results(load_answers(snakemake.input.items()))
if not save_charts(results, snakemake.output[0]):
    print(f"rankwright: in the PNG charts: {NO_FONT}", file=sys.stderr)
