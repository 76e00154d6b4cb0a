"""Compare our part-worths with the peers' in accuracy and time, on choices among products."""

from pathlib import Path

from rankwright.files import write_csv
from rankwright.workflow.job import begin
from rankwright_validation.benchmark.conjoint import against_peers, read_conjoint
from rankwright_validation.benchmark.held_out_tasks import OtherPackages
from rankwright_validation.benchmark.peers import Installation, started
from rankwright_validation.benchmark.timing import benchmark_table

begin(snakemake)
path = snakemake.input.survey
params = snakemake.params
with started(Installation.load(snakemake.input.peers)) as peers:
    others = OtherPackages(params.rscript, peers)
    rows = benchmark_table(against_peers(read_conjoint(path), Path(path).name, others, params.seed))
write_csv(snakemake.output[0], rows)
