# What the rules of both papers share.

from dataclasses import asdict

from rankwright.registry import DATASETS, DOWNLOADS, LABEL_RANKING, ORDERING, PAPERS, READINGS
from rankwright.workflow.plan import NO_NOISE, NOISES, Noise, OrderingJob, Plan, RankerJob, in_paths


# A file that gathers results covers the data at hand. Under results/full/ it covers downloads too.
wildcard_constraints:
    full="|full/",
    replicate=r"\d+",
    method="[^/.]+",
    choice="[^/]+",
    noise="|".join([NO_NOISE.kind, *NOISES]),
    reading="|".join(READINGS),


PLAN = Plan(settings)
METHOD_NAMES = {in_paths(name): name for name in [*ORDERING, *LABEL_RANKING]}

DOWNLOADED = {source: f"{settings['downloads']}/{name}" for source, name in DOWNLOADS.items()}
SOURCES = {source: settings[source] or download for source, download in DOWNLOADED.items()}


def method_name(wildcards):
    return METHOD_NAMES[wildcards.method]


def sensitivity_files(part, choices):
    return [
        f"results/{part}/sensitivity/{name}/{in_paths(method)}.csv"
        for name, choice in choices.items()
        for method in choice.methods
    ]


def plain(entry_of):
    """A parameter for an entry. Snakemake would not see a change in a dataclass."""

    def fields(wildcards):
        return asdict(entry_of(wildcards))

    return fields


def for_methods(pattern, methods, **others):
    return expand(pattern, **others, method=[in_paths(name) for name in methods])


def published(part, suffix=""):
    return ROOT / "data" / "published" / f"{PAPERS[part].key}{suffix}.csv"


def table_files(stem):
    """A table beside the published one: as data, for a paper, and for the terminal."""
    return [f"{stem}.csv", f"{stem}.tex", f"{stem}.txt"]


def figure(stem, caption, category):
    """A figure's PNG and PDF; the PNG goes into Snakemake's own report."""
    shown = report(f"{stem}.png", caption=f"captions/{caption}.rst", category=category)
    return [shown, f"{stem}.pdf"]


def sushi_files(wildcards):
    source = Path(SOURCES["sushi"])
    if source.is_dir():
        return sorted([*source.glob("sushi3*"), *source.glob("*/sushi3*")])
    return [SOURCES["sushi"]]


def sushi_source(wildcards):
    return SOURCES["sushi"]
