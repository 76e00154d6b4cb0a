"""Gather the label-ranking results."""

import pandas as pd

from rankwright.evaluation.cross_validation import CENTRE_COLUMNS
from rankwright.files import read_arrays, read_tables, write_csv
from rankwright.steps.job import begin

begin(snakemake)
inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params
folds = pd.concat(
    pd.read_csv(path).assign(reading=reading)
    for path, reading in zip(inputs.folds, params.readings, strict=True)
)
losses = folds.groupby(["reading", "task", "dataset", "missing", "method"], sort=False)["loss"]
write_csv(outputs.losses, losses.mean().reset_index())
centres = read_tables(inputs.centres) if inputs.centres else pd.DataFrame(columns=CENTRE_COLUMNS)
write_csv(outputs.centres, centres)
sizes = [
    (name, *data["features"].shape, data["ranks"].shape[1])
    for name, data in zip(params.datasets, map(read_arrays, inputs.data), strict=True)
]
write_csv(outputs.sizes, pd.DataFrame(sizes, columns=["dataset", "rows", "features", "labels"]))
