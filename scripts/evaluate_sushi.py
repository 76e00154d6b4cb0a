"""Evaluate one method on SUSHI."""

from rankwright.experiments.learner import Learner
from rankwright.experiments.methods import OrderingEntry
from rankwright.files import write_csv
from rankwright.papers.kamishima2007.sushi_experiment import PROTOCOLS, cases
from rankwright.papers.sushi import read_sushi
from rankwright.workflow.job import begin

begin(snakemake)
params = snakemake.params
entry = OrderingEntry(**params.entry)
protocols = list(PROTOCOLS)
if not entry.every_setting or entry.noisy_stride > 1:
    protocols.remove("leave-one-out")
scores = cases(Learner.of(entry), read_sushi(params.source), protocols, params.seed)
write_csv(snakemake.output[0], scores.assign(method=params.name))
