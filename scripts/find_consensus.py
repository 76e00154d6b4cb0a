"""A survey's consensus."""

from rankwright.arrays import stream
from rankwright.files import write_json
from rankwright.steps.job import begin
from rankwright.survey.consensus import find_consensus
from rankwright.survey.data import Survey

begin(snakemake)
rankings = Survey.load(snakemake.input[0]).rankings
write_json(snakemake.output[0], find_consensus(rankings, stream(snakemake.params.seed, "places")))
