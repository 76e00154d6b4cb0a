"""Compare people's own scores with bayesm's in accuracy and time, on a MaxDiff survey."""

from pathlib import Path

from threadpoolctl import threadpool_limits

from rankwright.files import write_csv
from rankwright.workflow.job import begin
from rankwright_validation.benchmark.maxdiff import against_bayesm, made_up_maxdiff, read_maxdiff
from rankwright_validation.benchmark.timing import benchmark_table

begin(snakemake)
seed = snakemake.params.seed
if snakemake.input.survey:
    survey = read_maxdiff(snakemake.input.survey)
    title = Path(snakemake.input.survey).name
else:
    survey = made_up_maxdiff(seed)
    title = "a made-up MaxDiff survey"
with threadpool_limits(1):
    rows = benchmark_table(against_bayesm(survey, title, snakemake.params.rscript, seed))
write_csv(snakemake.output[0], rows)
