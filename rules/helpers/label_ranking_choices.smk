# What the jobs on the open choices of label ranking take.


def ranker_choice(wildcards):
    """The open choice, for the job's method alone."""
    choice = PLAN.ranker_choices(full=True)[wildcards.choice]
    return choice.within([method_name(wildcards)], choice.datasets)


def choice_data_files(wildcards):
    return data_files(ranker_choice(wildcards).datasets)


def choice_fold_files(wildcards):
    datasets = ranker_choice(wildcards).datasets
    return fold_files(RankerJob(PLAN.reading, name, method_name(wildcards)) for name in datasets)


def choice_settings(wildcards):
    datasets = ranker_choice(wildcards).datasets
    return {name: PLAN.offered(method_name(wildcards), name) for name in datasets}


def choice_loaders(wildcards):
    """For each data set, its loader and where its source is."""
    entries = {name: DATASETS[name] for name in ranker_choice(wildcards).datasets}
    return {name: (one.target, SOURCES.get(one.source, "")) for name, one in entries.items()}


def reread_datasets(wildcards):
    """The entries of the data sets that some reading of the choice loads anew."""
    choice = ranker_choice(wildcards)
    rereads = any(variant.data for variant in choice.others.values())
    return [DATASETS[name] for name in choice.datasets] if rereads else []


def reread_files(wildcards):
    keys = {entry.source for entry in reread_datasets(wildcards)}
    return [file for key in keys for file in files_of_source(key, wildcards)]


def ranker_choice_modules(wildcards):
    return [entry.module for entry in (ranker_entry(wildcards), *reread_datasets(wildcards))]
