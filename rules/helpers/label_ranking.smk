# The files and parameters of the jobs on label ranking.

TASKS = ["clustering", "prediction"]


def dataset_entry(wildcards):
    return DATASETS[wildcards.dataset]


def dataset_loader(wildcards):
    return dataset_entry(wildcards).target


def dataset_request(wildcards):
    """What the loader is told: a generator gets the seed, and a reader the path of its source."""
    entry = dataset_entry(wildcards)
    reading = settings["label_ranking"].get(entry.variant_key, wildcards.reading)
    origin = {"path": SOURCES[entry.source]} if entry.source else {"seed": SEED}
    return {"name": wildcards.dataset, "reading": reading, **origin}


def files_of_source(source, wildcards):
    """The files behind the config key of a source, if there is one."""
    return sushi_files(wildcards) if source == "sushi" else [SOURCES[source]] if source else []


def dataset_files(wildcards):
    return files_of_source(dataset_entry(wildcards).source, wildcards)


def data_files(datasets):
    """Under the reading that is compared with the slides."""
    folders = (RankerJob(PLAN.reading, dataset, "").folder for dataset in datasets)
    return [f"results/label_ranking/data/{folder}.npz" for folder in folders]


def data_file(wildcards):
    return data_files([wildcards.dataset])[0]


def ranker_entry(wildcards):
    return LABEL_RANKING[method_name(wildcards)]


def ranker_class(wildcards):
    return ranker_entry(wildcards).target


def ranker_protocol(wildcards):
    return PLAN.protocol(method_name(wildcards))


def ranker_settings(wildcards):
    return PLAN.offered(method_name(wildcards), wildcards.dataset)


def map_settings(wildcards):
    return PLAN.offered_for_map(method_name(wildcards), wildcards.dataset)


def compiled_code(wildcards):
    """Fits wait for it, but their results do not depend on it."""
    marker = f"results/label_ranking/compiled/{wildcards.method}"
    return ancient(marker) if ranker_entry(wildcards).compiles else []


def fold_files(jobs, ending="csv"):
    return [
        f"results/label_ranking/folds/{job.folder}/{in_paths(job.method)}.{ending}" for job in jobs
    ]


def every_fold_file(wildcards):
    return fold_files(PLAN.ranker_jobs(wildcards.full))


def every_fold_reading(wildcards):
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
    return data_files(covered_datasets(wildcards))


def mapped_datasets(wildcards):
    return PLAN.mapped_datasets(wildcards.full)


def cluster_files(datasets, ending):
    pattern = "results/label_ranking/clusters/{dataset}/{method}.{ending}"
    return for_methods(pattern, PLAN.mapped_rankers, dataset=datasets, ending=ending)


def centre_files(wildcards):
    return cluster_files([wildcards.dataset], "csv")


def member_files(wildcards):
    return cluster_files([wildcards.dataset], "npz")


def every_centre_file(wildcards):
    return cluster_files(mapped_datasets(wildcards), "csv")


def map_files(wildcards):
    pattern = "results/label_ranking/figures/clusters_{dataset}.png"
    return expand(pattern, dataset=mapped_datasets(wildcards))


def label_ranking_sensitivity(wildcards):
    return sensitivity_files("label_ranking", PLAN.ranker_choices(wildcards.full))
