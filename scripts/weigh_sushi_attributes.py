"""TR's weights for Table 9."""

from rankwright.datasets.sushi import read_sushi
from rankwright.evaluation.kamishima_sushi import PAPER_ATTRIBUTES, early_rankings, table_nine
from rankwright.evaluation.methods import build
from rankwright.files import write_csv
from rankwright.steps.job import begin

begin(snakemake)
sushi = read_sushi(snakemake.params.source)
model = build(snakemake.params.method).fit(early_rankings(sushi), sushi.items[PAPER_ATTRIBUTES])
write_csv(snakemake.output[0], table_nine(model.weights_))
