# The experiments of the config, and what their jobs' wildcards stand for.

from rankwright.studies.design import RESULT_FILES, BuiltIn, files_of
from rankwright.studies.parsing import experiments_in
from rankwright.workflow.experiment_jobs import class_files, forget_failures


wildcard_constraints:
    experiment="[A-Za-z0-9_-]+",
    data="[^/]+",
    contender="[^/]+",


with stopping_plainly():
    EXPERIMENTS = experiments_in(settings["experiments"])


def experiment_of(wildcards):
    return EXPERIMENTS[wildcards.experiment]


def experiment_source(wildcards):
    return experiment_of(wildcards).datasets[wildcards.data]


def contender_of(wildcards):
    return experiment_of(wildcards).methods[wildcards.contender]


def download_key(wildcards):
    """The config key that locates a built-in data set, if it has to be downloaded."""
    source = experiment_source(wildcards)
    return source.entry.source if isinstance(source, BuiltIn) else None


def downloaded_files(wildcards):
    return files_of_source(download_key(wildcards), wildcards)


def own_files(wildcards):
    return files_of(experiment_source(wildcards)).values()


def loader_module(wildcards):
    source = experiment_source(wildcards)
    return [source.entry.module] if isinstance(source, BuiltIn) else []


def for_experiment(patterns, name):
    """The files of some patterns for each of an experiment's data sets and methods."""
    experiment = EXPERIMENTS[name]
    files = expand(
        patterns, experiment=name, data=experiment.datasets, contender=experiment.methods
    )
    return list(dict.fromkeys(files))


def gathering(pattern):
    return lambda wildcards: for_experiment(pattern, wildcards.experiment)


def experiment_artifacts(wildcards):
    if not EXPERIMENTS:
        sys.exit("rankwright: The config has no `experiments`. See docs/experiments.md.")
    patterns = [
        *rules.prepare_experiment_data.output,
        *rules.run_experiment_method.output,
        *rules.report_experiment.output,
    ]
    return [file for name in EXPERIMENTS for file in for_experiment(list(map(str, patterns)), name)]


def forget_failed_trials():
    outputs = rules.run_experiment_method.output
    for name in EXPERIMENTS:
        outcomes = for_experiment(outputs.outcome, name)
        forget_failures(zip(outcomes, for_experiment(outputs.predictions, name)))
