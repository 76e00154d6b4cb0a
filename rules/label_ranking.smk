# These rules replicate the second paper, on clustering people by how they rank.


rule compile_method:
    """Compile a ranker's code once, so that its first jobs do not each compile it."""
    input:
        code=script_and_imports("compile_method", ranker_module),
    output:
        touch("results/compiled/{method}"),
    log:
        "logs/label_ranking/compile/{method}.log",
    benchmark:
        "logs/times/compile_method/{method}/once.tsv"
    priority: COMPILE_PRIORITY
    conda:
        "../envs/rankwright.yaml"
    params:
        target=ranker_class,
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/compile_method.py"


rule cross_validate:
    """Cross-validate one method on one data set, for every task and missing rate."""
    input:
        data="results/label_ranking/data/{reading}/{dataset}.npz",
        compiled=compiled_code_marker,
        code=script_and_imports("cross_validate", ranker_module),
    output:
        losses="results/label_ranking/folds/{reading}/{dataset}/{method}.csv",
        seconds="results/label_ranking/folds/{reading}/{dataset}/{method}.seconds.json",
    log:
        "logs/label_ranking/cross_validate/{reading}/{dataset}/{method}.log",
    benchmark:
        "logs/times/cross_validate/{method}/{reading}-{dataset}.tsv"
    priority: FIT_PRIORITY
    conda:
        "../envs/rankwright.yaml"
    resources:
        mem_mb=2000,
        runtime=15,
    params:
        seed=SEED,
        name=method_name,
        entry=ranker_entry_fields,
        protocol=ranker_protocol,
        offered=ranker_settings,
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/cross_validate.py"


rule fit_clusters:
    """Cluster one whole data set with one method, at every missing rate."""
    input:
        data=loaded_dataset_file,
        compiled=compiled_code_marker,
        code=script_and_imports("fit_clusters", ranker_module),
    output:
        centres="results/label_ranking/clusters/{dataset}/{method}.csv",
        members="results/label_ranking/clusters/{dataset}/{method}.npz",
    log:
        "logs/label_ranking/fit_clusters/{dataset}/{method}.log",
    benchmark:
        "logs/times/fit_clusters/{method}/{dataset}.tsv"
    priority: FIT_PRIORITY
    conda:
        "../envs/rankwright.yaml"
    resources:
        runtime=5,
    params:
        seed=SEED,
        name=method_name,
        entry=ranker_entry_fields,
        protocol=ranker_protocol,
        offered=cluster_map_settings,
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/fit_clusters.py"


rule plot_clusters:
    """Plot every method's clusters of one data set."""
    input:
        data=loaded_dataset_file,
        centres=centre_files,
        members=member_files,
        code=script_and_imports("plot_clusters"),
    output:
        figure_files(
            "results/label_ranking/figures/clusters_{dataset}", "clusters", "Label ranking"
        ),
    log:
        "logs/label_ranking/plot_clusters/{dataset}.log",
    benchmark:
        "logs/times/plot_clusters/{dataset}.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        software=WRITING_VERSIONS,
    script:
        "../scripts/plot_clusters.py"


rule collect_label_ranking:
    """Gather the mean losses, the clusters' central orders and the data sets' sizes."""
    input:
        folds=all_fold_files,
        centres=all_centre_files,
        data=covered_data_files,
        code=script_and_imports("collect_label_ranking"),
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
        readings=reading_of_each_fold_file,
        compared=PLAN.reading,
        datasets=covered_datasets,
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/collect_label_ranking.py"


rule test_label_ranking:
    """Compare the methods by Friedman's test, and by Wilcoxon's with Holm's correction."""
    input:
        tables=["results/{full}label_ranking/losses.csv"],
        code=script_and_imports("test_label_ranking"),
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
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/test_label_ranking.py"


rule tabulate_label_ranking:
    """Compare our tables with the published ones, and judge the paper's claims."""
    input:
        losses="results/{full}label_ranking/losses.csv",
        centres="results/{full}label_ranking/centres.csv",
        published=published_file("label_ranking"),
        spreads=published_file("label_ranking", "_spread"),
        code=script_and_imports("tabulate_label_ranking"),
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
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/tabulate_label_ranking.py"


rule tabulate_task:
    """Make the slides' table for clustering or prediction, from only the runs it needs."""
    input:
        folds=task_fold_files,
        published=published_file("label_ranking"),
        code=script_and_imports("tabulate_task"),
    output:
        **table_files("results/{full}label_ranking/tables/{task}_table"),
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
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/tabulate_task.py"


rule plot_label_ranking:
    """Plot loss against missing rate, and draw the critical-difference diagrams."""
    input:
        losses="results/{full}label_ranking/losses.csv",
        tests="results/{full}label_ranking/tests.csv",
        code=script_and_imports("plot_label_ranking"),
    output:
        missing=figure_files(
            "results/{full}label_ranking/figures/loss_by_missing",
            "loss_by_missing",
            "Label ranking",
        ),
        ranks=figure_files(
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
        software=WRITING_VERSIONS,
    script:
        "../scripts/plot_label_ranking.py"
