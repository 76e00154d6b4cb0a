"""Measure how good the advised product is, on one kind of simulated survey."""

from rankwright.files import write_csv
from rankwright.workflow.job import begin, progress
from rankwright_validation.calibration.advice import calibrate_advice
from rankwright_validation.calibration.market_designs import ADVICE_DESIGNS

begin(snakemake)
design = snakemake.wildcards.design
runs = progress(range(ADVICE_DESIGNS[design].kettles.runs(snakemake.params.runs)), design)
write_csv(snakemake.output[0], calibrate_advice(design, runs, snakemake.params.seed))
