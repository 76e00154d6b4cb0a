# The data sets: downloaded, read or generated.


rule download_sushi:
    """Fetch SUSHI from its author, unless `sushi` names a copy."""
    output:
        DOWNLOADED["sushi"],
    log:
        "logs/datasets/download_sushi.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        url=settings["sushi_url"],
    script:
        "../scripts/download_sushi.py"


rule download_kebi:
    """Fetch the wheel that holds the KEBI sets, unless `kebi` names a copy."""
    output:
        DOWNLOADED["kebi"],
    log:
        "logs/datasets/download_kebi.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    script:
        "../scripts/download_kebi.py"


rule load_dataset:
    """Generate one label-ranking set, or take it from its source under one reading."""
    input:
        dataset_files,
        code=sources("load_dataset", module_of(dataset_entry)),
    output:
        "results/label_ranking/data/{reading}/{dataset}.npz",
    log:
        "logs/datasets/load/{reading}/{dataset}.log",
    benchmark:
        "logs/times/load_dataset/{reading}-{dataset}.tsv"
    priority: BEFORE_FITS
    conda:
        "../envs/rankwright.yaml"
    resources:
        runtime=2,
    params:
        loader=dataset_loader,
        request=dataset_request,
        software=COMPUTING,
    script:
        "../scripts/load_dataset.py"
