# Input and parameter functions for the choices that the paper on clustering leaves open.


def ranker_choice(wildcards):
    """Return the job's open choice, restricted to the job's method."""
    choice = PLAN.ranker_choices(full=True)[wildcards.choice]
    return choice.within([method_name(wildcards)], choice.datasets)


def ranker_choice_fields(wildcards):
    return asdict(ranker_choice(wildcards))


def choice_data_files(wildcards):
    return loaded_dataset_files(ranker_choice(wildcards).datasets)


def choice_main_run_files(wildcards):
    datasets = ranker_choice(wildcards).datasets
    return fold_files(RankerJob(PLAN.reading, name, method_name(wildcards)) for name in datasets)


def choice_settings(wildcards):
    datasets = ranker_choice(wildcards).datasets
    return {name: PLAN.offered(method_name(wildcards), name) for name in datasets}


def choice_loaders(wildcards):
    """Return each data set's loader and the path of its source, by the set's name."""
    entries = {name: DATASETS[name] for name in ranker_choice(wildcards).datasets}
    return {
        name: (entry.target, SOURCE_PATHS.get(entry.source, "")) for name, entry in entries.items()
    }


def reloaded_datasets(wildcards):
    """Return the choice's data sets if one of its readings loads them differently, or else none."""
    choice = ranker_choice(wildcards)
    reloads = any(variant.data for variant in choice.others.values())
    return [DATASETS[name] for name in choice.datasets] if reloads else []


def reloaded_source_files(wildcards):
    keys = {entry.source for entry in reloaded_datasets(wildcards)}
    return [file for key in keys for file in files_of_source(key, wildcards)]


def ranker_choice_modules(wildcards):
    return [entry.module for entry in (ranker_entry(wildcards), *reloaded_datasets(wildcards))]
