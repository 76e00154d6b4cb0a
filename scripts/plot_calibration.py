"""Gather and plot the calibration."""

from rankwright.files import read_tables, write_csv
from rankwright.report.calibration_figure import (
    calibration_figure,
    decisions_figure,
    markets_figure,
    sentences_figure,
)
from rankwright.report.figures import save
from rankwright.workflow.job import begin

begin(snakemake)
measures = read_tables(snakemake.input.tables)
write_csv(snakemake.output.table, measures)
save(calibration_figure(measures), snakemake.output.figure)
save(decisions_figure(measures), snakemake.output.decisions)
save(markets_figure(measures), snakemake.output.markets)
save(sentences_figure(measures), snakemake.output.sentences)
