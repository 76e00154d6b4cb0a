"""Cluster one whole data set with one method."""

from rankwright.files import write_arrays, write_lines
from rankwright.papers.grbovic2012.clusters import CENTRE_COLUMNS, fit_clusters
from rankwright.workflow.job import begin
from rankwright.workflow.ranker_jobs import ranker_tasks

begin(snakemake)
params = snakemake.params
dataset = snakemake.wildcards.dataset
clusters = fit_clusters(ranker_tasks(params, dataset, snakemake.input.data, params.offered))
write_lines(snakemake.output.centres, CENTRE_COLUMNS, clusters.centres)
write_arrays(snakemake.output.members, {params.name: clusters.members})
