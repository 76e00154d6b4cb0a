"""Compare our losses for one task with the slides' table."""

import pandas as pd

from rankwright.papers.grbovic2012.losses import mean_losses, read_folds
from rankwright.papers.grbovic2012.tables import CAPTIONS, compare_losses
from rankwright.report.table_files import save_table
from rankwright.workflow.job import begin

begin(snakemake)
task = snakemake.wildcards.task
reading = snakemake.params.compared
files = snakemake.input.folds
folds = read_folds(files, [reading] * len(files))
losses = mean_losses(folds[folds["task"] == task], reading)
table = compare_losses(losses, pd.read_csv(snakemake.input.published))
save_table(table, CAPTIONS[task], **snakemake.output)
