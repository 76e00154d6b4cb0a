"""Time the instance-based rankers on one data set."""

from rankwright.files import write_csv
from rankwright.workflow.job import begin
from rankwright.workflow.ranker_jobs import dealer_of
from rankwright_validation.benchmark.label_ranking import against_neighbours
from rankwright_validation.benchmark.peers import Installation, started
from rankwright_validation.benchmark.timing import table

begin(snakemake)
dealer = dealer_of(snakemake.params, snakemake.wildcards.dataset, snakemake.input.data)
with started(Installation.load(snakemake.input.peers)) as peers:
    lines = against_neighbours(dealer, peers)
    write_csv(snakemake.output[0], table(lines))
