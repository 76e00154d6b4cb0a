"""The table of benchmarks, and the report's section on them."""

import pandas as pd

from rankwright.benchmark.timing import table
from rankwright.files import read_json, read_tables, write_csv
from rankwright.report.assemble import write_section
from rankwright.report.pages import render
from rankwright.steps.job import begin

begin(snakemake)
inputs = snakemake.input
lines = read_tables(inputs.lines) if inputs.lines else table([])
write_csv(snakemake.output.table, lines)
html = render(
    "benchmark.html",
    lines=lines.to_dict("records"),
    peers=read_json(inputs.peers[0]) if inputs.peers else {"versions": {}, "notes": []},
    tests=pd.read_csv(inputs.tests[0]) if inputs.tests else None,
    scaling=pd.read_csv(inputs.scaling[0]) if inputs.scaling else None,
    figures=inputs.scaling[1:],
)
write_section(snakemake.output.section, html, ["benchmark"])
