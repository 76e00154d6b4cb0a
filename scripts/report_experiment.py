"""Write an experiment's tables, figure and report."""

from pathlib import Path

from rankwright.experiments.problems import Facts
from rankwright.experiments.protocol import Protocol
from rankwright.files import read_json
from rankwright.report.experiment_page import save_results
from rankwright.studies.outcomes import Outcome
from rankwright.studies.summary import Tables
from rankwright.workflow.job import begin

begin(snakemake)
params = snakemake.params
outcomes = [Outcome.load(path) for path in snakemake.input.outcomes]
tables = Tables(outcomes, params.ordering, params.control)
facts = [Facts(**read_json(path)) for path in snakemake.input.facts]
folder = Path(snakemake.output.page).parent
save_results(folder, params.title, Protocol(**params.protocol), tables, facts, params.seed)
