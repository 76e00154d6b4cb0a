# The sizes, methods and files that the benchmarks cover under the config.

from rankwright.workflow.sources import VALIDATION
from rankwright_validation.benchmark.steps import SCALING_STEPS, WORKLOAD_SIZES

BENCHMARK = settings["benchmark"]
BENCHMARK_MISSING_RATES = sorted({min(PLAN.missing_rates), max(PLAN.missing_rates)})
SCALING_SIZES = [BENCHMARK["most_rankings"] // divisor for divisor in (100, 10, 1)]
PARTWORTH_SIZES = [max(BENCHMARK["most_rankings"] // divisor, 20) for divisor in (500, 50)]
(COMPARED_RANKER,) = [name for name, entry in LABEL_RANKING.items() if entry.against_peers]
COMPARED_RANKER_JOBS = [
    RankerJob(PLAN.reading, dataset, COMPARED_RANKER) for dataset in PLAN.benchmark_datasets
]
PEERS_PROTOCOL = PLAN.protocol(COMPARED_RANKER) | {"missing": BENCHMARK_MISSING_RATES}
DATA_COPIES = {key: settings[key] for key in ("sushi", "kebi") if settings[key]}
(PEER_WORKER,) = input_paths([VALIDATION / "benchmark" / "worker.py"])
(BAYESM_SCRIPT,) = input_paths([VALIDATION / "benchmark" / "bayesm.R"])


def benchmark_result_files(wildcards):
    """Return the files that the benchmark's report shows, for the jobs in the config."""
    jobs = settings["benchmark"]["jobs"]
    files = {"lines": [], "features": []}
    if "speed" in jobs:
        files["peers"] = "results/benchmark/peers.json"
        files["lines"].append("results/benchmark/speed/ordering.csv")
        files["lines"].append("results/benchmark/speed/pairs.csv")
        files["lines"].append("results/benchmark/speed/optimize.csv")
        files["lines"].append("results/benchmark/speed/designs.csv")
        files["lines"] += expand(
            "results/benchmark/speed/neighbours/{dataset}.csv",
            dataset=[name for name in PLAN.benchmark_datasets if DATASETS[name].timed],
        )
    if "accuracy" in jobs:
        files["peers"] = "results/benchmark/peers.json"
        files["lines"].append("results/benchmark/accuracy/means.csv")
        files["tests"] = "results/benchmark/accuracy/tests.csv"
    if "individuals" in jobs:
        files["peers"] = "results/benchmark/peers.json"
        files["lines"].append("results/benchmark/individuals/sushi.csv")
        files["lines"].append("results/benchmark/individuals/maxdiff.csv")
        files["lines"].append("results/benchmark/individuals/conjoint.csv")
    if "scaling" in jobs:
        files["scaling"] = "results/benchmark/scaling.csv"
        files["figure"] = "results/benchmark/figures/scaling.png"
        files["partworths"] = expand(
            "results/benchmark/partworths/{size}.csv", size=PARTWORTH_SIZES
        )
    if "commands" in jobs:
        files["features"] += [
            f"results/benchmark/features/{workload}/{size * factor}.csv"
            for workload, size in WORKLOAD_SIZES.items()
            for factor in (1, 10)
        ]
    if "replication" in jobs:
        files["features"] += expand(rules.time_replication.output, target=["all", "full"])
    return files


def job_time_files(wildcards):
    """Return the files that the rules' `benchmark:` directives have written so far."""
    return sorted(map(str, Path("logs").glob("**/times/**/*.tsv")))


def job_time_digests(wildcards):
    return file_digests(job_time_files(wildcards))
