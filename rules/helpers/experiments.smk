# Input and parameter functions for the experiments in the config.

from rankwright.studies.design import RESULT_FILES, BuiltIn, files_of, source_as_dict
from rankwright.studies.parsing import experiments_in
from rankwright.workflow.experiment_jobs import class_files, forget_failures


# `data` stands for one of an experiment's data sets, and `contender` for one of its methods.
wildcard_constraints:
    experiment="[A-Za-z0-9_-]+",
    data="[^/]+",
    contender="[^/]+",


with exit_on_user_error():
    EXPERIMENTS = experiments_in(settings["experiments"])


def experiment_of(wildcards):
    return EXPERIMENTS[wildcards.experiment]


def experiment_title(wildcards):
    return experiment_of(wildcards).title


def experiment_protocol(wildcards):
    return asdict(experiment_of(wildcards).protocol)


def experiment_orders_items(wildcards):
    return experiment_of(wildcards).ordering


def experiment_control_method(wildcards):
    return experiment_of(wildcards).control


def experiment_dataset_names(wildcards):
    return [source.name for source in experiment_of(wildcards).datasets.values()]


def experiment_method_names(wildcards):
    return [method.name for method in experiment_of(wildcards).methods.values()]


def data_limits(wildcards):
    """Snakemake compares parameters without their names, so a bare number could pass for the seed."""
    return {"fewest_people": experiment_of(wildcards).protocol.fewest_people}


def data_source_of(wildcards):
    return experiment_of(wildcards).datasets[wildcards.data]


def data_source_fields(wildcards):
    return source_as_dict(data_source_of(wildcards))


def data_source_name(wildcards):
    return data_source_of(wildcards).name


def download_key(wildcards):
    """Return the config key that locates a downloaded data set, or None for any other set."""
    source = data_source_of(wildcards)
    return source.entry.source if isinstance(source, BuiltIn) else None


def downloaded_data_path(wildcards):
    return SOURCE_PATHS.get(download_key(wildcards), "")


def downloaded_data_files(wildcards):
    return files_of_source(download_key(wildcards), wildcards)


def user_data_files(wildcards):
    return ignoring_dates(files_of(data_source_of(wildcards)).values())


def user_data_digests(wildcards):
    return file_digests(files_of(data_source_of(wildcards)).values())


def data_loader_module(wildcards):
    source = data_source_of(wildcards)
    return [source.entry.module] if isinstance(source, BuiltIn) else []


def contender_of(wildcards):
    return experiment_of(wildcards).methods[wildcards.contender]


def contender_fields(wildcards):
    return asdict(contender_of(wildcards))


def contender_class_files(wildcards):
    return input_paths(class_files(contender_of(wildcards)))


def contender_declared_inputs(wildcards):
    """Return the files that the experiment lists under the method's `inputs`."""
    return contender_of(wildcards).inputs


def expand_for_experiment(patterns, name):
    """Fill in file patterns with each of an experiment's data sets and methods."""
    experiment = EXPERIMENTS[name]
    files = expand(
        patterns, experiment=name, data=experiment.datasets, contender=experiment.methods
    )
    return list(dict.fromkeys(files))


def experiment_outcome_files(wildcards):
    return expand_for_experiment(rules.run_experiment_method.output.outcome, wildcards.experiment)


def experiment_facts_files(wildcards):
    return expand_for_experiment(rules.prepare_experiment_data.output.facts, wildcards.experiment)


def all_experiment_files(wildcards):
    if not EXPERIMENTS:
        sys.exit("rankwright: The config has no `experiments`. See docs/experiments.md.")
    outputs = [
        *rules.prepare_experiment_data.output,
        *rules.run_experiment_method.output,
        *rules.report_experiment.output,
    ]
    patterns = list(map(str, outputs))
    return [file for name in EXPERIMENTS for file in expand_for_experiment(patterns, name)]


def forget_failed_trials():
    """Delete the outputs of each method that failed, so that the next run tries it again."""
    outputs = rules.run_experiment_method.output
    for name in EXPERIMENTS:
        outcomes = expand_for_experiment(outputs.outcome, name)
        predictions = expand_for_experiment(outputs.predictions, name)
        forget_failures(zip(outcomes, predictions))
