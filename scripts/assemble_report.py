"""Write one target's report, from that target's sections only."""

from pathlib import Path

from rankwright.report.assemble import Section, assemble
from rankwright.workflow.job import begin

begin(snakemake)
surveys = snakemake.input.surveys
paths = {Path(path).parent.name: path for path in surveys}
sections = {Path(path).parent.name: Section.load(path) for path in snakemake.input.sections}
report = assemble(sections, paths, snakemake.params.version)
report.save(snakemake.output.page, snakemake.output.verdicts, snakemake.output.sensitivity)
