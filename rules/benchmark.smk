# Speed, memory and accuracy beside other packages.
# Timed jobs ask for two threads and use one, so that on a small machine nothing runs beside them.


rule install_peers:
    """The other packages, apart from our own environment."""
    input:
        ROOT / "envs" / "peers.txt",
        code=sources("install_peers"),
    output:
        record="results/benchmark/peers.json",
        folder=directory(f"{settings['downloads']}/peers"),
    log:
        "logs/benchmark/install_peers.log",
    benchmark:
        "logs/times/install_peers.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        python=BENCHMARK["python"],
    script:
        "../scripts/install_peers.py"


rule benchmark_ordering:
    """The ordering methods against a plain refit and the peers."""
    input:
        data=sushi_files,
        peers="results/benchmark/peers.json",
        worker=PEER_WORKER,
        code=sources("benchmark_ordering"),
    output:
        "results/benchmark/speed/ordering.csv",
    log:
        "logs/benchmark/ordering.log",
    benchmark:
        "logs/times/benchmark_ordering.tsv"
    conda:
        "../envs/rankwright.yaml"
    threads: 2
    resources:
        runtime=20,
    params:
        seed=SEED,
        source=lambda wildcards: SOURCES["sushi"],
        software=COMPUTING,
    script:
        "../scripts/benchmark_ordering.py"


rule benchmark_pairs:
    """A large log of pairs: from its file to its errors, and its fit beside the peers."""
    input:
        peers="results/benchmark/peers.json",
        worker=PEER_WORKER,
        code=sources("benchmark_pairs", *SHOWING),
    output:
        lines="results/benchmark/speed/pairs.csv",
        whole="results/benchmark/speed/pairs_from_file.csv",
    log:
        "logs/benchmark/pairs.log",
    benchmark:
        "logs/times/benchmark_pairs.tsv"
    conda:
        "../envs/rankwright.yaml"
    threads: 2
    resources:
        mem_mb=2000,
    params:
        seed=SEED,
        n_pairs=BENCHMARK["most_rankings"],
        software=COMPUTING,
    script:
        "../scripts/benchmark_pairs.py"


rule benchmark_neighbours:
    """The instance-based rankers against the peer's."""
    input:
        data=data_file,
        peers="results/benchmark/peers.json",
        worker=PEER_WORKER,
        code=sources("benchmark_neighbours"),
    output:
        "results/benchmark/speed/neighbours/{dataset}.csv",
    log:
        "logs/benchmark/neighbours/{dataset}.log",
    benchmark:
        "logs/times/benchmark_neighbours/{dataset}.tsv"
    conda:
        "../envs/rankwright.yaml"
    threads: 2
    params:
        seed=SEED,
        protocol=PEERS_PROTOCOL,
        software=COMPUTING,
    script:
        "../scripts/benchmark_neighbours.py"


rule benchmark_individuals:
    """Own scores and segments against the consensus, on hidden items."""
    input:
        data=sushi_files,
        code=sources("benchmark_individuals"),
    output:
        "results/benchmark/individuals/sushi.csv",
    log:
        "logs/benchmark/individuals.log",
    benchmark:
        "logs/times/benchmark_individuals.tsv"
    conda:
        "../envs/rankwright.yaml"
    params:
        seed=SEED,
        source=lambda wildcards: SOURCES["sushi"],
        software=COMPUTING,
    script:
        "../scripts/benchmark_individuals.py"


rule benchmark_maxdiff:
    """Own scores against hierarchical Bayes, on held-out MaxDiff tasks."""
    input:
        survey=BENCHMARK["maxdiff"] or [],
        bayesm=BAYESM_SCRIPT,
        code=sources("benchmark_maxdiff"),
    output:
        "results/benchmark/individuals/maxdiff.csv",
    log:
        "logs/benchmark/maxdiff.log",
    benchmark:
        "logs/times/benchmark_maxdiff.tsv"
    conda:
        "../envs/rankwright.yaml"
    resources:
        runtime=30,
    params:
        seed=SEED,
        rscript=BENCHMARK["rscript"],
        software=COMPUTING,
    script:
        "../scripts/benchmark_maxdiff.py"


rule benchmark_conjoint:
    """Own part-worths against hierarchical Bayes, on held-out choices among products."""
    input:
        survey=BENCHMARK["conjoint"] or EXAMPLE / "bikes.csv",
        bayesm=BAYESM_SCRIPT,
        code=sources("benchmark_conjoint"),
    output:
        "results/benchmark/individuals/conjoint.csv",
    log:
        "logs/benchmark/conjoint.log",
    benchmark:
        "logs/times/benchmark_conjoint.tsv"
    conda:
        "../envs/rankwright.yaml"
    resources:
        runtime=30,
    params:
        seed=SEED,
        rscript=BENCHMARK["rscript"],
        software=COMPUTING,
    script:
        "../scripts/benchmark_conjoint.py"


rule measure_partworths:
    """Part-worths for so many people, in a process of its own."""
    input:
        code=sources("measure_partworths"),
    output:
        "results/benchmark/partworths/{size}.csv",
    log:
        "logs/benchmark/partworths/{size}.log",
    benchmark:
        "logs/times/measure_partworths/{size}.tsv"
    conda:
        "../envs/rankwright.yaml"
    resources:
        mem_mb=2000,
    params:
        seed=SEED,
        software=READING,
    script:
        "../scripts/measure_partworths.py"


rule cross_validate_peers:
    """The peers' label rankers on the replication's folds."""
    input:
        data=data_file,
        peers="results/benchmark/peers.json",
        worker=PEER_WORKER,
        code=sources("cross_validate_peers"),
    output:
        "results/benchmark/accuracy/folds/{dataset}.csv",
    log:
        "logs/benchmark/cross_validate_peers/{dataset}.log",
    benchmark:
        "logs/times/cross_validate_peers/{dataset}.tsv"
    conda:
        "../envs/rankwright.yaml"
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        seed=SEED,
        protocol=PEERS_PROTOCOL,
        software=COMPUTING,
    script:
        "../scripts/cross_validate_peers.py"


rule compare_ensemble:
    """Our most accurate ranker against those peers."""
    input:
        peers=expand(rules.cross_validate_peers.output, dataset=PLAN.benchmark_datasets),
        losses=fold_files(CONTENDER_RUNS, "csv"),
        seconds=fold_files(CONTENDER_RUNS, "seconds.json"),
        code=sources("compare_ensemble"),
    output:
        losses="results/benchmark/accuracy/losses.csv",
        lines="results/benchmark/accuracy/means.csv",
        tests="results/benchmark/accuracy/tests.csv",
    log:
        "logs/benchmark/compare_ensemble.log",
    benchmark:
        "logs/times/compare_ensemble.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        name=CONTENDER,
        rates=BENCHMARK_RATES,
        software=COMPUTING,
    script:
        "../scripts/compare_ensemble.py"


rule generate_large_survey:
    """Made-up rankings of 10 from 1,000 items."""
    input:
        code=sources("generate_large_survey"),
    output:
        temp("results/benchmark/scaling/surveys/{size}.csv"),
    log:
        "logs/benchmark/generate/{size}.log",
    benchmark:
        "logs/times/generate_large_survey/{size}.tsv"
    conda:
        "../envs/rankwright.yaml"
    resources:
        mem_mb=2000,
    params:
        seed=SEED,
        software=COMPUTING,
    script:
        "../scripts/generate_large_survey.py"


rule measure_scaling:
    """One step at one size, in a process of its own."""
    input:
        "results/benchmark/scaling/surveys/{size}.csv",
        code=sources("measure_scaling", *SHOWING),
    output:
        "results/benchmark/scaling/steps/{step}/{size}.csv",
    log:
        "logs/benchmark/scaling/{step}/{size}.log",
    benchmark:
        "logs/times/measure_scaling/{step}-{size}.tsv"
    conda:
        "../envs/rankwright.yaml"
    threads: 2
    resources:
        mem_mb=2000,
    params:
        seed=SEED,
        baseline=BENCHMARK["baseline"],
        software=READING,
    script:
        "../scripts/measure_scaling.py"


rule plot_scaling:
    """Time and memory against size."""
    input:
        tables=expand(rules.measure_scaling.output, step=SCALING_STEPS, size=SIZES),
        code=sources("plot_scaling"),
    output:
        table="results/benchmark/scaling.csv",
        figure=figure("results/benchmark/figures/scaling", "scaling", "Benchmark"),
    log:
        "logs/benchmark/plot_scaling.log",
    benchmark:
        "logs/times/plot_scaling.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        software=WRITING,
    script:
        "../scripts/plot_scaling.py"


rule time_jobs:
    """Sum the times of the jobs that have run. As inputs, those files would make them run again."""
    input:
        code=sources("time_jobs"),
    output:
        "results/benchmark/job_times.csv",
    log:
        "logs/benchmark/time_jobs.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        files=recorded_times,
        contents=lambda wildcards: contents(recorded_times(wildcards)),
    script:
        "../scripts/time_jobs.py"


rule benchmark_section:
    """The table of benchmarks, and the report's section."""
    input:
        unpack(benchmark_results),
        templates=TEMPLATES,
        code=sources("benchmark_section"),
    output:
        table="results/benchmarks.csv",
        section="results/benchmark/section.json",
    log:
        "logs/benchmark/section.log",
    benchmark:
        "logs/times/benchmark_section.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        software=WRITING,
    script:
        "../scripts/benchmark_section.py"
