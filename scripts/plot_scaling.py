"""Gather and plot time and memory against size."""

from rankwright.files import read_tables, write_csv
from rankwright.report.figures import save
from rankwright.workflow.job import begin
from rankwright_validation.benchmark.figures import scaling_curves

begin(snakemake)
scaling = read_tables(snakemake.input.tables)
scaling["growth"] = scaling["seconds"] / scaling.groupby("step")["seconds"].shift()
write_csv(snakemake.output.table, scaling)
save(scaling_curves(scaling), snakemake.output.figure)
