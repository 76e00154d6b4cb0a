"""Time the analysis of a large file of pairs, and compare its fit with the peers'."""

import tempfile
from pathlib import Path

import pandas as pd

from rankwright.files import write_csv
from rankwright.workflow.job import begin
from rankwright_validation.benchmark.pairs import (
    against_pair_packages,
    draw_pairs,
    from_file_to_errors,
    write_log,
)
from rankwright_validation.benchmark.peers import Installation, started
from rankwright_validation.benchmark.timing import benchmark_table, peak_megabytes, timed

begin(snakemake)
seed = snakemake.params.seed
orders = draw_pairs(snakemake.params.n_pairs, seed)
with (
    started(Installation.load(snakemake.input.peers)) as peers,
    tempfile.TemporaryDirectory() as folder,
):
    log = Path(folder) / "pairs.csv"
    write_log(log, orders)
    seconds = timed(lambda: from_file_to_errors(log, seed)).seconds
    whole = {"pairs": len(orders), "seconds": seconds, "peak_mb": peak_megabytes()}
    write_csv(snakemake.output.whole, pd.DataFrame([whole]))
    write_csv(snakemake.output.lines, benchmark_table(against_pair_packages(orders, peers)))
