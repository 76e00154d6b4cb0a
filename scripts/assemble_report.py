"""The replication report."""

from rankwright.files import write_csv, write_text
from rankwright.report.assemble import assemble
from rankwright.steps.job import begin

begin(snakemake)
params = snakemake.params
page, verdicts = assemble(params.sections, params.surveys, params.version)
write_text(snakemake.output.page, page)
write_csv(snakemake.output.verdicts, verdicts)
