# These rules compare our speed, memory and accuracy with those of other packages, the "peers".
# Timed jobs ask for two threads and use one, so that on a small machine nothing runs beside them.


rule install_peers:
    """Install the other packages in an environment of their own."""
    input:
        ROOT / "envs" / "peers.txt",
        code=script_and_imports("install_peers"),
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
    """Time the ordering methods against a plain refit and against the peers."""
    input:
        data=sushi_files,
        peers="results/benchmark/peers.json",
        worker=PEER_WORKER,
        code=script_and_imports("benchmark_ordering"),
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
        source=sushi_path,
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/benchmark_ordering.py"


rule benchmark_pairs:
    """Time the analysis of a large file of pairs, and compare its fit with the peers'."""
    input:
        peers="results/benchmark/peers.json",
        worker=PEER_WORKER,
        code=script_and_imports("benchmark_pairs", *QUESTION_MODULES),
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
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/benchmark_pairs.py"


rule benchmark_neighbours:
    """Time the instance-based rankers against the peer's, on one data set."""
    input:
        data=loaded_dataset_file,
        peers="results/benchmark/peers.json",
        worker=PEER_WORKER,
        code=script_and_imports("benchmark_neighbours"),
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
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/benchmark_neighbours.py"


rule benchmark_individuals:
    """Test whether own scores and segments predict hidden items better than the consensus."""
    input:
        data=sushi_files,
        code=script_and_imports("benchmark_individuals"),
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
        source=sushi_path,
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/benchmark_individuals.py"


rule benchmark_maxdiff:
    """Compare people's own scores with those of bayesm and xlogit, on held-out MaxDiff tasks."""
    input:
        survey=BENCHMARK["maxdiff"] or [],
        bayesm=BAYESM_SCRIPT,
        peers="results/benchmark/peers.json",
        worker=PEER_WORKER,
        code=script_and_imports("benchmark_maxdiff"),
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
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/benchmark_maxdiff.py"


rule benchmark_conjoint:
    """Compare people's own part-worths with those of bayesm and xlogit, on held-out choices."""
    input:
        survey=BENCHMARK["conjoint"] or EXAMPLE / "bikes.csv",
        bayesm=BAYESM_SCRIPT,
        peers="results/benchmark/peers.json",
        worker=PEER_WORKER,
        code=script_and_imports("benchmark_conjoint"),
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
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/benchmark_conjoint.py"


rule measure_partworths:
    """Measure the time and memory that part-worths take for a given number of people."""
    input:
        code=script_and_imports("measure_partworths"),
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
        software=READING_VERSIONS,
    script:
        "../scripts/measure_partworths.py"


rule cross_validate_peers:
    """Cross-validate the peers' label rankers on the replication's folds."""
    input:
        data=loaded_dataset_file,
        peers="results/benchmark/peers.json",
        worker=PEER_WORKER,
        code=script_and_imports("cross_validate_peers"),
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
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/cross_validate_peers.py"


rule compare_ensemble:
    """Compare the losses of our most accurate ranker with those of the peers."""
    input:
        peers=expand(rules.cross_validate_peers.output, dataset=PLAN.benchmark_datasets),
        losses=fold_files(COMPARED_RANKER_JOBS, "csv"),
        seconds=fold_files(COMPARED_RANKER_JOBS, "seconds.json"),
        code=script_and_imports("compare_ensemble"),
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
        name=COMPARED_RANKER,
        rates=BENCHMARK_MISSING_RATES,
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/compare_ensemble.py"


rule generate_large_survey:
    """Generate a survey in which each person ranks 10 of 1,000 items."""
    input:
        code=script_and_imports("generate_large_survey"),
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
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/generate_large_survey.py"


rule measure_scaling:
    """Measure the time and memory of one step on a survey of one size."""
    input:
        "results/benchmark/scaling/surveys/{size}.csv",
        code=script_and_imports("measure_scaling", *QUESTION_MODULES),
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
        software=READING_VERSIONS,
    script:
        "../scripts/measure_scaling.py"


rule plot_scaling:
    """Plot time and memory against the number of rankings."""
    input:
        tables=expand(rules.measure_scaling.output, step=SCALING_STEPS, size=SCALING_SIZES),
        code=script_and_imports("plot_scaling"),
    output:
        table="results/benchmark/scaling.csv",
        figure=figure_files("results/benchmark/figures/scaling", "scaling", "Benchmark"),
    log:
        "logs/benchmark/plot_scaling.log",
    benchmark:
        "logs/times/plot_scaling.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        software=WRITING_VERSIONS,
    script:
        "../scripts/plot_scaling.py"


rule time_features:
    """Time each feature on one made-up study, through the command and through Python."""
    input:
        code=script_and_imports("time_features", "rankwright.cli.commands", *QUESTION_MODULES),
    output:
        "results/benchmark/features/{workload}/{size}.csv",
    log:
        "logs/benchmark/features/{workload}/{size}.log",
    benchmark:
        "logs/times/time_features/{workload}-{size}.tsv"
    conda:
        "../envs/rankwright.yaml"
    threads: 2
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        seed=SEED,
        baseline=BENCHMARK["baseline"],
        software=WRITING_VERSIONS,
    script:
        "../scripts/time_features.py"


rule time_replication:
    """Time one of the replication's targets from nothing."""
    input:
        code=script_and_imports("time_replication"),
    output:
        "results/benchmark/replication/{target}.csv",
    log:
        "logs/benchmark/replication/{target}.log",
    benchmark:
        "logs/times/time_replication/{target}.tsv"
    conda:
        "../envs/rankwright.yaml"
    threads: 2
    resources:
        mem_mb=4000,
        runtime=120,
    params:
        seed=SEED,
        copies=DATA_COPIES,
        baseline=BENCHMARK["baseline"],
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/time_replication.py"


rule time_jobs:
    """Sum the times of the jobs that have run."""
    input:
        code=script_and_imports("time_jobs"),
    output:
        "results/benchmark/job_times.csv",
    log:
        "logs/benchmark/time_jobs.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        # If these files were inputs, Snakemake would rerun the jobs that wrote them.
        files=job_time_files,
        contents=job_time_digests,
    script:
        "../scripts/time_jobs.py"


rule benchmark_section:
    """Write the table of benchmarks and their section of the report."""
    input:
        unpack(benchmark_result_files),
        templates=TEMPLATES,
        code=script_and_imports("benchmark_section"),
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
        software=WRITING_VERSIONS,
    script:
        "../scripts/benchmark_section.py"


rule benchmark_optimize:
    """Time the search for the best product line, and compare it with slower ways."""
    input:
        code=script_and_imports("benchmark_optimize", *QUESTION_MODULES),
    output:
        "results/benchmark/speed/optimize.csv",
    log:
        "logs/benchmark/optimize.log",
    benchmark:
        "logs/times/benchmark_optimize.tsv"
    conda:
        "../envs/rankwright.yaml"
    threads: 2
    resources:
        mem_mb=2000,
    params:
        seed=SEED,
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/benchmark_optimize.py"
