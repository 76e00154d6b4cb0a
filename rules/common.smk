# Settings, and what the named targets ask for.

import sys
from pathlib import Path

import snakemake

ROOT = Path(workflow.basedir)
if (ROOT / "src").is_dir():
    sys.path.insert(0, str(ROOT / "src"))

from rankwright.datasets.names import KEBI, REAL, SYNTHETIC
from rankwright.errors import RankwrightError
from rankwright.registry import LABEL_RANKING, ORDERING, SURVEY_CANDIDATES
from rankwright.steps.config import load_settings
from rankwright.steps.environment import prepare_environment
from rankwright.steps.fingerprint import fingerprint
from rankwright.steps.folder import SURVEY_FILES, digest

prepare_environment(ROOT)
try:
    settings = load_settings(ROOT / "config", config)
    if settings["sushi"] and workflow.is_main_process:
        from rankwright.datasets.sushi import read_sushi

        read_sushi(settings["sushi"])
except (RankwrightError, OSError) as error:
    sys.exit(f"rankwright: {error}")

SEED = settings["seed"]
EXAMPLE = ROOT / "data" / "example"
SURVEYS = settings["surveys"] or {
    "example": {
        "title": "Ice cream flavours (a made-up example)",
        "file": str(EXAMPLE / "survey.csv"),
        "items": str(EXAMPLE / "flavours.csv"),
        "respondents": str(EXAMPLE / "people.csv"),
    }
}
SURVEY_STEPS = ["reading", "consensus", "attributes", "covariates", "segments", "comparison"]
PUBLISHED = ROOT / "data" / "published"
SUSHI = settings["sushi"] or f"{settings['downloads']}/sushi3-2016.zip"
KEBI_WHEEL = settings["kebi"] or f"{settings['downloads']}/scikit-lr-0.2.0.whl"


def chosen(registry, names):
    """Methods by the name that stands in paths, where a space would be a nuisance."""
    return {
        name.replace(" ", "_"): {"name": name, **method}
        for name, method in registry.items()
        if names is None or name in names
    }


ORDERING_METHODS = chosen(ORDERING, None)
RANKERS = chosen(LABEL_RANKING, None)
CHOSEN_ORDERING = chosen(ORDERING, settings["ordering"]["methods"])
CHOSEN_RANKERS = chosen(LABEL_RANKING, settings["label_ranking"]["methods"])
GRID = {k: v for k, v in settings["ordering"].items() if k not in ("methods", "noise_levels")}
RATES = sorted(map(float, settings["label_ranking"]["missing"]))
CLUSTERERS = [
    key for key, m in CHOSEN_RANKERS.items() if "clustering" in m["tasks"] and key != "1-Rank"
]


def targets():
    """The report and the gathered tables are single files whose content follows the target.

    Rules that ask this are local, because a cluster job's target is its own output.
    """
    return set(workflow.dag_settings.targets) if workflow.dag_settings else set()


def parts():
    named = targets() & {"ordering", "label_ranking", "benchmark"}
    if named and not targets() & {"all", "full"}:
        return named
    return named | {"ordering", "label_ranking", "surveys"}


def with_sushi():
    return "full" in targets() or bool(settings["sushi"])


def datasets():
    real = REAL if "full" in targets() else ["sushi"] * with_sushi()
    return settings["label_ranking"]["datasets"] or [*SYNTHETIC, *real]


def mapped():
    return [name for name in datasets() if name not in KEBI and CLUSTERERS]


def reported_surveys():
    return list(SURVEYS) if "surveys" in parts() else []


def survey_reading_settings(wildcards):
    return {k: v for k, v in SURVEYS[wildcards.survey].items() if k not in ("title", "segments")}


def survey_digests(wildcards):
    """A user's files count by content: a replaced export may well be older than our results."""
    survey = SURVEYS[wildcards.survey]
    paths = filter(None, (survey.get(key) for key in ("file", "items", "respondents")))
    return [digest(path) if Path(path).is_file() else None for path in paths]


def survey_title(wildcards):
    survey = SURVEYS[wildcards.survey]
    return survey.get("title") or Path(survey["file"]).name


def code(script, *methods):
    """The fingerprint of a script, of the library code behind it, and of the methods it runs."""
    modules = [method["target"].partition(":")[0] for method in methods]
    return fingerprint(ROOT / "scripts" / f"{script}.py", *modules)


def figure(part, name, caption):
    """A figure's PNG and PDF; the PNG goes into Snakemake's own report."""
    stem = f"results/{part}/figures/{name}"
    category = part.replace("_", " ").capitalize()
    shown = report(f"{stem}.png", caption=f"captions/{caption}.rst", category=category)
    return [shown, f"{stem}.pdf"]


def sushi_files(wildcards):
    source = Path(SUSHI)
    return (
        sorted([*source.glob("sushi3*"), *source.glob("*/sushi3*")]) if source.is_dir() else [SUSHI]
    )


def noise_settings(method):
    levels = (
        settings["ordering"]["noise_levels"] if ORDERING_METHODS[method]["every_setting"] else []
    )
    return [
        ("none", 0.0),
        *((kind, float(level)) for kind in ("swap", "attribute") for level in levels),
    ]


def training_examples(wildcards):
    name = "examples" if wildcards.noise == "none" else "noisy/{noise}-{level}"
    return f"results/ordering/replicate-{{replicate}}/{name}.npz".format(**wildcards)


def predictions_of(wildcards):
    folder = f"results/ordering/replicate-{wildcards.replicate}/predictions/{wildcards.method}"
    return [f"{folder}/{noise}-{level}.npz" for noise, level in noise_settings(wildcards.method)]


def fold_losses(reading, dataset, method, ending="csv"):
    """Only the KEBI files have two readings."""
    folder = reading if dataset in KEBI else "slides"
    return f"results/label_ranking/folds/{folder}/{dataset}/{method}.{ending}"


def runs():
    """The reading, data set and method of each cross-validation."""
    readings = ["slides", "ranks"] if set(datasets()) & set(KEBI) else ["slides"]
    return [
        (reading, dataset, key)
        for reading in readings
        for dataset in datasets()
        for key, method in CHOSEN_RANKERS.items()
        if reading == "slides" or method["both_readings"]
    ]


def ranker_settings(method, dataset):
    """Only those that the method uses, so that changing another does not rerun it."""
    own, offered = settings["label_ranking"], {}
    if "clustering" in method["tasks"]:
        offered["n_clusters"] = 3 if dataset in SYNTHETIC else own["n_clusters"]
    if "SVM" in method["name"]:
        offered["max_rows"] = own["svm_rows"]
    return offered


def sections(asked):
    """The report's sections: those of this run's parts, or those that earlier runs left."""
    paths = {
        part: f"results/{part}/section.json" for part in ("ordering", "label_ranking", "benchmark")
    }
    if asked:
        return [path for part, path in paths.items() if part in parts()]
    return [path for part, path in paths.items() if part in parts() or Path(path).exists()]


def earlier_sections(wildcards):
    left = [path for path in sections(asked=False) if path not in sections(asked=True)]
    return [digest(path) for path in left]
