"""Gather every method's ρ on every example set."""

from rankwright.files import write_csv
from rankwright.papers.kamishima2007.protocol import read_scores
from rankwright.workflow.job import begin

begin(snakemake)
params = snakemake.params
write_csv(snakemake.output[0], read_scores(snakemake.input.predictions, params.jobs, params.grid))
