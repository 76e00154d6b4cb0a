"""Read one data set of an experiment."""

from rankwright.files import write_json
from rankwright.studies.design import source_from_dict
from rankwright.studies.sources import prepare
from rankwright.studies.storage import save_blocks
from rankwright.workflow.job import begin

begin(snakemake)
params = snakemake.params
prepared = prepare(source_from_dict(params.source), params.n_folds, params.seed, params.download)
save_blocks(snakemake.output.data, prepared.blocks)
write_json(snakemake.output.facts, prepared.facts._asdict())
