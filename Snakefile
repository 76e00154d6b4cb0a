# rankwright replicates two papers on learning from rankings, and analyses your own surveys.
# This file holds the named targets. The steps are in rules/, and their functions in rules/helpers/.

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
include: "rules/helpers/planning.smk"
include: "rules/helpers/report.smk"
include: "rules/helpers/targets.smk"
include: "rules/datasets.smk"
include: "rules/ordering.smk"
include: "rules/sushi.smk"
include: "rules/label_ranking.smk"
include: "rules/label_ranking_choices.smk"
include: "rules/survey.smk"
include: "rules/experiments.smk"
include: "rules/planning.smk"
include: "rules/calibration.smk"
include: "rules/benchmark.smk"
include: "rules/report.smk"
include: "rules/tables.smk"


onstart:
    check_before_running()
    lift_idle_rate_limit(workflow.scheduler)
    WARM_START.start()


onsuccess:
    WARM_START.stop()
    forget_failed_trials()


onerror:
    WARM_START.stop()


rule all:
    """Run everything that needs no download."""
    default_target: True
    input:
        default_target_files,


rule ordering:
    """Replicate the first paper, on ordering items by their attributes."""
    input:
        ordering_target_files,


rule label_ranking:
    """Replicate the second paper, on clustering people by how they rank."""
    input:
        label_ranking_target_files,


rule full:
    """Replicate both papers in full, with the real data sets."""
    input:
        full_target_files,


rule surveys:
    """Analyse the surveys in the config, or the example survey if there are none."""
    input:
        all_survey_files,


rule experiments:
    """Run the experiments in the config."""
    input:
        all_experiment_files,


rule power:
    """Find how many people each of the config's planned studies needs."""
    input:
        all_power_files,


rule calibration:
    """Measure by simulation how often the analysis of a survey is right."""
    input:
        rules.plot_calibration.input.tables,
        rules.plot_calibration.output,
        expand(rules.check_power.output, plan=CHECKED_PLANS),


rule benchmark:
    """Compare our speed, memory and accuracy with those of other packages."""
    input:
        benchmark_target_files,


rule timing:
    """Show where the time went in the jobs that have run."""
    input:
        rules.time_jobs.output,
