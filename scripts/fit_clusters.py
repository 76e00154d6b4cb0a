"""Cluster a whole data set with one method."""

from rankwright.evaluation.cross_validation import Trial
from rankwright.files import read_arrays, write_arrays, write_csv
from rankwright.steps.job import begin

begin(snakemake)
params = snakemake.params
arrays = read_arrays(snakemake.input.data) | read_arrays(snakemake.input.training)
trial = Trial(snakemake.wildcards.dataset, arrays, params.method, params.offered, params.seed)
centres, members = trial.clusters()
write_csv(snakemake.output.centres, centres)
write_arrays(snakemake.output.members, {params.method["name"]: members})
