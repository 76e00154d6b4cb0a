"""The label-ranking tables with verdicts."""

import pandas as pd

from rankwright.evaluation.grbovic import compare
from rankwright.files import write_csv
from rankwright.steps.job import begin

begin(snakemake)
write_csv(snakemake.output[0], compare(*map(pd.read_csv, snakemake.input)))
