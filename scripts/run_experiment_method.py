"""Cross-validate one method of an experiment on one data set."""

from rankwright.experiments.fold_maker import FoldMaker
from rankwright.experiments.protocol import Protocol
from rankwright.studies.design import Contender
from rankwright.studies.isolation import TrialFiles, run_in_subprocess
from rankwright.studies.storage import load_blocks
from rankwright.workflow.job import begin, progress

begin(snakemake)
params = snakemake.params
blocks = load_blocks(snakemake.input[0], params.ordering)
fold_maker = FoldMaker(params.dataset, blocks, Protocol(**params.protocol), params.seed)
files = TrialFiles(snakemake.output.outcome, snakemake.output.predictions, snakemake.log[0])
run_in_subprocess(fold_maker, Contender(**params.contender), progress, files)
