"""Write the report on a planned study's size."""

import pandas as pd

from rankwright.files import read_json, write_text
from rankwright.planning.study import plan_study
from rankwright.report.power_page import power_page
from rankwright.workflow.job import begin

begin(snakemake)
curves = pd.DataFrame(read_json(snakemake.input.curves))
table = curves[curves["respondents"].isin(snakemake.params.sizes)]
study = plan_study(**snakemake.params.study)
write_text(snakemake.output[0], power_page(study, table, snakemake.input.figure))
