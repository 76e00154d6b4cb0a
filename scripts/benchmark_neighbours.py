"""Time the instance-based rankers on one data set."""

from rankwright.files import write_csv
from rankwright.workflow.job import begin
from rankwright.workflow.ranker_jobs import fold_maker_of
from rankwright_validation.benchmark.label_ranking import against_neighbours
from rankwright_validation.benchmark.peers import Installation, started
from rankwright_validation.benchmark.timing import benchmark_table

begin(snakemake)
fold_maker = fold_maker_of(snakemake.params, snakemake.wildcards.dataset, snakemake.input.data)
with started(Installation.load(snakemake.input.peers)) as peers:
    rows = against_neighbours(fold_maker, peers)
    write_csv(snakemake.output[0], benchmark_table(rows))
