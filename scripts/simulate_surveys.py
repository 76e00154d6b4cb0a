"""Measure how often the analysis is right, on one kind of simulated survey."""

from rankwright.files import write_csv
from rankwright.workflow.job import begin, progress
from rankwright_validation.calibration.designs import ALL_DESIGNS
from rankwright_validation.calibration.measure import calibrate

begin(snakemake)
design = snakemake.wildcards.design
runs = progress(range(ALL_DESIGNS[design].runs(snakemake.params.runs)), design)
write_csv(snakemake.output[0], calibrate(design, runs, snakemake.params.seed))
