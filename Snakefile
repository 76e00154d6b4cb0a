# rankwright: two papers on learning from rankings, replicated, and your own surveys analysed.

import shutil
import sys

from snakemake.utils import min_version

min_version("9.27")


report: "rules/captions/workflow.rst"


include: "rules/common.smk"
include: "rules/datasets.smk"
include: "rules/ordering.smk"
include: "rules/sushi.smk"
include: "rules/label_ranking.smk"
include: "rules/survey.smk"
include: "rules/benchmark.smk"
include: "rules/report.smk"
include: "rules/targets.smk"


onstart:
    # With a rate limit, Snakemake 9.27 starts one more once-a-second timer for every finished job,
    # and after some hundred jobs they occupy a whole core. No run here submits fast enough to need it.
    workflow.scheduler.job_rate_limiter = None
    # Without Slurm, its executor would wait for ever.
    if workflow.executor_plugin.name == "slurm" and not shutil.which("sbatch"):
        sys.exit("rankwright: The profile needs Slurm, but sbatch is not on the PATH.")


onsuccess:
    if targets() <= {"all", "ordering", "label_ranking", "benchmark", "full"}:
        logger.info("The report is results/report.html")


rule all:
    """Everything that needs no download."""
    default_target: True
    input:
        every_artifact,


rule ordering:
    """Kamishima and Akaho 2007."""
    input:
        every_artifact,


rule label_ranking:
    """Grbovic, Djuric and Vucetic 2012."""
    input:
        every_artifact,


rule surveys:
    """The surveys in the config, or else the example."""
    input:
        survey_artifacts,


rule benchmark:
    """Speed, memory and accuracy beside other packages."""
    input:
        every_artifact,


rule full:
    """Both papers whole, with the real data sets."""
    input:
        every_artifact,
