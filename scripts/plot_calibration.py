"""Gather and plot the results of the calibration."""

from rankwright.files import read_tables, write_csv
from rankwright.report.figures import save
from rankwright.workflow.job import begin
from rankwright_validation.calibration.figures import (
    calibration_figure,
    decisions_figure,
    markets_figure,
    sentences_figure,
)

begin(snakemake)
measures = read_tables(snakemake.input.tables)
write_csv(snakemake.output.table, measures)
save(calibration_figure(measures), snakemake.output.figure)
save(decisions_figure(measures), snakemake.output.decisions)
save(markets_figure(measures), snakemake.output.markets)
save(sentences_figure(measures), snakemake.output.sentences)
