"""Paired t-tests against CC."""

from rankwright.evaluation.kamishima import t_tests
from rankwright.files import read_tables, write_csv
from rankwright.steps.job import begin

begin(snakemake)
write_csv(snakemake.output[0], t_tests(read_tables(snakemake.input)))
