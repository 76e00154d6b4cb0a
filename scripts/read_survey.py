"""Read a survey's files."""

from rankwright.options import InputOptions
from rankwright.survey.inputs.loading import load_inputs
from rankwright.survey.question import resolve
from rankwright.survey.storage import save_result
from rankwright.workflow.job import begin

begin(snakemake)
options = dict(snakemake.params.settings)
file = options.pop("file")
screening_seed = options.pop("screening_seed", None)
inputs = load_inputs(file, InputOptions(**options))
if screening_seed is not None:
    inputs = resolve("screening:without_careless")(inputs, screening_seed)
save_result(snakemake.output.survey, inputs.survey)
save_result(snakemake.output.reading, inputs.account)
