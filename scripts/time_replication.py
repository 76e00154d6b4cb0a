"""Time one of the replication's targets from nothing."""

from rankwright.files import write_csv
from rankwright.workflow.job import begin
from rankwright_validation.benchmark.features import time_replication

begin(snakemake)
params = snakemake.params
rows = time_replication(snakemake.wildcards.target, params.copies, params.seed, params.baseline)
write_csv(snakemake.output[0], rows)
