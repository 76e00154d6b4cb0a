"""Generate a made-up survey of a given size."""

from rankwright.workflow.job import begin
from rankwright_validation.benchmark.scaling import write_survey

begin(snakemake)
write_survey(snakemake.output[0], int(snakemake.wildcards.size), snakemake.params.seed)
