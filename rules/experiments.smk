# Experiments: any methods compared on any data sets.

from dataclasses import asdict

from rankwright.experiments.design import RESULT_FILES
from rankwright.steps.experiment_jobs import method_content, source_content
from rankwright.steps.used_files import stamp_of

USED_FILES = "results/experiments/{experiment}/steps/used/{data}/{contender}.json"


rule prepare_experiment_data:
    """Read one data set, built in or the user's."""
    input:
        downloaded_files,
    output:
        data="results/experiments/{experiment}/steps/data/{data}.npz",
        facts="results/experiments/{experiment}/steps/data/{data}.json",
    log:
        "logs/experiments/{experiment}/data/{data}.log",
    conda:
        "../envs/rankwright.yaml"
    resources:
        mem_mb=2000,
    params:
        seed=SEED,
        source=experiment_source,
        download=lambda wildcards: SOURCES.get(download_key(wildcards), ""),
        n_folds=lambda wildcards: experiment_of(wildcards).protocol.folds,
        content=lambda wildcards: source_content(experiment_source(wildcards)),
        code=preparing_code,
    script:
        "../scripts/prepare_experiment_data.py"


rule run_experiment_method:
    """One method on one data set: every missing rate, repeat and fold."""
    input:
        rules.prepare_experiment_data.output.data,
    output:
        outcome="results/experiments/{experiment}/steps/outcomes/{data}/{contender}.json",
        predictions="results/experiments/{experiment}/predictions/{data}/{contender}.csv",
    log:
        "logs/experiments/{experiment}/methods/{data}/{contender}.log",
    conda:
        "../envs/rankwright.yaml"
    threads: 1
    resources:
        mem_mb=4000,
        runtime=240,
    params:
        seed=SEED,
        dataset=lambda wildcards: experiment_source(wildcards).name,
        ordering=lambda wildcards: experiment_of(wildcards).ordering,
        protocol=lambda wildcards: asdict(experiment_of(wildcards).protocol),
        contender=contender_of,
        content=lambda wildcards: method_content(contender_of(wildcards)),
        # No output, because Snakemake would delete it before the job that needs it.
        record=USED_FILES,
        stamp=lambda wildcards: stamp_of(USED_FILES.format(**wildcards)),
        code=code("run_experiment_method"),
    script:
        "../scripts/run_experiment_method.py"


rule report_experiment:
    """The scores, their summary and tests, the figure, the LaTeX table and the report."""
    input:
        outcomes=gathering(rules.run_experiment_method.output.outcome),
        facts=gathering(rules.prepare_experiment_data.output.facts),
    output:
        expand("results/experiments/{{experiment}}/{name}", name=RESULT_FILES[:-1]),
        page=report(
            "results/experiments/{experiment}/report.html",
            caption="captions/experiment.rst",
            category="Reports",
        ),
    log:
        "logs/experiments/{experiment}/report.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        seed=SEED,
        experiment=experiment_of,
        content=lambda wildcards: repr(experiment_of(wildcards)),
        code=code("report_experiment"),
    script:
        "../scripts/report_experiment.py"
