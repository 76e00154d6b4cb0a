# These rules replicate the first paper's experiment on the SUSHI survey.


rule evaluate_sushi:
    """Score one method on both samples of respondents, under each protocol."""
    input:
        sushi_files,
        code=script_and_imports("evaluate_sushi", ordering_method_module),
    output:
        "results/ordering/sushi/cases/{method}.csv",
    log:
        "logs/ordering/evaluate_sushi/{method}.log",
    benchmark:
        "logs/times/evaluate_sushi/{method}/sushi.tsv"
    conda:
        "../envs/rankwright.yaml"
    params:
        seed=SEED,
        source=sushi_path,
        name=method_name,
        entry=ordering_entry_fields,
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/evaluate_sushi.py"


rule redraw_sushi:
    """Score one method on many draws of the respondents, and on each subset of attributes."""
    input:
        sushi_files,
        code=script_and_imports("redraw_sushi", ordering_method_module),
    output:
        draws="results/ordering/sushi/draws/{method}.npz",
        subsets="results/ordering/sushi/subsets/{method}.csv",
    log:
        "logs/ordering/redraw_sushi/{method}.log",
    benchmark:
        "logs/times/redraw_sushi/{method}/sushi.tsv"
    conda:
        "../envs/rankwright.yaml"
    params:
        seed=SEED,
        source=sushi_path,
        name=method_name,
        entry=ordering_entry_fields,
        sample=SUSHI_SAMPLE,
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/redraw_sushi.py"


rule weigh_sushi_attributes:
    """Fit the attributes' weights on many draws of the respondents, to compare with Table 9."""
    input:
        sushi_files,
        published=published_file("ordering", "_weights"),
        code=script_and_imports("weigh_sushi_attributes", WEIGHING_METHOD.module),
    output:
        **table_files("results/ordering/tables/table9"),
        weights="results/ordering/sushi/weights.csv",
    log:
        "logs/ordering/weigh_sushi_attributes.log",
    benchmark:
        "logs/times/weigh_sushi_attributes.tsv"
    conda:
        "../envs/rankwright.yaml"
    params:
        seed=SEED,
        source=sushi_path,
        entry=asdict(WEIGHING_METHOD),
        sample=SUSHI_SAMPLE,
        ties=TIES,
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/weigh_sushi_attributes.py"


rule tabulate_sushi:
    """Judge the figures and claims of the paper's Section 4.2, including Table 9."""
    input:
        cases=expand_for_methods(rules.evaluate_sushi.output, PLAN.sushi_methods),
        draws=expand_for_methods(rules.redraw_sushi.output.draws, PLAN.subset_methods),
        subsets=expand_for_methods(rules.redraw_sushi.output.subsets, PLAN.subset_methods),
        weights="results/ordering/sushi/weights.csv",
        published=published_file("ordering"),
        table="results/ordering/tables/table9.csv",
        code=script_and_imports("tabulate_sushi"),
    output:
        comparison="results/ordering/sushi/comparison.csv",
        means="results/ordering/sushi.csv",
        subsets="results/ordering/tables/sushi_subsets.csv",
    log:
        "logs/ordering/tabulate_sushi.log",
    benchmark:
        "logs/times/tabulate_sushi.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        redrawn_methods=PLAN.subset_methods,
        ties=TIES,
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/tabulate_sushi.py"
