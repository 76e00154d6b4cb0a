"""Plot loss against missing rate, and draw the critical-difference diagrams."""

import pandas as pd

from rankwright.report.figures import save
from rankwright.report.label_ranking_figures import critical_differences, loss_by_missing
from rankwright.workflow.job import begin

begin(snakemake)
losses = pd.read_csv(snakemake.input.losses)
tests = pd.read_csv(snakemake.input.tests)
save(loss_by_missing(losses), snakemake.output.missing)
save(critical_differences(losses, tests), snakemake.output.ranks)
