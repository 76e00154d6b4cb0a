"""Cross-validate one label ranker on one data set."""

from itertools import groupby
from statistics import mean

from rankwright.experiments.label_data import Folded
from rankwright.experiments.methods import RankerEntry
from rankwright.files import write_json, write_lines
from rankwright.papers.grbovic2012.protocol import FoldLoss, RankerRun
from rankwright.workflow.job import begin, progress

begin(snakemake)
params = snakemake.params
dataset = snakemake.wildcards.dataset
folded = Folded.load(snakemake.input.data, snakemake.input.training)
entry = RankerEntry(**params.entry)
run = RankerRun(dataset, folded, params.name, entry, params.offered, params.seed)
lines = run.losses(progress(folded.splits(), f"{params.name} on {dataset}"))
# Times differ from run to run, so they stay out of the result tables.
write_lines(snakemake.output.losses, FoldLoss._fields[:-1], [line[:-1] for line in lines])
again = []
if params.runs_twice:
    again = run.redrawn().losses(progress(folded.splits(), f"{params.name} on {dataset}, again"))
write_lines(snakemake.output.again, FoldLoss._fields[:-1], [line[:-1] for line in again])
seconds = [
    {"task": task, "missing": rate, "method": params.name, "seconds": mean(f.seconds for f in own)}
    for (task, rate), own in groupby(lines, lambda line: (line.task, line.missing))
]
write_json(snakemake.output.seconds, seconds)
