# Experiments: any methods compared on any data sets.


rule prepare_experiment_data:
    """Read one data set, built in or the user's."""
    input:
        downloaded_files,
        lambda wildcards: exports(own_files(wildcards)),
        code=sources("prepare_experiment_data", loader_module),
    output:
        data="results/experiments/{experiment}/steps/data/{data}.npz",
        facts="results/experiments/{experiment}/steps/data/{data}.json",
    log:
        "logs/experiments/{experiment}/data/{data}.log",
    benchmark:
        "logs/times/prepare_experiment_data/{experiment}-{data}.tsv"
    conda:
        "../envs/rankwright.yaml"
    resources:
        mem_mb=2000,
    params:
        seed=SEED,
        source=experiment_source,
        source_text=lambda wildcards: repr(experiment_source(wildcards)),
        download=lambda wildcards: SOURCES.get(download_key(wildcards), ""),
        n_folds=lambda wildcards: experiment_of(wildcards).protocol.fewest_people,
        contents=lambda wildcards: contents(own_files(wildcards)),
        software=READING,
    script:
        "../scripts/prepare_experiment_data.py"


rule run_experiment_method:
    """One method on one data set: every missing rate, repeat and fold."""
    input:
        rules.prepare_experiment_data.output.data,
        declared=lambda wildcards: contender_of(wildcards).inputs,
        method=lambda wildcards: as_inputs(class_files(contender_of(wildcards))),
        code=sources("run_experiment_method"),
    output:
        outcome="results/experiments/{experiment}/steps/outcomes/{data}/{contender}.json",
        predictions="results/experiments/{experiment}/predictions/{data}/{contender}.csv",
    log:
        "logs/experiments/{experiment}/methods/{data}/{contender}.log",
    benchmark:
        "logs/times/run_experiment_method/{contender}/{experiment}-{data}.tsv"
    conda:
        "../envs/rankwright.yaml"
    resources:
        mem_mb=4000,
        runtime=240,
    params:
        seed=SEED,
        dataset=lambda wildcards: experiment_source(wildcards).name,
        ordering=lambda wildcards: experiment_of(wildcards).ordering,
        protocol=lambda wildcards: asdict(experiment_of(wildcards).protocol),
        contender=plain(contender_of),
        software=COMPUTING,
    script:
        "../scripts/run_experiment_method.py"


rule report_experiment:
    """The scores, their summary and tests, the figure, the LaTeX table and the report."""
    input:
        outcomes=gathering(rules.run_experiment_method.output.outcome),
        facts=gathering(rules.prepare_experiment_data.output.facts),
        templates=TEMPLATES,
        code=sources("report_experiment"),
    output:
        expand("results/experiments/{{experiment}}/{name}", name=RESULT_FILES[:-1]),
        page=report(
            "results/experiments/{experiment}/report.html",
            caption="captions/experiment.rst",
            category="Reports",
        ),
    log:
        "logs/experiments/{experiment}/report.log",
    benchmark:
        "logs/times/report_experiment/{experiment}.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        seed=SEED,
        experiment=experiment_of,
        experiment_text=lambda wildcards: repr(experiment_of(wildcards)),
        software=WRITING,
    script:
        "../scripts/report_experiment.py"
