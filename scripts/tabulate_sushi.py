"""Judge the first paper's figures and claims on SUSHI."""

import pandas as pd

from rankwright.files import read_arrays, read_tables, write_csv
from rankwright.papers.kamishima2007.fitted_rule import with_caveat
from rankwright.papers.kamishima2007.sushi_claims import compare_text, rho_claims, subset_claims
from rankwright.papers.kamishima2007.table_9 import weight_claims
from rankwright.papers.verdicts import read_comparison
from rankwright.workflow.job import begin

begin(snakemake)
inputs = snakemake.input
outputs = snakemake.output
params = snakemake.params
draws = dict(zip(params.redrawn_methods, map(read_arrays, inputs.draws), strict=True))
subsets = read_tables(inputs.subsets)
text = compare_text(draws, pd.read_csv(inputs.published))
claims = [*rho_claims(draws), *subset_claims(subsets), *weight_claims(pd.read_csv(inputs.weights))]
judged = with_caveat(pd.concat([text, *claims]), params.ties)
write_csv(outputs.comparison, pd.concat([read_comparison(inputs.table), judged]))
by_method = read_tables(inputs.cases).groupby(["sample", "protocol", "method"], sort=False)
write_csv(outputs.means, by_method["rho"].mean().reset_index())
by_subset = subsets.groupby(["attributes", "method"], sort=False)["rho"].mean().reset_index()
write_csv(outputs.subsets, by_subset[["attributes", "rho", "method"]])
