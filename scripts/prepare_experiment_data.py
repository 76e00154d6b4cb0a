"""Read one data set of an experiment."""

from rankwright.files import write_json
from rankwright.studies.design import source_from_dict
from rankwright.studies.sources import prepare
from rankwright.studies.storage import save_blocks
from rankwright.workflow.job import begin

begin(snakemake)
params = snakemake.params
source = source_from_dict(params.source)
prepared = prepare(source, params.limits["fewest_people"], params.seed, params.download)
save_blocks(snakemake.output.data, prepared.blocks)
write_json(snakemake.output.facts, prepared.facts._asdict())
