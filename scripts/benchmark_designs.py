"""Compare our designs with choicedesign's, AlgDesign's and random ones, in D-error and time."""

from threadpoolctl import threadpool_limits

from rankwright.files import write_csv
from rankwright.workflow.job import begin
from rankwright_validation.benchmark.designs import compare_designs, time_large_designs
from rankwright_validation.benchmark.peers import Installation
from rankwright_validation.benchmark.timing import benchmark_table

begin(snakemake)
params = snakemake.params
with threadpool_limits(1):
    rows = list(
        compare_designs(Installation.load(snakemake.input.peers), params.rscript, params.seed)
    )
    rows += time_large_designs(params.seed)
write_csv(snakemake.output[0], benchmark_table(rows))
