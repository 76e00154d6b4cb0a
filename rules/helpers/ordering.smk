# Input and parameter functions for the rules on ordering items.
# The `_fields` functions give dicts, since Snakemake does not notice a change in a dataclass.

EXAMPLE_TABLES = ["3", "4", "5", "6", "7"]
TIES = settings["ordering"]["ties"]
SUSHI_SAMPLE = settings["ordering"]["sushi_sample"]
(WEIGHING_METHOD,) = [
    PLAN.ordering_entry(name) for name in ORDERING if ORDERING[name].shows_weights
]


def ordering_entry(wildcards):
    return PLAN.ordering_entry(method_name(wildcards))


def ordering_entry_fields(wildcards):
    return asdict(ordering_entry(wildcards))


def ordering_method_module(wildcards):
    return [ordering_entry(wildcards).module]


def draw_range(wildcards):
    """Return the start and stop of the draws of example sets that the job runs."""
    noise = Noise(wildcards.noise, float(wildcards.level))
    return PLAN.draws(OrderingJob(int(wildcards.replicate), method_name(wildcards), noise))


def prediction_files(jobs):
    return [
        f"results/ordering/replicate-{job.replicate}/predictions/{in_paths(job.method)}/"
        f"{job.noise.kind}-{job.noise.level}.npz"
        for job in jobs
    ]


def job_labels(jobs):
    """Return the method, kind of noise and level of each job, as `prediction_files` lists them."""
    return [(job.method, *job.noise) for job in jobs]


def table_prediction_files(wildcards):
    return prediction_files(PLAN.table_jobs(wildcards.number))


def table_job_labels(wildcards):
    return job_labels(PLAN.table_jobs(wildcards.number))


def ordering_choice(wildcards):
    return PLAN.ordering_choices(full=True)[wildcards.choice]


def ordering_choice_fields(wildcards):
    return asdict(ordering_choice(wildcards))


def ordering_choice_modules(wildcards):
    choice = ordering_choice(wildcards)
    variants = choice.methods[method_name(wildcards)].values()
    return [entry.module for entry in (choice, ordering_entry(wildcards), *variants)]


def ordering_choice_data_files(wildcards):
    return sushi_files(wildcards) if ordering_choice(wildcards).source else []


def ordering_choice_data_path(wildcards):
    return SOURCE_PATHS.get(ordering_choice(wildcards).source)


def ordering_sensitivity_files(wildcards):
    return sensitivity_files("ordering", PLAN.ordering_choices(wildcards.full))


def sushi_table_files(wildcards):
    if not PLAN.has_source("sushi", wildcards.full):
        return {}
    return {
        "sushi_comparison": "results/ordering/sushi/comparison.csv",
        "sushi_means": "results/ordering/sushi.csv",
        "sushi_subsets": "results/ordering/tables/sushi_subsets.csv",
    }
