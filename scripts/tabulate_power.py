"""Work out a planned study's errors and power from the analyses of its simulated surveys."""

import pandas as pd

from rankwright.files import write_csv, write_text
from rankwright.planning.sample_size import advice, power_table
from rankwright.planning.sizes import sizes_to_plot
from rankwright.planning.study import plan_study
from rankwright.workflow.job import begin

begin(snakemake)
params = snakemake.params
runs = pd.concat(map(pd.read_csv, snakemake.input.estimates))
curves = power_table(plan_study(**params.study), runs, sizes_to_plot(params.sizes), params.seed)
table = curves[curves["respondents"].isin(params.sizes)]
write_csv(snakemake.output.table, table)
write_text(snakemake.output.curves, curves.to_json(orient="records"))
write_text(snakemake.output.advice, f"{advice(table)}\n")
