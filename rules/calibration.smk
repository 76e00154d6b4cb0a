# These rules measure how often the analysis is right, on simulated surveys with a known truth.

from rankwright_validation.calibration.designs import ALL_DESIGNS
from rankwright_validation.calibration.market_designs import ADVICE_DESIGNS


rule simulate_surveys:
    """Simulate and analyse many surveys of one kind."""
    input:
        code=script_and_imports("simulate_surveys", *QUESTION_MODULES),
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
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/simulate_surveys.py"


rule simulate_advice:
    """Ask many simulated surveys of one kind for the best product, and judge it by the truth."""
    input:
        code=script_and_imports("simulate_advice", *QUESTION_MODULES),
    output:
        "results/calibration/advice/{design}.csv",
    log:
        "logs/calibration/advice/{design}.log",
    benchmark:
        "logs/times/simulate_advice/{design}.tsv"
    conda:
        "../envs/rankwright.yaml"
    resources:
        runtime=30,
    params:
        seed=SEED,
        runs=settings["calibration"]["runs"],
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/simulate_advice.py"


rule plot_calibration:
    """Tabulate and plot coverage, false findings and power for every kind of survey."""
    input:
        tables=[
            *expand(rules.simulate_surveys.output, design=ALL_DESIGNS),
            *expand(rules.simulate_advice.output, design=ADVICE_DESIGNS),
        ],
        code=script_and_imports("plot_calibration"),
    output:
        table="results/calibration.csv",
        figure=figure_files("results/calibration/calibration", "calibration", "Calibration"),
        decisions=figure_files("results/calibration/decisions", "calibration", "Calibration"),
        markets=figure_files("results/calibration/markets", "calibration", "Calibration"),
        sentences=figure_files("results/calibration/sentences", "calibration", "Calibration"),
    log:
        "logs/calibration/plot.log",
    benchmark:
        "logs/times/plot_calibration.tsv"
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    params:
        software=WRITING_VERSIONS,
    script:
        "../scripts/plot_calibration.py"
