"""Fit the weights of SUSHI's attributes, and compare them with the paper's Table 9."""

import pandas as pd

from rankwright.experiments.methods import OrderingEntry, build
from rankwright.files import write_csv
from rankwright.papers.kamishima2007.captions import CAPTIONS
from rankwright.papers.kamishima2007.fitted_rule import with_caveat
from rankwright.papers.kamishima2007.table_9 import compare_weights, weights_by_bin
from rankwright.papers.sushi import read_sushi
from rankwright.report.table_files import save_table
from rankwright.workflow.job import begin

begin(snakemake)
outputs = snakemake.output
params = snakemake.params
method = build(OrderingEntry(**params.entry))
weights = weights_by_bin(method, read_sushi(params.source), params.sample, params.seed)
write_csv(outputs.weights, weights)
table = compare_weights(weights, pd.read_csv(snakemake.input.published))
save_table(with_caveat(table, params.ties), CAPTIONS["9"], outputs.csv, outputs.latex, outputs.text)
