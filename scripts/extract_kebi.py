"""Take one KEBI set out of the wheel."""

from rankwright.datasets.kebi import read_kebi
from rankwright.files import write_arrays
from rankwright.steps.job import begin

begin(snakemake)
features, ranks = read_kebi(
    snakemake.input[0], snakemake.wildcards.dataset, snakemake.wildcards.reading
)
write_arrays(snakemake.output[0], {"features": features, "ranks": ranks})
