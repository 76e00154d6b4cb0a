"""Time the search for the best product line, and compare it with slower ways."""

from rankwright.files import write_csv
from rankwright.workflow.job import begin
from rankwright_validation.benchmark.optimize import optimize_rows
from rankwright_validation.benchmark.timing import benchmark_table

begin(snakemake)
write_csv(snakemake.output[0], benchmark_table(optimize_rows(snakemake.params.seed)))
