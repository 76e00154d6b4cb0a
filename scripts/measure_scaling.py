"""Measure one step's time and memory on a survey of one size."""

import pandas as pd
from threadpoolctl import threadpool_limits

from rankwright.files import write_csv
from rankwright.workflow.job import begin
from rankwright_validation.benchmark.scaling import measure, measure_reading
from rankwright_validation.benchmark.timing import peak_megabytes

begin(snakemake)
step = snakemake.wildcards.step
size = snakemake.wildcards.size
if step == "reading":
    measured = measure_reading(snakemake.input[0], snakemake.params.baseline)
else:
    with threadpool_limits(1):
        seconds = measure(step, snakemake.input[0], snakemake.params.seed)
    measured = pd.DataFrame([{"step": step, "seconds": seconds, "peak_mb": peak_megabytes()}])
measured.insert(1, "rankings", size)
write_csv(snakemake.output[0], measured)
