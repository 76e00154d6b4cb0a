"""The effects of a survey's attributes."""

from rankwright.files import read_json, write_json
from rankwright.steps.job import begin
from rankwright.survey.attributes import fit_attributes
from rankwright.survey.data import Survey

begin(snakemake)
survey, consensus = Survey.load(snakemake.input[0]), read_json(snakemake.input[1])
write_json(snakemake.output[0], fit_attributes(survey, consensus))
