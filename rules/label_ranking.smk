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
        target=lambda wildcards: ranker_entry(wildcards).target,
        software=COMPUTING,
    script:
        "../scripts/compile_method.py"


rule cross_validate:
    """One method on one data set: every task, missing rate and fold."""
    input:
        data="results/label_ranking/data/{reading}/{dataset}.npz",
        training="results/label_ranking/training/{reading}/{dataset}.npz",
        compiled=compiled_code,
        code=sources("cross_validate", module_of(ranker_entry)),
    output:
        losses="results/label_ranking/folds/{reading}/{dataset}/{method}.csv",
        again="results/label_ranking/folds/{reading}/{dataset}/{method}.again.csv",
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
        runs_twice=runs_twice,
        offered=lambda wildcards: PLAN.offered(method_name(wildcards), wildcards.dataset),
        software=COMPUTING,
    script:
        "../scripts/cross_validate.py"


rule fit_clusters:
    """One method's clusters of one whole data set, at every missing rate."""
    input:
        data=DATA_FILE,
        training=TRAINING_FILE,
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
        offered=lambda wildcards: PLAN.offered_for_map(method_name(wildcards), wildcards.dataset),
        software=COMPUTING,
    script:
        "../scripts/fit_clusters.py"


rule plot_clusters:
    """Every method's clusters of one data set."""
    input:
        data=DATA_FILE,
        centres=lambda wildcards: cluster_files([wildcards.dataset], "csv"),
        members=lambda wildcards: cluster_files([wildcards.dataset], "npz"),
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
        folds=lambda wildcards: fold_files(PLAN.runs(wildcards.full), "csv"),
        again=lambda wildcards: fold_files(PLAN.runs(wildcards.full), "again.csv"),
        centres=lambda wildcards: cluster_files(PLAN.mapped_datasets(wildcards.full), "csv"),
        data=lambda wildcards: expand(DATA_FILE, dataset=PLAN.datasets(wildcards.full)),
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
        readings=lambda wildcards: [run.reading for run in PLAN.runs(wildcards.full)],
        datasets=lambda wildcards: PLAN.datasets(wildcards.full),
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
        software=COMPUTING,
    script:
        "../scripts/tabulate_label_ranking.py"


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
