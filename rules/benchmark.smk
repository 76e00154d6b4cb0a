# Speed, memory and accuracy beside other packages.
# Timed jobs ask for two threads and use one, so that on a small machine nothing runs beside them.

BENCHMARK = settings["benchmark"]
BENCHMARK_RATES = sorted({RATES[0], RATES[-1]})
BENCHMARK_SETS = settings["label_ranking"]["datasets"] or REAL
LARGE_SETS = [name for name in ("pendigits", "elevators", "fried") if name in BENCHMARK_SETS]
SIZES = [BENCHMARK["most_rankings"] // share for share in (100, 10, 1)]
STEPS = ["reading", "PlackettLuce", "TR", "MM-PL"]
SPEED, SCALING, ACCURACY = (job in BENCHMARK["jobs"] for job in ("speed", "scaling", "accuracy"))


rule install_peers:
    """choix, LightGBM and scikit-lr, apart from our own environment."""
    input:
        ROOT / "envs" / "peers.txt",
    output:
        record="results/benchmark/peers.json",
        folder=directory(f"{settings['downloads']}/peers"),
    log:
        "logs/benchmark/install_peers.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        python=BENCHMARK["python"],
        code=code("install_peers"),
    script:
        "../scripts/install_peers.py"


rule benchmark_ordering:
    """Leave-one-out against a plain refit; PlackettLuce against choix and LightGBM."""
    input:
        data=sushi_files,
        peers="results/benchmark/peers.json",
    output:
        "results/benchmark/speed/ordering.csv",
    log:
        "logs/benchmark/ordering.log",
    conda:
        "../envs/rankwright.yaml"
    threads: 2
    resources:
        mem_mb=1000,
        runtime=20,
    params:
        seed=SEED,
        source=lambda wildcards: SUSHI,
        code=code("benchmark_ordering"),
    script:
        "../scripts/benchmark_ordering.py"


rule benchmark_neighbours:
    """IB-Mal and IB-PL against scikit-lr's."""
    input:
        data="results/label_ranking/data/slides/{dataset}.npz",
        training="results/label_ranking/training/slides/{dataset}.npz",
        peers="results/benchmark/peers.json",
    output:
        "results/benchmark/speed/neighbours/{dataset}.csv",
    log:
        "logs/benchmark/neighbours/{dataset}.log",
    conda:
        "../envs/rankwright.yaml"
    threads: 2
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        rates=BENCHMARK_RATES,
        code=code("benchmark_neighbours"),
    script:
        "../scripts/benchmark_neighbours.py"


rule cross_validate_peers:
    """scikit-lr and plain extra-trees on the replication's folds."""
    input:
        data="results/label_ranking/data/slides/{dataset}.npz",
        training="results/label_ranking/training/slides/{dataset}.npz",
        peers="results/benchmark/peers.json",
    output:
        "results/benchmark/accuracy/folds/{dataset}.csv",
    log:
        "logs/benchmark/cross_validate_peers/{dataset}.log",
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        rates=BENCHMARK_RATES,
        code=code("cross_validate_peers"),
    script:
        "../scripts/cross_validate_peers.py"


rule compare_ensemble:
    """RankingEnsemble against those peers."""
    input:
        peers=expand("results/benchmark/accuracy/folds/{dataset}.csv", dataset=BENCHMARK_SETS),
        losses=[fold_losses("slides", name, "RankingEnsemble") for name in BENCHMARK_SETS],
        seconds=[
            fold_losses("slides", name, "RankingEnsemble", "seconds.json")
            for name in BENCHMARK_SETS
        ],
    output:
        losses="results/benchmark/accuracy/losses.csv",
        lines="results/benchmark/accuracy/means.csv",
        tests="results/benchmark/accuracy/tests.csv",
    log:
        "logs/benchmark/compare_ensemble.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        rates=BENCHMARK_RATES,
        code=code("compare_ensemble"),
    script:
        "../scripts/compare_ensemble.py"


rule generate_large_survey:
    """Made-up rankings of 10 from 1,000 items."""
    output:
        temp("results/benchmark/scaling/surveys/{size}.csv"),
    log:
        "logs/benchmark/generate/{size}.log",
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        seed=SEED,
        code=code("generate_large_survey"),
    script:
        "../scripts/generate_large_survey.py"


rule measure_scaling:
    """One step at one size, in a process of its own."""
    input:
        "results/benchmark/scaling/surveys/{size}.csv",
    output:
        "results/benchmark/scaling/steps/{step}/{size}.csv",
    log:
        "logs/benchmark/scaling/{step}/{size}.log",
    conda:
        "../envs/rankwright.yaml"
    threads: 2
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        seed=SEED,
        code=code("measure_scaling"),
    script:
        "../scripts/measure_scaling.py"


rule plot_scaling:
    """Time and memory against size."""
    input:
        expand("results/benchmark/scaling/steps/{step}/{size}.csv", step=STEPS, size=SIZES),
    output:
        table="results/benchmark/scaling.csv",
        figure=figure("benchmark", "scaling", "scaling"),
    log:
        "logs/benchmark/plot_scaling.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("plot_scaling"),
    script:
        "../scripts/plot_scaling.py"


rule benchmark_section:
    """The table of benchmarks, and the report's section."""
    input:
        lines=[
            *["results/benchmark/speed/ordering.csv"] * SPEED,
            *expand("results/benchmark/speed/neighbours/{name}.csv", name=LARGE_SETS * SPEED),
            *["results/benchmark/accuracy/means.csv"] * ACCURACY,
        ],
        peers=["results/benchmark/peers.json"] * (SPEED or ACCURACY),
        tests=["results/benchmark/accuracy/tests.csv"] * ACCURACY,
        scaling=["results/benchmark/scaling.csv", "results/benchmark/figures/scaling.png"] * SCALING,
    output:
        table="results/benchmarks.csv",
        section="results/benchmark/section.json",
    log:
        "logs/report/benchmark_section.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("benchmark_section"),
    script:
        "../scripts/benchmark_section.py"
