"""Compare one of Tables 3 to 7 with the paper's."""

import pandas as pd

from rankwright.papers.kamishima2007.captions import CAPTIONS
from rankwright.papers.kamishima2007.draws import Pools
from rankwright.papers.kamishima2007.fitted_rule import with_caveat
from rankwright.papers.kamishima2007.protocol import read_scores
from rankwright.papers.kamishima2007.tables_3_to_7 import compare_table
from rankwright.report.table_files import save_table
from rankwright.workflow.job import begin

begin(snakemake)
params = snakemake.params
number = snakemake.wildcards.number
scores = read_scores(snakemake.input.predictions, params.jobs, params.grid)
pools = Pools.of(scores, params.grid, params.seed)
table = compare_table(number, pools, pd.read_csv(snakemake.input.published))
save_table(with_caveat(table, params.ties), CAPTIONS[number], **snakemake.output)
