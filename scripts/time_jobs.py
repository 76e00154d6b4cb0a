"""Sum the jobs' times by rule and method."""

from pathlib import Path

from rankwright.files import write_csv
from rankwright.workflow.job import begin
from rankwright_validation.benchmark.job_times import job_times

begin(snakemake)
times = job_times(map(Path, snakemake.params.files))
write_csv(snakemake.output[0], times)
print(times.head(20).to_string(index=False))
print(f"All {times['jobs'].sum()} jobs took {times['seconds'].sum():.0f} seconds together.")
