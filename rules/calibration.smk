# How often the analysis of a survey is right, on simulated surveys with a known truth.

from rankwright_validation.calibration.designs import ALL_DESIGNS


rule simulate_surveys:
    """Simulate and analyse many surveys of one kind."""
    input:
        code=sources("simulate_surveys", *SHOWING),
    output:
        "results/calibration/surveys/{design}.csv",
    log:
        "logs/calibration/{design}.log",
    benchmark:
        "logs/times/simulate_surveys/{design}.tsv"
    conda:
        "../envs/rankwright.yaml"
    resources:
        runtime=30,
    params:
        seed=SEED,
        runs=settings["calibration"]["runs"],
        software=COMPUTING,
    script:
        "../scripts/simulate_surveys.py"


rule plot_calibration:
    """Coverage, false findings and power for every kind."""
    input:
        tables=expand(rules.simulate_surveys.output, design=ALL_DESIGNS),
        code=sources("plot_calibration"),
    output:
        table="results/calibration.csv",
        figure=figure("results/calibration/calibration", "calibration", "Calibration"),
        decisions=figure("results/calibration/decisions", "calibration", "Calibration"),
        markets=figure("results/calibration/markets", "calibration", "Calibration"),
        sentences=figure("results/calibration/sentences", "calibration", "Calibration"),
    log:
        "logs/calibration/plot.log",
    benchmark:
        "logs/times/plot_calibration.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        software=WRITING,
    script:
        "../scripts/plot_calibration.py"
