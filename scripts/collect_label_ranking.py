"""Gather the label-ranking results."""

import pandas as pd

from rankwright.experiments.label_data import LabelData
from rankwright.files import read_tables, write_csv
from rankwright.papers.grbovic2012.clusters import CENTRE_COLUMNS
from rankwright.papers.grbovic2012.datasets import sizes
from rankwright.papers.grbovic2012.losses import mean_losses
from rankwright.workflow.job import begin

begin(snakemake)
inputs = snakemake.input
outputs = snakemake.output
folds, again = (
    pd.concat(
        pd.read_csv(path).assign(reading=reading)
        for path, reading in zip(paths, snakemake.params.readings, strict=True)
    )
    for paths in (inputs.folds, inputs.again)
)
write_csv(outputs.losses, mean_losses(folds, again))
write_csv(outputs.centres, read_tables(inputs.centres, CENTRE_COLUMNS))
data = map(LabelData.load, inputs.data)
write_csv(outputs.sizes, sizes(dict(zip(snakemake.params.datasets, data, strict=True))))
