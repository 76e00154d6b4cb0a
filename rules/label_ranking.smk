# Clustering people by how they rank.


rule compile_method:
    """Compile a ranker's code once, and not in each of its first jobs."""
    input:
        code=sources("compile_method", module_of(ranker_entry)),
    output:
        touch("results/label_ranking/compiled/{method}"),
    log:
        "logs/label_ranking/compile/{method}.log",
    benchmark:
        "logs/times/compile_method/{method}/once.tsv"
    priority: COMPILING
    conda:
        "../envs/rankwright.yaml"
    params:
        target=ranker_class,
        software=COMPUTING,
    script:
        "../scripts/compile_method.py"


rule cross_validate:
    """One method on one data set: every task, missing rate, repeat and fold."""
    input:
        data="results/label_ranking/data/{reading}/{dataset}.npz",
        compiled=compiled_code,
        code=sources("cross_validate", module_of(ranker_entry)),
    output:
        losses="results/label_ranking/folds/{reading}/{dataset}/{method}.csv",
        seconds="results/label_ranking/folds/{reading}/{dataset}/{method}.seconds.json",
    log:
        "logs/label_ranking/cross_validate/{reading}/{dataset}/{method}.log",
    benchmark:
        "logs/times/cross_validate/{method}/{reading}-{dataset}.tsv"
    priority: FITS
    conda:
        "../envs/rankwright.yaml"
    resources:
        mem_mb=2000,
        runtime=15,
    params:
        seed=SEED,
        name=method_name,
        entry=plain(ranker_entry),
        protocol=ranker_protocol,
        offered=ranker_settings,
        software=COMPUTING,
    script:
        "../scripts/cross_validate.py"


rule fit_clusters:
    """One method's clusters of one whole data set, at every missing rate."""
    input:
        data=data_file,
        compiled=compiled_code,
        code=sources("fit_clusters", module_of(ranker_entry)),
    output:
        centres="results/label_ranking/clusters/{dataset}/{method}.csv",
        members="results/label_ranking/clusters/{dataset}/{method}.npz",
    log:
        "logs/label_ranking/fit_clusters/{dataset}/{method}.log",
    benchmark:
        "logs/times/fit_clusters/{method}/{dataset}.tsv"
    priority: FITS
    conda:
        "../envs/rankwright.yaml"
    resources:
        runtime=5,
    params:
        seed=SEED,
        name=method_name,
        entry=plain(ranker_entry),
        protocol=ranker_protocol,
        offered=map_settings,
        software=COMPUTING,
    script:
        "../scripts/fit_clusters.py"


rule plot_clusters:
    """Every method's clusters of one data set."""
    input:
        data=data_file,
        centres=centre_files,
        members=member_files,
        code=sources("plot_clusters"),
    output:
        figure("results/label_ranking/figures/clusters_{dataset}", "clusters", "Label ranking"),
    log:
        "logs/label_ranking/plot_clusters/{dataset}.log",
    benchmark:
        "logs/times/plot_clusters/{dataset}.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        software=WRITING,
    script:
        "../scripts/plot_clusters.py"


rule collect_label_ranking:
    """Mean losses over folds, central orders, and the data sets' sizes."""
    input:
        folds=every_fold_file,
        centres=every_centre_file,
        data=covered_data_files,
        code=sources("collect_label_ranking"),
    output:
        losses="results/{full}label_ranking/losses.csv",
        centres="results/{full}label_ranking/centres.csv",
        sizes="results/{full}label_ranking/datasets.csv",
    log:
        "logs/{full}label_ranking/collect.log",
    benchmark:
        "logs/{full}times/collect_label_ranking.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        readings=every_fold_reading,
        compared=PLAN.reading,
        datasets=covered_datasets,
        software=COMPUTING,
    script:
        "../scripts/collect_label_ranking.py"


rule test_label_ranking:
    """Friedman's test, and Wilcoxon's with Holm's correction."""
    input:
        tables=["results/{full}label_ranking/losses.csv"],
        code=sources("test_label_ranking"),
    output:
        "results/{full}label_ranking/tests.csv",
    log:
        "logs/{full}label_ranking/test.log",
    benchmark:
        "logs/{full}times/test_label_ranking.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        software=COMPUTING,
    script:
        "../scripts/test_label_ranking.py"


rule tabulate_label_ranking:
    """The tables and the claims, beside the published ones."""
    input:
        losses="results/{full}label_ranking/losses.csv",
        centres="results/{full}label_ranking/centres.csv",
        published=published("label_ranking"),
        spreads=published("label_ranking", "_spread"),
        code=sources("tabulate_label_ranking"),
    output:
        "results/{full}label_ranking/comparison.csv",
    log:
        "logs/{full}label_ranking/tabulate.log",
    benchmark:
        "logs/{full}times/tabulate_label_ranking.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        seed=SEED,
        software=COMPUTING,
    script:
        "../scripts/tabulate_label_ranking.py"


rule tabulate_task:
    """The slides' table for clustering or for prediction, from only the runs that it needs."""
    input:
        folds=task_fold_files,
        published=published("label_ranking"),
        code=sources("tabulate_task"),
    output:
        table_files("results/{full}label_ranking/tables/{task}_table"),
    log:
        "logs/{full}label_ranking/tabulate_{task}.log",
    benchmark:
        "logs/{full}times/tabulate_task/{task}.tsv"
    wildcard_constraints:
        task="|".join(TASKS),
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        compared=PLAN.reading,
        software=COMPUTING,
    script:
        "../scripts/tabulate_task.py"


rule plot_label_ranking:
    """Loss against missing rate, and the critical-difference diagrams."""
    input:
        losses="results/{full}label_ranking/losses.csv",
        tests="results/{full}label_ranking/tests.csv",
        code=sources("plot_label_ranking"),
    output:
        missing=figure(
            "results/{full}label_ranking/figures/loss_by_missing",
            "loss_by_missing",
            "Label ranking",
        ),
        ranks=figure(
            "results/{full}label_ranking/figures/critical_difference",
            "critical_difference",
            "Label ranking",
        ),
    log:
        "logs/{full}label_ranking/plot.log",
    benchmark:
        "logs/{full}times/plot_label_ranking.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        software=WRITING,
    script:
        "../scripts/plot_label_ranking.py"
