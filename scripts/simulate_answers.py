"""Simulate the surveys of one size for a planned study."""

from rankwright.files import write_csv
from rankwright.planning.sample_size import simulate_surveys
from rankwright.planning.study import plan_study
from rankwright.workflow.job import begin

begin(snakemake)
study = plan_study(**snakemake.params.study)
size = int(snakemake.wildcards.size)
write_csv(snakemake.output[0], simulate_surveys(study, size, snakemake.params.seed))
