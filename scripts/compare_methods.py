"""Compare methods on a survey."""

from rankwright.arrays import stream
from rankwright.files import write_json
from rankwright.steps.job import begin
from rankwright.survey.comparison import compare_methods
from rankwright.survey.data import Survey

begin(snakemake)
survey, rng = Survey.load(snakemake.input[0]), stream(snakemake.params.seed, "comparison")
write_json(snakemake.output[0], compare_methods(survey, snakemake.params.methods, rng))
