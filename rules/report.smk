# These rules write a section of the report for each paper, and then a page for each target.


rule ordering_section:
    """Write the report's section on ordering."""
    input:
        unpack(sushi_table_files),
        comparison="results/ordering/comparison.csv",
        sensitivity=ordering_sensitivity_files,
        length="results/ordering/figures/rho_by_length.png",
        n_orders="results/ordering/figures/rho_by_n_orders.png",
        noise="results/ordering/figures/rho_by_noise.png",
        templates=TEMPLATES,
        code=script_and_imports("ordering_section"),
    output:
        "results/{full}ordering/section.json",
    log:
        "logs/{full}ordering/section.log",
    benchmark:
        "logs/{full}times/ordering_section.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        seed=SEED,
        grid=PLAN.grid,
        settings=settings["ordering"],
        software=WRITING_VERSIONS,
    script:
        "../scripts/ordering_section.py"


rule label_ranking_section:
    """Write the report's section on label ranking."""
    input:
        comparison="results/{full}label_ranking/comparison.csv",
        losses="results/{full}label_ranking/losses.csv",
        tests="results/{full}label_ranking/tests.csv",
        centres="results/{full}label_ranking/centres.csv",
        sizes="results/{full}label_ranking/datasets.csv",
        missing="results/{full}label_ranking/figures/loss_by_missing.png",
        ranks="results/{full}label_ranking/figures/critical_difference.png",
        sensitivity=label_ranking_sensitivity_files,
        seconds=seconds_files,
        maps=cluster_map_files,
        templates=TEMPLATES,
        code=script_and_imports("label_ranking_section"),
    output:
        "results/{full}label_ranking/section.json",
    log:
        "logs/{full}label_ranking/section.log",
    benchmark:
        "logs/{full}times/label_ranking_section.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        seed=SEED,
        settings=settings["label_ranking"],
        mapped=mapped_datasets,
        software=WRITING_VERSIONS,
    script:
        "../scripts/label_ranking_section.py"


rule assemble_report:
    """Write one target's report and verdicts, from that target's sections only."""
    input:
        sections=page_section_files,
        surveys=page_survey_reports,
        templates=TEMPLATES,
        code=script_and_imports("assemble_report"),
    output:
        page=report("results/{page}report.html", caption="captions/report.rst", category="Reports"),
        verdicts=report(
            "results/{page}verdicts.csv", caption="captions/verdicts.rst", category="Reports"
        ),
        sensitivity="results/{page}sensitivity.csv",
    log:
        "logs/{page}report.log",
    benchmark:
        "logs/{page}times/assemble_report.tsv"
    wildcard_constraints:
        page="|".join(PAGES),
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        version=SNAKEMAKE_VERSION,
        software=WRITING_VERSIONS,
    script:
        "../scripts/assemble_report.py"
