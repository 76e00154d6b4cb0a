# This rule times `optimize`. Like the other timed jobs, it asks for two threads and uses one.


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
