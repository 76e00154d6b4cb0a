"""Compare our best ranker's losses with the peers'."""

import pandas as pd

from rankwright.files import read_json, read_tables, write_csv
from rankwright.workflow.job import begin
from rankwright_validation.benchmark.label_ranking import (
    against_ensemble,
    best_by_dataset,
    ensemble_tests,
)
from rankwright_validation.benchmark.timing import benchmark_table

begin(snakemake)
inputs = snakemake.input
outputs = snakemake.output
ours = pd.concat(
    pd.read_csv(losses).merge(pd.DataFrame(read_json(seconds)))
    for losses, seconds in zip(inputs.losses, inputs.seconds, strict=True)
)
ours = ours[ours["missing"].isin(snakemake.params.rates)].assign(candidate="defaults")
best = best_by_dataset(pd.concat([ours, read_tables(inputs.peers)]))
write_csv(outputs.losses, best)
write_csv(outputs.lines, benchmark_table(against_ensemble(best, snakemake.params.name)))
write_csv(outputs.tests, ensemble_tests(best, snakemake.params.name))
