"""Time the features on one made-up study, through the command and through Python."""

from threadpoolctl import threadpool_limits

from rankwright.files import write_csv
from rankwright.workflow.job import begin
from rankwright_validation.benchmark.features import time_workload

begin(snakemake)
wildcards = snakemake.wildcards
params = snakemake.params
with threadpool_limits(1):
    rows = time_workload(wildcards.workload, int(wildcards.size), params.seed, params.baseline)
write_csv(snakemake.output[0], rows)
