"""Time the ordering methods on SUSHI."""

from rankwright.benchmark.ordering import against_choix, against_lightgbm, against_refit
from rankwright.benchmark.peers import started
from rankwright.benchmark.timing import table
from rankwright.datasets.sushi import read_sushi
from rankwright.files import write_csv
from rankwright.steps.job import begin

begin(snakemake)
sushi, seed = read_sushi(snakemake.params.source), snakemake.params.seed
with started(snakemake.input.peers) as peers:
    lines = [*against_refit(sushi, seed), *against_choix(sushi, peers)]
    lines += against_lightgbm(sushi, peers, seed)
write_csv(snakemake.output[0], table(lines))
