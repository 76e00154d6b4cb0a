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
lines = tasks.losses(progress(tasks.fold_maker.steps(), f"{params.name} on {dataset}"))
# Times differ from run to run, so they stay out of the result tables.
write_lines(snakemake.output.losses, FoldLoss._fields[:-1], [line[:-1] for line in lines])
seconds = [
    {"task": task, "missing": rate, "method": params.name, "seconds": mean(f.seconds for f in own)}
    for (task, rate), own in groupby(lines, lambda line: (line.task, line.missing))
]
write_json(snakemake.output.seconds, seconds)
