"""Analyse the simulated surveys of one size."""

import pandas as pd

from rankwright.files import write_csv
from rankwright.planning.sample_size import analyse_surveys
from rankwright.planning.study import plan_study
from rankwright.workflow.job import begin

begin(snakemake)
study = plan_study(**snakemake.params.study)
write_csv(snakemake.output[0], analyse_surveys(study, pd.read_csv(snakemake.input.answers)))
