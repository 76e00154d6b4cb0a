# Grbovic, Djuric and Vucetic 2012.


rule cross_validate:
    """One method on one data set: every task, missing rate and fold."""
    input:
        data="results/label_ranking/data/{reading}/{dataset}.npz",
        training="results/label_ranking/training/{reading}/{dataset}.npz",
    output:
        losses="results/label_ranking/folds/{reading}/{dataset}/{method}.csv",
        seconds="results/label_ranking/folds/{reading}/{dataset}/{method}.seconds.json",
    log:
        "logs/label_ranking/cross_validate/{reading}/{dataset}/{method}.log",
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        seed=SEED,
        method=lambda wildcards: RANKERS[wildcards.method],
        offered=lambda wildcards: ranker_settings(RANKERS[wildcards.method], wildcards.dataset),
        code=lambda wildcards: code("cross_validate", RANKERS[wildcards.method]),
    script:
        "../scripts/cross_validate.py"


rule fit_clusters:
    """One method's clusters of a whole data set, at every missing rate."""
    input:
        data="results/label_ranking/data/slides/{dataset}.npz",
        training="results/label_ranking/training/slides/{dataset}.npz",
    output:
        centres="results/label_ranking/clusters/{dataset}/{method}.csv",
        members="results/label_ranking/clusters/{dataset}/{method}.npz",
    log:
        "logs/label_ranking/fit_clusters/{dataset}/{method}.log",
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        seed=SEED,
        method=lambda wildcards: RANKERS[wildcards.method],
        offered=lambda wildcards: ranker_settings(RANKERS[wildcards.method], wildcards.dataset)
        | {"n_clusters": 3 if wildcards.dataset in SYNTHETIC else 5},
        code=lambda wildcards: code("fit_clusters", RANKERS[wildcards.method]),
    script:
        "../scripts/fit_clusters.py"


rule collect_label_ranking:
    """Mean losses over folds, central orders, and the data sets' sizes."""
    input:
        folds=lambda wildcards: [fold_losses(*run) for run in runs()],
        centres=lambda wildcards: expand(
            "results/label_ranking/clusters/{dataset}/{method}.csv",
            dataset=mapped(),
            method=CLUSTERERS,
        ),
        data=lambda wildcards: expand(
            "results/label_ranking/data/slides/{dataset}.npz", dataset=datasets()
        ),
    output:
        losses="results/label_ranking/losses.csv",
        centres="results/label_ranking/centres.csv",
        sizes="results/label_ranking/datasets.csv",
    log:
        "logs/label_ranking/collect.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        readings=lambda wildcards: [run[0] for run in runs()],
        datasets=lambda wildcards: datasets(),
        code=code("collect_label_ranking"),
    script:
        "../scripts/collect_label_ranking.py"


rule test_label_ranking:
    """Friedman's test, and Wilcoxon's with Holm's correction."""
    input:
        "results/label_ranking/losses.csv",
    output:
        "results/label_ranking/tests.csv",
    log:
        "logs/label_ranking/test.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("test_label_ranking"),
    script:
        "../scripts/test_label_ranking.py"


rule tabulate_label_ranking:
    """The tables and the claims, beside the slides'."""
    input:
        "results/label_ranking/losses.csv",
        "results/label_ranking/centres.csv",
        PUBLISHED / "grbovic2012.csv",
        PUBLISHED / "grbovic2012_spread.csv",
    output:
        "results/label_ranking/comparison.csv",
    log:
        "logs/label_ranking/tabulate.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("tabulate_label_ranking"),
    script:
        "../scripts/tabulate_label_ranking.py"


rule plot_label_ranking:
    """Loss against missing rate, and the critical-difference diagrams."""
    input:
        "results/label_ranking/losses.csv",
        "results/label_ranking/tests.csv",
    output:
        missing=figure("label_ranking", "loss_by_missing", "loss_by_missing"),
        ranks=figure("label_ranking", "critical_difference", "critical_difference"),
    log:
        "logs/label_ranking/plot.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("plot_label_ranking"),
    script:
        "../scripts/plot_label_ranking.py"


rule plot_clusters:
    """Every method's clusters of one data set."""
    input:
        data="results/label_ranking/data/slides/{dataset}.npz",
        centres=expand("results/label_ranking/clusters/{{dataset}}/{method}.csv", method=CLUSTERERS),
        members=expand("results/label_ranking/clusters/{{dataset}}/{method}.npz", method=CLUSTERERS),
    output:
        figure("label_ranking", "clusters_{dataset}", "clusters"),
    log:
        "logs/label_ranking/plot_clusters/{dataset}.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("plot_clusters"),
    script:
        "../scripts/plot_clusters.py"
