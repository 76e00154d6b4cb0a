# What the benchmarks cover, by the config.

from rankwright.workflow.sources import VALIDATION
from rankwright_validation.benchmark.steps import SCALING_STEPS

BENCHMARK = settings["benchmark"]
BENCHMARK_RATES = sorted({min(PLAN.missing_rates), max(PLAN.missing_rates)})
SIZES = [BENCHMARK["most_rankings"] // share for share in (100, 10, 1)]
BUYERS = [max(BENCHMARK["most_rankings"] // share, 20) for share in (500, 50)]
(CONTENDER,) = [name for name, entry in LABEL_RANKING.items() if entry.against_peers]
CONTENDER_RUNS = [
    RankerJob(PLAN.reading, dataset, CONTENDER) for dataset in PLAN.benchmark_datasets
]
PEERS_PROTOCOL = PLAN.protocol(CONTENDER) | {"missing": BENCHMARK_RATES}
(PEER_WORKER,) = as_inputs([VALIDATION / "benchmark" / "worker.py"])
(BAYESM_SCRIPT,) = as_inputs([VALIDATION / "benchmark" / "bayesm.R"])


def benchmark_results(wildcards):
    """What the benchmark's section shows, by the jobs that the config chooses."""
    jobs = settings["benchmark"]["jobs"]
    files = {"lines": []}
    if "speed" in jobs:
        files["peers"] = "results/benchmark/peers.json"
        files["lines"].append("results/benchmark/speed/ordering.csv")
        files["lines"].append("results/benchmark/speed/pairs.csv")
        files["lines"] += expand(
            "results/benchmark/speed/neighbours/{dataset}.csv",
            dataset=[name for name in PLAN.benchmark_datasets if DATASETS[name].timed],
        )
    if "accuracy" in jobs:
        files["peers"] = "results/benchmark/peers.json"
        files["lines"].append("results/benchmark/accuracy/means.csv")
        files["tests"] = "results/benchmark/accuracy/tests.csv"
    if "individuals" in jobs:
        files["lines"].append("results/benchmark/individuals/sushi.csv")
        files["lines"].append("results/benchmark/individuals/maxdiff.csv")
        files["lines"].append("results/benchmark/individuals/conjoint.csv")
    if "scaling" in jobs:
        files["scaling"] = "results/benchmark/scaling.csv"
        files["figure"] = "results/benchmark/figures/scaling.png"
        files["partworths"] = expand("results/benchmark/partworths/{size}.csv", size=BUYERS)
    return files


def recorded_times(wildcards):
    """What the rules' `benchmark:` has left so far."""
    return sorted(map(str, Path("logs").glob("**/times/**/*.tsv")))
