# The replication report: a section for each part, then the page.


rule ordering_section:
    """The report's section on Kamishima and Akaho 2007."""
    input:
        comparisons=lambda wildcards: ["results/ordering/comparison.csv"]
        + ["results/ordering/sushi/comparison.csv"] * with_sushi(),
        sushi=lambda wildcards: [
            "results/ordering/sushi.csv",
            "results/ordering/tables/sushi_subsets.csv",
        ]
        * with_sushi(),
        replicates="results/ordering/replicates.csv",
        figures=expand(
            "results/ordering/figures/rho_by_{name}.png", name=["length", "n_orders", "noise"]
        ),
    output:
        "results/ordering/section.json",
    log:
        "logs/report/ordering_section.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        seed=SEED,
        grid=GRID,
        code=code("ordering_section"),
    script:
        "../scripts/ordering_section.py"


rule label_ranking_section:
    """The report's section on Grbovic, Djuric and Vucetic 2012."""
    input:
        comparison="results/label_ranking/comparison.csv",
        tables=expand(
            "results/label_ranking/{name}.csv", name=["losses", "tests", "centres", "datasets"]
        ),
        seconds=lambda wildcards: [
            fold_losses(*run, "seconds.json") for run in runs() if run[0] == "slides"
        ],
        figures=expand(
            "results/label_ranking/figures/{name}.png",
            name=["loss_by_missing", "critical_difference"],
        ),
        maps=lambda wildcards: expand(
            "results/label_ranking/figures/clusters_{dataset}.png", dataset=mapped()
        ),
    output:
        "results/label_ranking/section.json",
    log:
        "logs/report/label_ranking_section.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        seed=SEED,
        settings=settings["label_ranking"],
        mapped=lambda wildcards: mapped(),
        code=code("label_ranking_section"),
    script:
        "../scripts/label_ranking_section.py"


rule assemble_report:
    """One page, and one table of verdicts, from this run's sections and those already there."""
    input:
        lambda wildcards: sections(asked=True),
        lambda wildcards: expand("results/surveys/{survey}/report.html", survey=reported_surveys()),
    output:
        page=report("results/report.html", caption="captions/report.rst", category="Reports"),
        verdicts=report("results/verdicts.csv", caption="captions/verdicts.rst", category="Reports"),
    log:
        "logs/report/assemble.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        sections=lambda wildcards: sections(asked=False),
        earlier=earlier_sections,
        surveys=lambda wildcards: reported_surveys(),
        version=snakemake.__version__,
        code=code("assemble_report"),
    script:
        "../scripts/assemble_report.py"
