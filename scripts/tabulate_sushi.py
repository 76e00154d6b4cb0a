"""The SUSHI tables with verdicts."""

import pandas as pd

from rankwright.datasets.sushi import read_sushi
from rankwright.evaluation.kamishima_sushi import compare, first_author_case
from rankwright.files import read_tables, write_csv
from rankwright.steps.job import begin

begin(snakemake)
inputs, outputs = snakemake.input, snakemake.output
cases, subsets = read_tables(inputs.cases), read_tables(inputs.subsets)
author = first_author_case(read_sushi(snakemake.params.source))
published = map(pd.read_csv, inputs.published)
comparison = compare(cases, subsets, pd.read_csv(inputs.weights), author, *published)
means = cases.groupby(["sample", "protocol", "method"], sort=False)["rho"].mean()
write_csv(outputs.comparison, comparison)
write_csv(outputs.means, means.reset_index())
write_csv(outputs.subsets, subsets)
write_csv(outputs.table, comparison[comparison["table"] == "9"])
