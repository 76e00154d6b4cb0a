"""Gather the label-ranking results."""

from rankwright.experiments.labels import LabelProblem
from rankwright.files import read_tables, write_csv
from rankwright.papers.grbovic2012.clusters import CENTRE_COLUMNS
from rankwright.papers.grbovic2012.datasets import sizes
from rankwright.papers.grbovic2012.losses import mean_losses, read_folds
from rankwright.workflow.job import begin

begin(snakemake)
inputs = snakemake.input
outputs = snakemake.output
params = snakemake.params
write_csv(outputs.losses, mean_losses(read_folds(inputs.folds, params.readings), params.compared))
write_csv(outputs.centres, read_tables(inputs.centres, CENTRE_COLUMNS))
data = map(LabelProblem.load, inputs.data)
write_csv(outputs.sizes, sizes(dict(zip(params.datasets, data, strict=True))))
