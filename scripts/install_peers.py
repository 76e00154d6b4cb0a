"""Install the peers in an environment of their own."""

from rankwright.workflow.job import begin
from rankwright_validation.benchmark.peers import install_peers

begin(snakemake)
installed = install_peers(snakemake.params.python, snakemake.input[0], snakemake.output.folder)
for note in installed.notes:
    print(f"rankwright: {note}")
installed.save(snakemake.output.record)
