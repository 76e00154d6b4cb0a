"""Cross-validate one label ranker on one data set."""

from rankwright.evaluation.cross_validation import Trial
from rankwright.files import read_arrays, write_csv, write_json
from rankwright.steps.job import begin, progress

begin(snakemake)
params, dataset = snakemake.params, snakemake.wildcards.dataset
arrays = read_arrays(snakemake.input.data) | read_arrays(snakemake.input.training)
trial = Trial(dataset, arrays, params.method, params.offered, params.seed)
folds = trial.run(progress(trial.splits(), f"{params.method['name']} on {dataset}"))
write_csv(snakemake.output.losses, folds.drop(columns="seconds"))
# Times differ from run to run, so they stay out of the result tables.
seconds = folds.groupby(["task", "missing", "method"], sort=False)["seconds"].mean()
write_json(snakemake.output.seconds, seconds.reset_index().to_dict("records"))
