"""Cross-validate one label ranker on one data set."""

from itertools import groupby
from statistics import mean

from rankwright.files import write_json, write_lines
from rankwright.papers.grbovic2012.protocol import FoldLoss
from rankwright.workflow.job import begin, progress
from rankwright.workflow.ranker_jobs import ranker_tasks

begin(snakemake)
params = snakemake.params
dataset = snakemake.wildcards.dataset
tasks = ranker_tasks(params, dataset, snakemake.input.data, params.offered)
fold_losses = tasks.losses(progress(tasks.fold_maker.steps(), f"{params.name} on {dataset}"))
# Times differ from run to run, so they stay out of the result tables.
write_lines(snakemake.output.losses, FoldLoss._fields[:-1], [fold[:-1] for fold in fold_losses])
seconds = []
for (task, rate), folds in groupby(fold_losses, lambda fold: (fold.task, fold.missing)):
    mean_seconds = mean(fold.seconds for fold in folds)
    seconds.append({"task": task, "missing": rate, "method": params.name, "seconds": mean_seconds})
write_json(snakemake.output.seconds, seconds)
