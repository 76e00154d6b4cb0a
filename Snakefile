# rankwright: two papers on learning from rankings, replicated, and your own surveys analysed.

from snakemake.utils import min_version

min_version("9.27")


report: "rules/captions/workflow.rst"


include: "rules/helpers/common.smk"
include: "rules/helpers/sources.smk"
include: "rules/helpers/replication.smk"
include: "rules/helpers/ordering.smk"
include: "rules/helpers/label_ranking.smk"
include: "rules/helpers/label_ranking_choices.smk"
include: "rules/helpers/survey.smk"
include: "rules/helpers/experiments.smk"
include: "rules/helpers/benchmark.smk"
include: "rules/helpers/report.smk"
include: "rules/helpers/targets.smk"
include: "rules/datasets.smk"
include: "rules/ordering.smk"
include: "rules/sushi.smk"
include: "rules/label_ranking.smk"
include: "rules/label_ranking_choices.smk"
include: "rules/survey.smk"
include: "rules/experiments.smk"
include: "rules/calibration.smk"
include: "rules/benchmark.smk"
include: "rules/report.smk"
include: "rules/tables.smk"


onstart:
    check_before_running()
    lift_idle_rate_limit(workflow.scheduler)


onsuccess:
    forget_failed_trials()


rule all:
    """Everything that needs no download."""
    default_target: True
    input:
        artifacts(""),


rule ordering:
    """The paper on ordering items by their attributes."""
    input:
        artifacts("ordering/"),


rule label_ranking:
    """The paper on clustering people by how they rank."""
    input:
        artifacts("label_ranking/"),


rule full:
    """Both papers whole, with the real data sets."""
    input:
        artifacts("full/"),


rule surveys:
    """The surveys in the config, or else the example."""
    input:
        survey_artifacts,


rule experiments:
    """The experiments in the config."""
    input:
        experiment_artifacts,


rule calibration:
    """How often the analysis of a survey is right, in simulation."""
    input:
        rules.plot_calibration.input.tables,
        rules.plot_calibration.output,


rule benchmark:
    """Speed, memory and accuracy beside other packages."""
    input:
        artifacts("benchmark/"),


rule timing:
    """Where the time went in the jobs that have run."""
    input:
        rules.time_jobs.output,
