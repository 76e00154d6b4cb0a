"""Run one method under the readings of one choice that the slides leave open."""

import pandas as pd

from rankwright.files import read_tables, write_csv
from rankwright.papers.grbovic2012.open_choice import RankerChoice
from rankwright.papers.grbovic2012.sensitivity import other_readings, sensitivity
from rankwright.workflow.job import begin, progress
from rankwright.workflow.ranker_jobs import ranker_tasks

begin(snakemake)
inputs = snakemake.input
params = snakemake.params
choice = RankerChoice.from_dict(params.choice)
others = []
files = list(zip(choice.datasets, inputs.data, strict=True))
for dataset, data in progress(files, f"{choice.title}: {params.name}"):
    main = ranker_tasks(params, dataset, data, params.offered[dataset])
    others.append(other_readings(choice, main, *params.loaders[dataset]))
published = pd.read_csv(inputs.published)
rows = sensitivity(params.paper, choice, read_tables(inputs.main), pd.concat(others), published)
write_csv(snakemake.output[0], rows)
