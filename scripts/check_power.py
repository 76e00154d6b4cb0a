"""Compare one study's predicted errors and power with those of surveys simulated apart."""

from rankwright.files import write_csv
from rankwright.workflow.job import begin, progress
from rankwright_validation.calibration.power import check_power

begin(snakemake)
name = snakemake.wildcards.plan
runs = progress(range(snakemake.params.runs), name)
write_csv(snakemake.output[0], check_power(name, runs, snakemake.params.seed))
