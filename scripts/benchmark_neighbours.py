"""Time IB-Mal and IB-PL on one data set."""

from rankwright.benchmark.label_ranking import against_neighbours
from rankwright.benchmark.peers import started
from rankwright.benchmark.timing import table
from rankwright.files import read_arrays, write_csv
from rankwright.steps.job import begin

begin(snakemake)
arrays = read_arrays(snakemake.input.data) | read_arrays(snakemake.input.training)
with started(snakemake.input.peers) as peers:
    lines = against_neighbours(snakemake.wildcards.dataset, arrays, snakemake.params.rates, peers)
    write_csv(snakemake.output[0], table(lines))
