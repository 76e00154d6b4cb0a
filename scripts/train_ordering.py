"""Run leave-one-out for one method under one noise setting, on all its draws."""

from rankwright.experiments.learner import Learner
from rankwright.experiments.methods import OrderingEntry
from rankwright.files import write_arrays
from rankwright.papers.kamishima2007.generator import generate_examples
from rankwright.papers.kamishima2007.protocol import left_out_run, predictions
from rankwright.workflow.job import begin, progress

begin(snakemake)
params = snakemake.params
wildcards = snakemake.wildcards
entry = OrderingEntry(**params.entry)
noise = (wildcards.noise, float(wildcards.level))
stride = 1 if wildcards.noise == "none" else entry.noisy_stride
draws = range(*params.draws)
examples = generate_examples(
    params.seed, params.grid, draws, more_small_sets=entry.judged, stride=stride
)
run = left_out_run(Learner.of(entry), examples, params.seed, noise, int(wildcards.replicate))
write_arrays(snakemake.output[0], predictions(run, progress(run.fold_maker.steps(), params.name)))
