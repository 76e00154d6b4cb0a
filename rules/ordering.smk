# Ordering items by their attributes, on artificial data.


rule train_ordering:
    """Leave-one-out of one method at one level of noise, on every draw of the example sets."""
    input:
        code=sources("train_ordering", module_of(ordering_entry)),
    output:
        "results/ordering/replicate-{replicate}/predictions/{method}/{noise}-{level}.npz",
    log:
        "logs/ordering/train/{replicate}/{method}/{noise}-{level}.log",
    benchmark:
        "logs/times/train_ordering/{method}/{replicate}-{noise}-{level}.tsv"
    conda:
        "../envs/rankwright.yaml"
    resources:
        mem_mb=2000,
        runtime=6,
    params:
        seed=SEED,
        grid=PLAN.grid,
        draws=job_draws,
        name=method_name,
        entry=plain(ordering_entry),
        software=COMPUTING,
    script:
        "../scripts/train_ordering.py"


rule tabulate_ordering:
    """One of Tables 3 to 7 beside the paper's, from only the runs that it needs."""
    input:
        predictions=table_predictions,
        published=published("ordering"),
        code=sources("tabulate_ordering"),
    output:
        table_files("results/ordering/tables/table{number}"),
    log:
        "logs/ordering/tabulate/{number}.log",
    benchmark:
        "logs/times/tabulate_ordering/{number}.tsv"
    wildcard_constraints:
        number="|".join(EXAMPLE_TABLES),
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        seed=SEED,
        grid=PLAN.grid,
        jobs=table_job_labels,
        ties=TIES,
        software=COMPUTING,
    script:
        "../scripts/tabulate_ordering.py"


rule judge_ordering:
    """Gather the scores, and put the t-tests, the claims and all the tables into one comparison."""
    input:
        predictions=prediction_files(PLAN.ordering_jobs()),
        tables=expand("results/ordering/tables/table{number}.csv", number=EXAMPLE_TABLES),
        code=sources("judge_ordering"),
    output:
        scores="results/ordering/scores.csv",
        comparison="results/ordering/comparison.csv",
        tests="results/ordering/t_tests.csv",
    log:
        "logs/ordering/judge.log",
    benchmark:
        "logs/times/judge_ordering.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        seed=SEED,
        grid=PLAN.grid,
        jobs=job_labels(PLAN.ordering_jobs()),
        methods=PLAN.judged_methods,
        ties=TIES,
        software=COMPUTING,
    script:
        "../scripts/judge_ordering.py"


rule vary_ordering:
    """One method under the sensible readings of one choice that the paper leaves open."""
    input:
        data=ordering_choice_files,
        code=sources("vary_ordering", ordering_choice_modules),
    output:
        "results/ordering/sensitivity/{choice}/{method}.csv",
    log:
        "logs/ordering/vary/{choice}/{method}.log",
    benchmark:
        "logs/times/vary_ordering/{method}/{choice}.tsv"
    conda:
        "../envs/rankwright.yaml"
    params:
        seed=SEED,
        grid=PLAN.grid,
        paper=PAPERS["ordering"].key,
        name=method_name,
        entry=plain(ordering_entry),
        choice=plain(ordering_choice),
        source=ordering_choice_source,
        sample=SUSHI_SAMPLE,
        software=COMPUTING,
    script:
        "../scripts/vary_ordering.py"


rule plot_ordering:
    """ρ by length, by number of orders and by noise."""
    input:
        tables=["results/ordering/scores.csv"],
        code=sources("plot_ordering"),
    output:
        length=figure("results/ordering/figures/rho_by_length", "rho", "Ordering"),
        n_orders=figure("results/ordering/figures/rho_by_n_orders", "rho", "Ordering"),
        noise=figure("results/ordering/figures/rho_by_noise", "rho", "Ordering"),
    log:
        "logs/ordering/plot.log",
    benchmark:
        "logs/times/plot_ordering.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        software=WRITING,
    script:
        "../scripts/plot_ordering.py"
