"""Write the table of benchmarks, and the report's section on them."""

import pandas as pd

from rankwright.files import read_tables, write_csv
from rankwright.report.assemble import Section
from rankwright.report.pages import render
from rankwright.workflow.job import begin
from rankwright_validation.benchmark.peers import Installation
from rankwright_validation.benchmark.timing import benchmark_table

begin(snakemake)
inputs = dict(snakemake.input)
lines = read_tables(inputs["lines"]) if inputs["lines"] else benchmark_table([])
write_csv(snakemake.output.table, lines)
html = render(
    "benchmark.html",
    lines=lines.to_dict("records"),
    peers=Installation.load(inputs["peers"]) if "peers" in inputs else Installation("", {}, []),
    tests=pd.read_csv(inputs["tests"]) if "tests" in inputs else None,
    scaling=pd.read_csv(inputs["scaling"]) if "scaling" in inputs else None,
    partworths=read_tables(inputs.get("partworths", [])),
    features=read_tables(inputs["features"]) if inputs["features"] else None,
    figure=inputs.get("figure"),
)
Section(html, covers=["benchmark"]).save(snakemake.output.section)
