"""Tables 3 to 7 with verdicts."""

import pandas as pd

from rankwright.evaluation.kamishima import compare
from rankwright.files import write_csv
from rankwright.steps.job import begin

begin(snakemake)
scores, tests, published = map(pd.read_csv, snakemake.input)
comparison = compare(scores, tests, published, snakemake.params.grid)
write_csv(snakemake.output.comparison, comparison)
for number, path in enumerate(snakemake.output.tables, 3):
    write_csv(path, comparison[comparison["table"] == str(number)])
