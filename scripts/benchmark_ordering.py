"""Time the ordering methods on SUSHI."""

from rankwright.files import write_csv
from rankwright.papers.sushi import read_sushi
from rankwright.workflow.job import begin
from rankwright_validation.benchmark.ordering import against_choix, against_lightgbm, against_refit
from rankwright_validation.benchmark.peers import Installation, started
from rankwright_validation.benchmark.timing import benchmark_table

begin(snakemake)
sushi = read_sushi(snakemake.params.source)
seed = snakemake.params.seed
with started(Installation.load(snakemake.input.peers)) as peers:
    rows = list(against_refit(sushi, seed))
    rows += against_choix(sushi, peers)
    rows += against_lightgbm(sushi, peers, seed)
write_csv(snakemake.output[0], benchmark_table(rows))
