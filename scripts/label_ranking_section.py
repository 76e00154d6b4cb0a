"""The report's label-ranking section."""

import pandas as pd

from rankwright.datasets.names import REAL, SYNTHETIC
from rankwright.files import read_json
from rankwright.report.assemble import read_comparison, write_section
from rankwright.report.sections import label_ranking_section
from rankwright.steps.job import begin

begin(snakemake)
inputs, params = snakemake.input, snakemake.params
comparison = read_comparison(inputs.comparison)
losses, tests, centres, sizes = map(pd.read_csv, inputs.tables)
html = label_ranking_section(
    comparison,
    losses,
    tests,
    pd.DataFrame(line for path in inputs.seconds for line in read_json(path)),
    centres=centres,
    sizes=sizes,
    figures=inputs.figures,
    maps=dict(zip(params.mapped, inputs.maps, strict=True)),
    seed=params.seed,
    settings=params.settings,
)
parts = {"label ranking": SYNTHETIC, "label ranking on real data": REAL}
covers = [part for part, names in parts.items() if set(names) <= set(sizes["dataset"])]
write_section(snakemake.output[0], html, covers, "grbovic2012", comparison)
