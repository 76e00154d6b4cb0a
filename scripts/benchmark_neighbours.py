"""Time the instance-based rankers on one data set."""

from rankwright.files import write_csv
from rankwright.validation.benchmark.label_ranking import against_neighbours
from rankwright.validation.benchmark.peers import Installation, started
from rankwright.validation.benchmark.timing import table
from rankwright.workflow.job import begin
from rankwright.workflow.ranker_jobs import dealer_of

begin(snakemake)
dealer = dealer_of(snakemake.params, snakemake.wildcards.dataset, snakemake.input.data)
with started(Installation.load(snakemake.input.peers)) as peers:
    lines = against_neighbours(dealer, peers)
    write_csv(snakemake.output[0], table(lines))
