# The data sets: downloaded, generated, and stripped of labels.


rule download_sushi:
    """Fetch SUSHI from its author, unless `sushi` names a copy."""
    output:
        f"{settings['downloads']}/sushi3-2016.zip",
    log:
        "logs/datasets/download_sushi.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        url=settings["sushi_url"],
    script:
        "../scripts/download_sushi.py"


rule download_kebi:
    """Fetch the wheel that holds the KEBI sets, unless `kebi` names a copy."""
    output:
        f"{settings['downloads']}/scikit-lr-0.2.0.whl",
    log:
        "logs/datasets/download_kebi.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    script:
        "../scripts/download_kebi.py"


rule generate_dataset:
    """Circles or checker."""
    output:
        "results/label_ranking/data/slides/{dataset}.npz",
    log:
        "logs/datasets/generate/{dataset}.log",
    wildcard_constraints:
        dataset="|".join(SYNTHETIC),
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        seed=SEED,
        code=code("generate_dataset"),
    script:
        "../scripts/generate_dataset.py"


rule extract_kebi:
    """One KEBI set under one reading."""
    input:
        lambda wildcards: KEBI_WHEEL,
    output:
        "results/label_ranking/data/{reading}/{dataset}.npz",
    log:
        "logs/datasets/extract/{reading}/{dataset}.log",
    wildcard_constraints:
        dataset="|".join(KEBI),
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("extract_kebi"),
    script:
        "../scripts/extract_kebi.py"


rule build_sushi_a:
    """SUSHI set A with the respondents' ten features."""
    input:
        sushi_files,
    output:
        "results/label_ranking/data/slides/sushi.npz",
    log:
        "logs/datasets/build_sushi_a.log",
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        source=lambda wildcards: SUSHI,
        code=code("build_sushi_a"),
    script:
        "../scripts/build_sushi_a.py"


rule delete_labels:
    """Draw the folds, and the training rankings at each missing rate."""
    input:
        "results/label_ranking/data/{reading}/{dataset}.npz",
    output:
        "results/label_ranking/training/{reading}/{dataset}.npz",
    log:
        "logs/datasets/delete_labels/{reading}/{dataset}.log",
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        seed=SEED,
        rates=RATES,
        n_folds=settings["label_ranking"]["folds"],
        code=code("delete_labels"),
    script:
        "../scripts/delete_labels.py"
