"""Measure how well own scores and segments predict SUSHI's hidden items."""

from threadpoolctl import threadpool_limits

from rankwright.files import write_csv
from rankwright.papers.sushi import read_sushi
from rankwright.workflow.job import begin
from rankwright_validation.benchmark.individuals import against_the_consensus
from rankwright_validation.benchmark.timing import benchmark_table

begin(snakemake)
sushi = read_sushi(snakemake.params.source)
with threadpool_limits(1):
    write_csv(
        snakemake.output[0], benchmark_table(against_the_consensus(sushi, snakemake.params.seed))
    )
