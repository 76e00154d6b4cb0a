"""The report's ordering section."""

import math

import pandas as pd

from rankwright.evaluation.kamishima import PAPER_GRID
from rankwright.report.assemble import read_comparison, write_section
from rankwright.report.sections import ordering_section
from rankwright.steps.job import begin

begin(snakemake)
inputs, grid = snakemake.input, snakemake.params.grid
comparison = pd.concat(map(read_comparison, inputs.comparisons))
html = ordering_section(
    comparison,
    pd.read_csv(inputs.replicates),
    [pd.read_csv(path) for path in inputs.sushi],
    figures=inputs.figures,
    seed=snakemake.params.seed,
    n_sets=math.prod(len(sizes) if isinstance(sizes, list) else sizes for sizes in grid.values()),
    paper_grid=grid == PAPER_GRID,
)
covers = ["ordering", "ordering on sushi"] if inputs.sushi else ["ordering"]
write_section(snakemake.output[0], html, covers, "kamishima2007", comparison)
