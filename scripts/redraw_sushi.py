"""Score one method on many draws of SUSHI's respondents, and on each subset of attributes."""

from rankwright.experiments.learner import Learner
from rankwright.experiments.methods import OrderingEntry
from rankwright.files import write_arrays, write_csv
from rankwright.papers.kamishima2007.sushi_experiment import rho_in_draws, search_subsets
from rankwright.papers.sushi import read_sushi
from rankwright.workflow.job import begin

begin(snakemake)
params = snakemake.params
learner = Learner.of(OrderingEntry(**params.entry))
sushi = read_sushi(params.source)
write_arrays(snakemake.output.draws, rho_in_draws(learner, sushi, params.sample, params.seed))
subsets = search_subsets(learner, sushi, params.sample, params.seed)
write_csv(snakemake.output.subsets, subsets.assign(method=params.name))
