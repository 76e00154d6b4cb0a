# These rules find how many people a design needs, by analysing simulated surveys of a few sizes.
# The last two check the predictions, and compare our designs with those of other packages.


rule simulate_answers:
    """Simulate several surveys of one size, as versions, tasks and the positions picked."""
    input:
        plan_files,
        code=script_and_imports("simulate_answers"),
    output:
        "results/power/{plan}/answers/{size,[0-9]+}.csv",
    log:
        "logs/power/{plan}/simulate_{size}.log",
    benchmark:
        "logs/times/simulate_answers/{plan}/{size}.tsv"
    conda:
        "../envs/rankwright.yaml"
    params:
        study=plan_settings,
        digests=plan_digests,
        seed=SEED,
        software=READING_VERSIONS,
    script:
        "../scripts/simulate_answers.py"


rule analyse_answers:
    """Estimate each simulated survey's scores or part-worths, as `analyze` does."""
    input:
        plan_files,
        answers=rules.simulate_answers.output[0],
        code=script_and_imports("analyse_answers", *QUESTION_MODULES),
    output:
        "results/power/{plan}/estimates/{size,[0-9]+}.csv",
    log:
        "logs/power/{plan}/analyse_{size}.log",
    benchmark:
        "logs/times/analyse_answers/{plan}/{size}.tsv"
    conda:
        "../envs/rankwright.yaml"
    params:
        study=plan_settings,
        digests=plan_digests,
        software=READING_VERSIONS,
    script:
        "../scripts/analyse_answers.py"


rule tabulate_power:
    """Work out each error and power at the sizes asked for, and how many people to ask."""
    input:
        plan_files,
        estimates=simulated_estimate_files,
        code=script_and_imports("tabulate_power", *QUESTION_MODULES),
    output:
        table="results/power/{plan}/power.csv",
        curves="results/power/{plan}/curves.json",
        advice="results/power/{plan}/advice.txt",
    log:
        "logs/power/{plan}/tabulate.log",
    benchmark:
        "logs/times/tabulate_power/{plan}.tsv"
    conda:
        "../envs/rankwright.yaml"
    resources:
        mem_mb=2000,
    params:
        study=plan_settings,
        digests=plan_digests,
        sizes=plan_sizes,
        seed=SEED,
        software=READING_VERSIONS,
    script:
        "../scripts/tabulate_power.py"


rule plot_power:
    """Plot the power against the number of people."""
    input:
        curves=rules.tabulate_power.output.curves,
        code=script_and_imports("plot_power"),
    output:
        "results/power/{plan}/power.png",
    log:
        "logs/power/{plan}/plot.log",
    benchmark:
        "logs/times/plot_power/{plan}.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        software=WRITING_VERSIONS,
    script:
        "../scripts/plot_power.py"


rule report_power:
    """Write the report on a study's size."""
    input:
        plan_files,
        curves=rules.tabulate_power.output.curves,
        figure=rules.plot_power.output[0],
        templates=TEMPLATES,
        code=script_and_imports("report_power"),
    output:
        "results/power/{plan}/report.html",
    log:
        "logs/power/{plan}/report.log",
    benchmark:
        "logs/times/report_power/{plan}.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        study=plan_settings,
        digests=plan_digests,
        sizes=plan_sizes,
        software=WRITING_VERSIONS,
    script:
        "../scripts/report_power.py"


rule check_power:
    """Compare the predicted errors and power with those of surveys that were simulated apart."""
    input:
        code=script_and_imports("check_power", *QUESTION_MODULES),
    output:
        "results/calibration/power/{plan}.csv",
    log:
        "logs/calibration/power/{plan}.log",
    benchmark:
        "logs/times/check_power/{plan}.tsv"
    conda:
        "../envs/rankwright.yaml"
    resources:
        runtime=30,
    params:
        seed=SEED,
        runs=settings["calibration"]["runs"],
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/check_power.py"


rule benchmark_designs:
    """Compare our designs with the peers' in D-error and time, and time the largest."""
    input:
        peers="results/benchmark/peers.json",
        runners=DESIGN_RUNNERS,
        code=script_and_imports("benchmark_designs"),
    output:
        "results/benchmark/speed/designs.csv",
    log:
        "logs/benchmark/designs.log",
    benchmark:
        "logs/times/benchmark_designs.tsv"
    conda:
        "../envs/rankwright.yaml"
    threads: 2
    params:
        seed=SEED,
        rscript=BENCHMARK["rscript"],
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/benchmark_designs.py"
