# Where the replication's files are, and what a job's wildcards stand for.

import re
from dataclasses import asdict

from rankwright.registry import DATASETS, LABEL_RANKING, ORDERING, PAPERS, READINGS
from rankwright.workflow.plan import NO_NOISE, NOISES, Plan, Run, in_paths


# A file that gathers results covers the data at hand. Under results/full/ it covers downloads too.
wildcard_constraints:
    full="|full/",
    replicate=r"\d+",
    method="[^/.]+",
    choice="[^/]+",
    noise="|".join([NO_NOISE.kind, *NOISES]),
    reading="|".join(READINGS),


PLAN = Plan(settings)
REPLICATES = range(settings["replicates"])
METHOD_NAMES = {in_paths(name): name for name in [*ORDERING, *LABEL_RANKING]}
(WEIGHING_METHOD,) = [entry for entry in ORDERING.values() if entry.shows_weights]

DOWNLOADS = {
    "sushi": f"{settings['downloads']}/sushi3-2016.zip",
    "kebi": f"{settings['downloads']}/scikit-lr-0.2.0.whl",
}
SOURCES = {source: settings[source] or download for source, download in DOWNLOADS.items()}

# A data set and its folds under the first reading.
DATA_FILE = f"results/label_ranking/data/{READINGS[0]}/{{dataset}}.npz"
TRAINING_FILE = f"results/label_ranking/training/{READINGS[0]}/{{dataset}}.npz"


def method_name(wildcards):
    return METHOD_NAMES[wildcards.method]


def ordering_entry(wildcards):
    return ORDERING[method_name(wildcards)]


def ordering_choice(wildcards):
    return PLAN.ordering_choices(full=True)[wildcards.choice]


def ordering_choice_modules(wildcards):
    choice = ordering_choice(wildcards)
    variants = choice.methods[method_name(wildcards)].values()
    return [entry.module for entry in (choice, ordering_entry(wildcards), *variants)]


def sensitivity_files(part, choices):
    return [
        f"results/{part}/sensitivity/{name}/{in_paths(method)}.csv"
        for name, choice in choices.items()
        for method in choice.methods
    ]


def ranker_entry(wildcards):
    return LABEL_RANKING[method_name(wildcards)]


def runs_twice(wildcards):
    return ranker_entry(wildcards).judged and wildcards.reading == READINGS[0]


def dataset_entry(wildcards):
    return DATASETS[wildcards.dataset]


def plain(entry_of):
    """A parameter for an entry. Snakemake would not see a change in a dataclass."""
    return lambda wildcards: asdict(entry_of(wildcards))


def compiled_code(wildcards):
    """Fits wait for it, but their results do not depend on it."""
    marker = f"results/label_ranking/compiled/{wildcards.method}"
    return ancient(marker) if ranker_entry(wildcards).compiles else []


def datasets_from(source):
    """A pattern that matches the names of a source's data sets."""
    return "|".join(re.escape(name) for name, entry in DATASETS.items() if entry.source == source)


def for_methods(pattern, methods, **others):
    return expand(pattern, **others, method=[in_paths(name) for name in methods])


def published(part, suffix=""):
    return ROOT / "data" / "published" / f"{PAPERS[part].key}{suffix}.csv"


def figure(stem, caption, category):
    """A figure's PNG and PDF; the PNG goes into Snakemake's own report."""
    shown = report(f"{stem}.png", caption=f"captions/{caption}.rst", category=category)
    return [shown, f"{stem}.pdf"]


def sushi_files(wildcards):
    source = Path(SOURCES["sushi"])
    if source.is_dir():
        return sorted([*source.glob("sushi3*"), *source.glob("*/sushi3*")])
    return [SOURCES["sushi"]]


def examples_file(replicate, noise, level):
    name = "examples" if noise == NO_NOISE.kind else f"noisy/{noise}-{level}"
    return f"results/ordering/replicate-{replicate}/{name}.npz"


def training_examples(wildcards):
    return examples_file(wildcards.replicate, wildcards.noise, wildcards.level)


def predictions(replicate, method):
    folder = f"results/ordering/replicate-{replicate}/predictions/{in_paths(method)}"
    return [f"{folder}/{noise.kind}-{noise.level}.npz" for noise in PLAN.noises(method)]


def sushi_tables(wildcards):
    if not PLAN.has_source("sushi", wildcards.full):
        return {}
    return {
        "sushi_comparison": "results/ordering/sushi/comparison.csv",
        "sushi_means": "results/ordering/sushi.csv",
        "sushi_subsets": "results/ordering/tables/sushi_subsets.csv",
    }


def fold_files(runs, ending):
    return [
        f"results/label_ranking/folds/{run.folder}/{in_paths(run.method)}.{ending}" for run in runs
    ]


def seconds_files(wildcards):
    runs = [run for run in PLAN.runs(wildcards.full) if run.reading == READINGS[0]]
    return fold_files(runs, "seconds.json")


def cluster_files(datasets, ending):
    pattern = "results/label_ranking/clusters/{dataset}/{method}.{ending}"
    return for_methods(pattern, PLAN.mapped_rankers, dataset=datasets, ending=ending)
