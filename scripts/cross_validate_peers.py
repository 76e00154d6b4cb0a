"""Cross-validate the peers on one data set."""

from itertools import product

from rankwright.benchmark.label_ranking import peer_losses
from rankwright.benchmark.peers import started
from rankwright.files import read_arrays, write_csv
from rankwright.steps.job import begin, progress

begin(snakemake)
arrays = read_arrays(snakemake.input.data) | read_arrays(snakemake.input.training)
dataset = snakemake.wildcards.dataset
splits = list(product(snakemake.params.rates, range(arrays["folds"].max() + 1)))
with started(snakemake.input.peers) as peers:
    losses = peer_losses(arrays, progress(splits, f"Peers on {dataset}"), peers)
write_csv(snakemake.output[0], losses.assign(dataset=dataset))
