"""Plot every method's clusters of one data set."""

from rankwright.files import read_arrays, read_tables
from rankwright.report.figures import save
from rankwright.report.label_ranking_figures import cluster_map
from rankwright.workflow.job import begin

begin(snakemake)
inputs = snakemake.input
members = {name: array for path in inputs.members for name, array in read_arrays(path).items()}
features = read_arrays(inputs.data)["features"]
save(cluster_map(features, members, read_tables(inputs.centres)), snakemake.output)
