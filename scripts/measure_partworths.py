"""Measure the time and memory that part-worths take for a given number of people."""

from threadpoolctl import threadpool_limits

from rankwright.files import write_lines
from rankwright.workflow.job import begin
from rankwright_validation.benchmark.conjoint import large_survey, time_partworths
from rankwright_validation.benchmark.timing import peak_megabytes

begin(snakemake)
n_people = int(snakemake.wildcards.size)
seed = snakemake.params.seed
with threadpool_limits(1):
    seconds = time_partworths(large_survey(n_people, seed), seed)
row = (n_people, seconds, peak_megabytes())
write_lines(snakemake.output[0], ["people", "seconds", "peak_mb"], [row])
