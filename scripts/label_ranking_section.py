"""Write the report's section on label ranking."""

import pandas as pd

from rankwright.files import read_json, read_tables
from rankwright.papers.verdicts import SENSITIVITY_COLUMNS, read_comparison
from rankwright.report.label_ranking_section import LabelRankingTables, label_ranking_section
from rankwright.workflow.job import begin

begin(snakemake)
inputs = snakemake.input
params = snakemake.params
tables = LabelRankingTables(
    comparison=read_comparison(inputs.comparison),
    losses=pd.read_csv(inputs.losses),
    tests=pd.read_csv(inputs.tests),
    centres=pd.read_csv(inputs.centres),
    sizes=pd.read_csv(inputs.sizes),
    sensitivity=read_tables(inputs.sensitivity, SENSITIVITY_COLUMNS),
    seconds=pd.DataFrame(row for path in inputs.seconds for row in read_json(path)),
)
section = label_ranking_section(
    tables,
    figures={"missing": inputs.missing, "ranks": inputs.ranks},
    maps=dict(zip(params.mapped, inputs.maps, strict=True)),
    settings=params.settings,
    seed=params.seed,
)
section.save(snakemake.output[0])
