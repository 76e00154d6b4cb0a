# The files and parameters of the jobs on ordering items.

EXAMPLE_TABLES = ["3", "4", "5", "6", "7"]
TIES = settings["ordering"]["ties"]
SUSHI_SAMPLE = settings["ordering"]["sushi_sample"]
(WEIGHING_METHOD,) = [
    PLAN.ordering_entry(name) for name in ORDERING if ORDERING[name].shows_weights
]


def ordering_entry(wildcards):
    return PLAN.ordering_entry(method_name(wildcards))


def job_draws(wildcards):
    noise = Noise(wildcards.noise, float(wildcards.level))
    return PLAN.draws(OrderingJob(int(wildcards.replicate), method_name(wildcards), noise))


def prediction_files(jobs):
    return [
        f"results/ordering/replicate-{job.replicate}/predictions/{in_paths(job.method)}"
        f"/{job.noise.kind}-{job.noise.level}.npz"
        for job in jobs
    ]


def job_labels(jobs):
    """The method, noise and level behind each of the `prediction_files`."""
    return [(job.method, *job.noise) for job in jobs]


def table_predictions(wildcards):
    return prediction_files(PLAN.table_jobs(wildcards.number))


def table_job_labels(wildcards):
    return job_labels(PLAN.table_jobs(wildcards.number))


def ordering_choice(wildcards):
    return PLAN.ordering_choices(full=True)[wildcards.choice]


def ordering_choice_modules(wildcards):
    choice = ordering_choice(wildcards)
    variants = choice.methods[method_name(wildcards)].values()
    return [entry.module for entry in (choice, ordering_entry(wildcards), *variants)]


def ordering_choice_files(wildcards):
    return sushi_files(wildcards) if ordering_choice(wildcards).source else []


def ordering_choice_source(wildcards):
    return SOURCES.get(ordering_choice(wildcards).source)


def ordering_sensitivity(wildcards):
    return sensitivity_files("ordering", PLAN.ordering_choices(wildcards.full))


def sushi_tables(wildcards):
    if not PLAN.has_source("sushi", wildcards.full):
        return {}
    return {
        "sushi_comparison": "results/ordering/sushi/comparison.csv",
        "sushi_means": "results/ordering/sushi.csv",
        "sushi_subsets": "results/ordering/tables/sushi_subsets.csv",
    }
