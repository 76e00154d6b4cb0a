"""Compare our part-worths with bayesm's in accuracy and time, on choices among products."""

from pathlib import Path

from threadpoolctl import threadpool_limits

from rankwright.files import write_csv
from rankwright.workflow.job import begin
from rankwright_validation.benchmark.conjoint import against_bayesm, read_conjoint
from rankwright_validation.benchmark.timing import benchmark_table

begin(snakemake)
path = snakemake.input.survey
params = snakemake.params
with threadpool_limits(1):
    rows = benchmark_table(
        against_bayesm(read_conjoint(path), Path(path).name, params.rscript, params.seed)
    )
write_csv(snakemake.output[0], rows)
