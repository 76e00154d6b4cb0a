"""Write the report's section on ordering."""

import pandas as pd

from rankwright.files import read_tables
from rankwright.papers.verdicts import read_comparison
from rankwright.report.ordering_section import SushiTables, ordering_section
from rankwright.workflow.job import begin

begin(snakemake)
inputs = snakemake.input
comparison = read_comparison(inputs.comparison)
sushi = None
if inputs.get("sushi_comparison"):
    comparison = pd.concat([comparison, read_comparison(inputs.sushi_comparison)])
    sushi = SushiTables(pd.read_csv(inputs.sushi_means), pd.read_csv(inputs.sushi_subsets))
section = ordering_section(
    comparison,
    read_tables(inputs.sensitivity),
    sushi,
    figures={"length": inputs.length, "n_orders": inputs.n_orders, "noise": inputs.noise},
    grid=snakemake.params.grid,
    settings=snakemake.params.settings,
    seed=snakemake.params.seed,
)
section.save(snakemake.output[0])
