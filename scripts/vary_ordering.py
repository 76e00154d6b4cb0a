"""Run one method under the readings of one choice that the ordering paper leaves open."""

from rankwright.experiments.methods import OrderingEntry
from rankwright.files import write_csv
from rankwright.papers.kamishima2007.alternatives import ReadingInputs, try_readings
from rankwright.papers.kamishima2007.open_choice import OrderingChoice
from rankwright.workflow.job import begin

begin(snakemake)
params = snakemake.params
choice = OrderingChoice.from_dict(params.choice)
inputs = ReadingInputs(
    method_name=params.name,
    entry=OrderingEntry(**params.entry),
    variants=choice.methods[params.name],
    grid=params.grid,
    sushi_source=params.source,
    sushi_sample=params.sample,
    seed=params.seed,
)
write_csv(snakemake.output[0], try_readings(choice, inputs, params.paper))
