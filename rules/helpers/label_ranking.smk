# Input and parameter functions for the rules on label ranking.
# The `_fields` functions give dicts, since Snakemake does not notice a change in a dataclass.

TASKS = ["clustering", "prediction"]


def dataset_entry(wildcards):
    return DATASETS[wildcards.dataset]


def dataset_loader(wildcards):
    return dataset_entry(wildcards).target


def dataset_loader_module(wildcards):
    return [dataset_entry(wildcards).module]


def dataset_request(wildcards):
    """Return the loader's arguments. A generator gets the seed, and a reader its source's path."""
    entry = dataset_entry(wildcards)
    reading = settings["label_ranking"].get(entry.variant_key, wildcards.reading)
    origin = {"path": SOURCE_PATHS[entry.source]} if entry.source else {"seed": SEED}
    return {"name": wildcards.dataset, "reading": reading, **origin}


def files_of_source(source, wildcards):
    """Return the files of a source, such as "sushi". Generated data have the source None."""
    if source == "sushi":
        return sushi_files(wildcards)
    return [SOURCE_PATHS[source]] if source else []


def dataset_source_files(wildcards):
    return files_of_source(dataset_entry(wildcards).source, wildcards)


def loaded_dataset_files(datasets):
    """Return each data set's file, under the reading that is compared with the slides."""
    folders = (RankerJob(PLAN.reading, dataset, "").folder for dataset in datasets)
    return [f"results/label_ranking/data/{folder}.npz" for folder in folders]


def loaded_dataset_file(wildcards):
    return loaded_dataset_files([wildcards.dataset])[0]


def ranker_entry(wildcards):
    return LABEL_RANKING[method_name(wildcards)]


def ranker_entry_fields(wildcards):
    return asdict(ranker_entry(wildcards))


def ranker_module(wildcards):
    return [ranker_entry(wildcards).module]


def ranker_class(wildcards):
    return ranker_entry(wildcards).target


def ranker_protocol(wildcards):
    return PLAN.protocol(method_name(wildcards))


def ranker_settings(wildcards):
    return PLAN.offered(method_name(wildcards), wildcards.dataset)


def cluster_map_settings(wildcards):
    return PLAN.offered_for_map(method_name(wildcards), wildcards.dataset)


def compiled_code_marker(wildcards):
    """Return the file that marks the method as compiled. Fits wait for it, but ignore its date."""
    marker = f"results/compiled/{wildcards.method}"
    return ancient(marker) if ranker_entry(wildcards).compiles else []


def fold_files(jobs, ending="csv"):
    return [
        f"results/label_ranking/folds/{job.folder}/{in_paths(job.method)}.{ending}" for job in jobs
    ]


def all_fold_files(wildcards):
    return fold_files(PLAN.ranker_jobs(wildcards.full))


def reading_of_each_fold_file(wildcards):
    return [job.reading for job in PLAN.ranker_jobs(wildcards.full)]


def task_fold_files(wildcards):
    jobs = PLAN.task_jobs(wildcards.task, wildcards.full)
    if not jobs:
        sys.exit(f"rankwright: None of the slides' methods for {wildcards.task} is in the config.")
    return fold_files(jobs)


def seconds_files(wildcards):
    jobs = [job for job in PLAN.ranker_jobs(wildcards.full) if job.reading == PLAN.reading]
    return fold_files(jobs, "seconds.json")


def covered_datasets(wildcards):
    return PLAN.datasets(wildcards.full)


def covered_data_files(wildcards):
    return loaded_dataset_files(covered_datasets(wildcards))


def mapped_datasets(wildcards):
    return PLAN.mapped_datasets(wildcards.full)


def cluster_files(datasets, ending):
    pattern = "results/label_ranking/clusters/{dataset}/{method}.{ending}"
    return expand_for_methods(pattern, PLAN.mapped_rankers, dataset=datasets, ending=ending)


def centre_files(wildcards):
    return cluster_files([wildcards.dataset], "csv")


def member_files(wildcards):
    return cluster_files([wildcards.dataset], "npz")


def all_centre_files(wildcards):
    return cluster_files(mapped_datasets(wildcards), "csv")


def cluster_map_files(wildcards):
    pattern = "results/label_ranking/figures/clusters_{dataset}.png"
    return expand(pattern, dataset=mapped_datasets(wildcards))


def label_ranking_sensitivity_files(wildcards):
    return sensitivity_files("label_ranking", PLAN.ranker_choices(wildcards.full))
