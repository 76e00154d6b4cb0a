# These rules replicate the first paper, on ordering items by their attributes, on artificial data.


rule train_ordering:
    """Run leave-one-out for one method at one noise level, on each draw of the example sets."""
    input:
        code=script_and_imports("train_ordering", ordering_method_module),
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
        draws=draw_range,
        name=method_name,
        entry=ordering_entry_fields,
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/train_ordering.py"


rule tabulate_ordering:
    """Compare one of Tables 3 to 7 with the paper's, from only the runs that it needs."""
    input:
        predictions=table_prediction_files,
        published=published_file("ordering"),
        code=script_and_imports("tabulate_ordering"),
    output:
        **table_files("results/ordering/tables/table{number}"),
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
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/tabulate_ordering.py"


rule judge_ordering:
    """Gather the scores and the tables, run the t-tests, and judge the paper's claims."""
    input:
        predictions=prediction_files(PLAN.ordering_jobs()),
        tables=expand("results/ordering/tables/table{number}.csv", number=EXAMPLE_TABLES),
        code=script_and_imports("judge_ordering"),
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
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/judge_ordering.py"


rule vary_ordering:
    """Run one method under each sensible reading of one choice that the paper leaves open."""
    input:
        data=ordering_choice_data_files,
        code=script_and_imports("vary_ordering", ordering_choice_modules),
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
        entry=ordering_entry_fields,
        choice=ordering_choice_fields,
        source=ordering_choice_data_path,
        sample=SUSHI_SAMPLE,
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/vary_ordering.py"


rule plot_ordering:
    """Plot Spearman's ρ against the length of the orders, their number and the noise."""
    input:
        tables=["results/ordering/scores.csv"],
        code=script_and_imports("plot_ordering"),
    output:
        length=figure_files("results/ordering/figures/rho_by_length", "rho", "Ordering"),
        n_orders=figure_files("results/ordering/figures/rho_by_n_orders", "rho", "Ordering"),
        noise=figure_files("results/ordering/figures/rho_by_noise", "rho", "Ordering"),
    log:
        "logs/ordering/plot.log",
    benchmark:
        "logs/times/plot_ordering.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        software=WRITING_VERSIONS,
    script:
        "../scripts/plot_ordering.py"
