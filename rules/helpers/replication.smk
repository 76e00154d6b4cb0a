# Wildcards, paths and helpers that the rules of both papers share.

from dataclasses import asdict

from rankwright.registry import DATASETS, DOWNLOADS, LABEL_RANKING, ORDERING, PAPERS, READINGS
from rankwright.workflow.plan import NO_NOISE, NOISES, Noise, OrderingJob, Plan, RankerJob, in_paths


# The wildcard `full` is either empty or "full/". A file that gathers results covers the data that
# need no download, and the same file under results/full/ covers the downloaded data too.
wildcard_constraints:
    full="|full/",
    replicate=r"\d+",
    method="[^/.]+",
    choice="[^/]+",
    noise="|".join([NO_NOISE.kind, *NOISES]),
    reading="|".join(READINGS),


PLAN = Plan(settings)
METHOD_NAMES = {in_paths(name): name for name in [*ORDERING, *LABEL_RANKING]}

DOWNLOAD_PATHS = {source: f"{settings['downloads']}/{name}" for source, name in DOWNLOADS.items()}
# Where each downloadable source is: the user's copy if the config names one, or else the download.
SOURCE_PATHS = {source: settings[source] or path for source, path in DOWNLOAD_PATHS.items()}


def method_name(wildcards):
    return METHOD_NAMES[wildcards.method]


def sensitivity_files(part, choices):
    return [
        f"results/{part}/sensitivity/{name}/{in_paths(method)}.csv"
        for name, choice in choices.items()
        for method in choice.methods
    ]


def expand_for_methods(pattern, methods, **other_wildcards):
    return expand(pattern, **other_wildcards, method=[in_paths(name) for name in methods])


def published_file(part, suffix=""):
    """Return the file of a paper's published figures. `part` is ordering or label_ranking."""
    return ROOT / "data" / "published" / f"{PAPERS[part].key}{suffix}.csv"


def table_files(stem):
    """Return the paths of a table as CSV, as LaTeX, and as text for the terminal."""
    return {"csv": f"{stem}.csv", "latex": f"{stem}.tex", "text": f"{stem}.txt"}


def figure_files(stem, caption, category):
    """Return the paths of a figure as PNG and PDF. The PNG goes into Snakemake's own report."""
    png = report(f"{stem}.png", caption=f"captions/{caption}.rst", category=category)
    return [png, f"{stem}.pdf"]


def sushi_files(wildcards):
    source = Path(SOURCE_PATHS["sushi"])
    if source.is_dir():
        return sorted([*source.glob("sushi3*"), *source.glob("*/sushi3*")])
    return [SOURCE_PATHS["sushi"]]


def sushi_path(wildcards):
    return SOURCE_PATHS["sushi"]
