"""Load or generate one label-ranking data set."""

from pkgutil import resolve_name

from rankwright.experiments.datasets import Request
from rankwright.workflow.job import begin

begin(snakemake)
load = resolve_name(snakemake.params.loader)
load(Request(**snakemake.params.request)).as_problem().save(snakemake.output[0])
