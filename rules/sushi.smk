# Ordering items by their attributes, on the SUSHI survey.


rule evaluate_sushi:
    """One method's ρ on both samples under each protocol."""
    input:
        sushi_files,
        code=sources("evaluate_sushi", module_of(ordering_entry)),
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
        source=sushi_source,
        name=method_name,
        entry=plain(ordering_entry),
        software=COMPUTING,
    script:
        "../scripts/evaluate_sushi.py"


rule redraw_sushi:
    """One method's ρ in many draws of the respondents, and with each subset of the attributes."""
    input:
        sushi_files,
        code=sources("redraw_sushi", module_of(ordering_entry)),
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
        source=sushi_source,
        name=method_name,
        entry=plain(ordering_entry),
        sample=SUSHI_SAMPLE,
        software=COMPUTING,
    script:
        "../scripts/redraw_sushi.py"


rule weigh_sushi_attributes:
    """Table 9 beside the paper's: the attributes' weights in many draws of the respondents."""
    input:
        sushi_files,
        published=published("ordering", "_weights"),
        code=sources("weigh_sushi_attributes", WEIGHING_METHOD.module),
    output:
        weights="results/ordering/sushi/weights.csv",
        table=table_files("results/ordering/tables/table9"),
    log:
        "logs/ordering/weigh_sushi_attributes.log",
    benchmark:
        "logs/times/weigh_sushi_attributes.tsv"
    conda:
        "../envs/rankwright.yaml"
    params:
        seed=SEED,
        source=sushi_source,
        entry=asdict(WEIGHING_METHOD),
        sample=SUSHI_SAMPLE,
        ties=TIES,
        software=COMPUTING,
    script:
        "../scripts/weigh_sushi_attributes.py"


rule tabulate_sushi:
    """The figures and claims of Section 4.2 beside the paper's, with Table 9."""
    input:
        cases=for_methods(rules.evaluate_sushi.output, PLAN.sushi_methods),
        draws=for_methods(rules.redraw_sushi.output.draws, PLAN.subset_methods),
        subsets=for_methods(rules.redraw_sushi.output.subsets, PLAN.subset_methods),
        weights="results/ordering/sushi/weights.csv",
        published=published("ordering"),
        table="results/ordering/tables/table9.csv",
        code=sources("tabulate_sushi"),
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
        software=COMPUTING,
    script:
        "../scripts/tabulate_sushi.py"
