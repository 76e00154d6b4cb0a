# These rules download, read or generate the data sets.


rule download_sushi:
    """Fetch SUSHI from its author, unless the config key `sushi` names a copy."""
    output:
        DOWNLOAD_PATHS["sushi"],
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
    """Fetch the wheel that holds the KEBI sets, unless the config key `kebi` names a copy."""
    output:
        DOWNLOAD_PATHS["kebi"],
    log:
        "logs/datasets/download_kebi.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    script:
        "../scripts/download_kebi.py"


rule load_dataset:
    """Generate one label-ranking set, or read it from its source in one way."""
    input:
        dataset_source_files,
        code=script_and_imports("load_dataset", dataset_loader_module),
    output:
        "results/label_ranking/data/{reading}/{dataset}.npz",
    log:
        "logs/datasets/load/{reading}/{dataset}.log",
    benchmark:
        "logs/times/load_dataset/{reading}-{dataset}.tsv"
    priority: PREPARE_PRIORITY
    conda:
        "../envs/rankwright.yaml"
    resources:
        runtime=2,
    params:
        loader=dataset_loader,
        request=dataset_request,
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/load_dataset.py"
