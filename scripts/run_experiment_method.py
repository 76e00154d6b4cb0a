"""Cross-validate one method of an experiment on one data set."""

from rankwright.experiments.design import Protocol
from rankwright.experiments.isolation import TrialFiles, run_apart
from rankwright.experiments.storage import load_problem
from rankwright.experiments.trial import Trial
from rankwright.steps.experiment_jobs import watching
from rankwright.steps.job import begin, progress

begin(snakemake)
params = snakemake.params
problem = load_problem(snakemake.input[0], params.ordering)
trial = Trial(params.dataset, problem, params.contender, Protocol(**params.protocol), params.seed)
files = TrialFiles(snakemake.output.outcome, snakemake.output.predictions, snakemake.log[0])
run_apart(trial, progress, files, watching(params.contender, params.record, params.stamp))
