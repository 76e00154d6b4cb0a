"""A survey's tables, summary and model."""

from pathlib import Path

from rankwright.files import read_json, write_csv, write_json
from rankwright.steps.job import begin
from rankwright.survey.data import Survey
from rankwright.survey.model import build_model
from rankwright.survey.tables import all_tables, summary

begin(snakemake)
results = {Path(path).stem: read_json(path) for path in snakemake.input.results}
folder = Path(snakemake.output[0]).parent
for name, table in all_tables(results, Survey.load(snakemake.input.survey).rankings).items():
    write_csv(folder / name, table)
write_json(folder / "summary.json", summary(results))
write_json(folder / "model.json", build_model(results))
