"""Compare people's own scores with the peers' in accuracy and time, on a MaxDiff survey."""

from pathlib import Path

from rankwright.files import write_csv
from rankwright.workflow.job import begin
from rankwright_validation.benchmark.held_out_tasks import OtherPackages
from rankwright_validation.benchmark.maxdiff import against_peers, made_up_maxdiff, read_maxdiff
from rankwright_validation.benchmark.peers import Installation, started
from rankwright_validation.benchmark.timing import benchmark_table

begin(snakemake)
seed = snakemake.params.seed
if snakemake.input.survey:
    survey = read_maxdiff(snakemake.input.survey)
    title = Path(snakemake.input.survey).name
else:
    survey = made_up_maxdiff(seed)
    title = "a made-up MaxDiff survey"
with started(Installation.load(snakemake.input.peers)) as peers:
    others = OtherPackages(snakemake.params.rscript, peers)
    rows = benchmark_table(against_peers(survey, title, others, seed))
write_csv(snakemake.output[0], rows)
