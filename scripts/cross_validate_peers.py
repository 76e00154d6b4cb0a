"""Cross-validate the peers on one data set."""

from rankwright.files import write_csv
from rankwright.workflow.job import begin, progress
from rankwright.workflow.ranker_jobs import fold_maker_of
from rankwright_validation.benchmark.label_ranking import peer_losses
from rankwright_validation.benchmark.peers import Installation, started

begin(snakemake)
dataset = snakemake.wildcards.dataset
fold_maker = fold_maker_of(snakemake.params, dataset, snakemake.input.data)
steps = progress(fold_maker.steps(), f"Peers on {dataset}")
with started(Installation.load(snakemake.input.peers)) as peers:
    losses = peer_losses((fold for step in steps for fold in fold_maker.folds(step)), peers)
write_csv(snakemake.output[0], losses.assign(dataset=dataset))
