"""Try every subset of SUSHI's attributes."""

from rankwright.datasets.sushi import read_sushi
from rankwright.evaluation.kamishima_sushi import search_subsets
from rankwright.evaluation.methods import build
from rankwright.files import write_csv
from rankwright.steps.job import begin

begin(snakemake)
params = snakemake.params
subsets = search_subsets(build(params.method), read_sushi(params.source), params.seed)
write_csv(snakemake.output[0], subsets.assign(method=params.method["name"]))
