"""A survey's segments."""

from rankwright.arrays import stream
from rankwright.files import write_json
from rankwright.steps.job import begin
from rankwright.survey.data import Survey
from rankwright.survey.segments import find_segments

begin(snakemake)
survey, rng = Survey.load(snakemake.input[0]), stream(snakemake.params.seed, "segments")
write_json(snakemake.output[0], find_segments(survey, snakemake.params.n_segments, rng))
