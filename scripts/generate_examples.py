"""Generate one replicate's example sets."""

from rankwright.papers.kamishima2007.generator import generate_examples, replicate_seed
from rankwright.workflow.job import begin

begin(snakemake)
seed = replicate_seed(snakemake.params.seed, snakemake.wildcards.replicate)
generate_examples(seed, **snakemake.params.grid).save(snakemake.output[0])
