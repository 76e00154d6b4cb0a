"""SUSHI set A as a label-ranking data set."""

from rankwright.datasets.sushi import read_sushi
from rankwright.files import write_arrays
from rankwright.rankings.data import ranks_of
from rankwright.steps.job import begin

begin(snakemake)
sushi = read_sushi(snakemake.params.source)
arrays = {"features": sushi.respondents.to_numpy(), "ranks": ranks_of(sushi.orders_a)}
write_arrays(snakemake.output[0], arrays)
