# Kamishima and Akaho 2007 on the SUSHI survey.


rule evaluate_sushi:
    """One method's ρ on both samples under each protocol."""
    input:
        sushi_files,
    output:
        "results/ordering/sushi/cases/{method}.csv",
    log:
        "logs/ordering/evaluate_sushi/{method}.log",
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        seed=SEED,
        source=lambda wildcards: SUSHI,
        method=lambda wildcards: ORDERING_METHODS[wildcards.method],
        code=lambda wildcards: code("evaluate_sushi", ORDERING_METHODS[wildcards.method]),
    script:
        "../scripts/evaluate_sushi.py"


rule search_sushi_attributes:
    """One method's ρ with each of the 63 subsets of attributes."""
    input:
        sushi_files,
    output:
        "results/ordering/sushi/subsets/{method}.csv",
    log:
        "logs/ordering/search_sushi_attributes/{method}.log",
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        seed=SEED,
        source=lambda wildcards: SUSHI,
        method=lambda wildcards: ORDERING_METHODS[wildcards.method],
        code=lambda wildcards: code("search_sushi_attributes", ORDERING_METHODS[wildcards.method]),
    script:
        "../scripts/search_sushi_attributes.py"


rule weigh_sushi_attributes:
    """TR's weights on the early sample."""
    input:
        sushi_files,
    output:
        "results/ordering/sushi/weights.csv",
    log:
        "logs/ordering/weigh_sushi_attributes.log",
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        source=lambda wildcards: SUSHI,
        method=ORDERING_METHODS["TR"],
        code=code("weigh_sushi_attributes", ORDERING_METHODS["TR"]),
    script:
        "../scripts/weigh_sushi_attributes.py"


rule tabulate_sushi:
    """Section 4.2 and Table 9, beside the paper's."""
    input:
        data=sushi_files,
        cases=expand(
            "results/ordering/sushi/cases/{method}.csv",
            method=[m for m in ORDERING_METHODS if m in ("CC", "TR", *CHOSEN_ORDERING)],
        ),
        subsets=expand("results/ordering/sushi/subsets/{method}.csv", method=["CC", "TR"]),
        weights="results/ordering/sushi/weights.csv",
        published=[PUBLISHED / "kamishima2007.csv", PUBLISHED / "kamishima2007_weights.csv"],
    output:
        comparison="results/ordering/sushi/comparison.csv",
        means="results/ordering/sushi.csv",
        subsets="results/ordering/tables/sushi_subsets.csv",
        table="results/ordering/tables/table9.csv",
    log:
        "logs/ordering/tabulate_sushi.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        source=lambda wildcards: SUSHI,
        code=code("tabulate_sushi"),
    script:
        "../scripts/tabulate_sushi.py"
