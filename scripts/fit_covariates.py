"""The effects of a survey's covariates."""

import numpy as np

from rankwright.arrays import stream
from rankwright.files import read_json, write_json
from rankwright.steps.job import begin
from rankwright.survey.covariates import fit_covariates
from rankwright.survey.data import Survey

begin(snakemake)
survey, rng = Survey.load(snakemake.input[0]), stream(snakemake.params.seed, "covariates")
groups = np.array(read_json(snakemake.input[1])["items"]["group"])
write_json(snakemake.output[0], fit_covariates(survey, groups, rng))
