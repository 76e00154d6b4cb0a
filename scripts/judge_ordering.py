"""Gather the scores on the example sets, run the t-tests, and judge the paper's claims."""

import pandas as pd

from rankwright.files import write_csv
from rankwright.papers.kamishima2007.claims import claims
from rankwright.papers.kamishima2007.draws import Pools, in_whole_draws
from rankwright.papers.kamishima2007.fitted_rule import with_caveat
from rankwright.papers.kamishima2007.further import further_tables
from rankwright.papers.kamishima2007.protocol import read_scores
from rankwright.papers.kamishima2007.t_tests import t_tests
from rankwright.papers.verdicts import read_comparison
from rankwright.workflow.job import begin

begin(snakemake)
params = snakemake.params
scores = read_scores(snakemake.input.predictions, params.jobs, params.grid)
pools = Pools.of(scores[scores["method"].isin(params.methods)], params.grid, params.seed)
figures = pd.concat(map(read_comparison, snakemake.input.tables))
judged_claims = [with_caveat(claim, params.ties) for claim in claims(pools, figures)]
whole_draws = in_whole_draws(scores, params.grid)
write_csv(snakemake.output.scores, whole_draws)
write_csv(
    snakemake.output.comparison, pd.concat([figures, further_tables(whole_draws), *judged_claims])
)
write_csv(snakemake.output.tests, t_tests(pools.clean))
