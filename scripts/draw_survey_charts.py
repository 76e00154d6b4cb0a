"""A survey's charts as files."""

import sys

from rankwright.report.fonts import NO_FONT
from rankwright.report.survey_charts import save_charts
from rankwright.workflow.job import begin
from rankwright.workflow.survey_jobs import load_answers

begin(snakemake)
if not save_charts(load_answers(snakemake.input.items()), snakemake.output[0]):
    print(f"rankwright: in the PNG charts: {NO_FONT}", file=sys.stderr)
