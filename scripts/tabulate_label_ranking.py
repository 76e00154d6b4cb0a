"""Compare our label-ranking tables with the slides', and judge their claims."""

import pandas as pd

from rankwright.files import write_csv
from rankwright.papers.grbovic2012.tables import compare
from rankwright.workflow.job import begin

begin(snakemake)
tables = {name: pd.read_csv(path) for name, path in snakemake.input.items() if name != "code"}
write_csv(snakemake.output[0], compare(**tables, seed=snakemake.params.seed))
