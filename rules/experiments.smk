# These rules run an experiment, which compares any methods on any data sets.


rule prepare_experiment_data:
    """Read one data set, which is either built in or the user's."""
    input:
        downloaded_data_files,
        user_data_files,
        code=script_and_imports("prepare_experiment_data", data_loader_module),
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
        source=data_source_fields,
        download=downloaded_data_path,
        limits=data_limits,
        contents=user_data_digests,
        software=READING_VERSIONS,
    script:
        "../scripts/prepare_experiment_data.py"


rule run_experiment_method:
    """Cross-validate one method on one data set, over every missing rate, repeat and fold."""
    input:
        rules.prepare_experiment_data.output.data,
        declared=contender_declared_inputs,
        method=contender_class_files,
        code=script_and_imports("run_experiment_method"),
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
        dataset=data_source_name,
        ordering=experiment_orders_items,
        protocol=experiment_protocol,
        contender=contender_fields,
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/run_experiment_method.py"


rule report_experiment:
    """Write the scores, their summary and tests, the figure, the LaTeX table and the report."""
    input:
        outcomes=experiment_outcome_files,
        facts=experiment_facts_files,
        templates=TEMPLATES,
        code=script_and_imports("report_experiment"),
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
        title=experiment_title,
        protocol=experiment_protocol,
        ordering=experiment_orders_items,
        control=experiment_control_method,
        # The tables follow the order of these two lists. Snakemake ignores the order of inputs.
        datasets=experiment_dataset_names,
        methods=experiment_method_names,
        software=WRITING_VERSIONS,
    script:
        "../scripts/report_experiment.py"
