"""Evaluate one method on SUSHI."""

from rankwright.datasets.sushi import read_sushi
from rankwright.evaluation.kamishima_sushi import rho_by_case
from rankwright.evaluation.methods import build
from rankwright.files import write_csv
from rankwright.steps.job import begin

begin(snakemake)
params = snakemake.params
protocols = ["leave-one-out"] * params.method["every_setting"] + ["10-fold", "unseen-items"]
cases = rho_by_case(build(params.method), read_sushi(params.source), protocols, params.seed)
write_csv(snakemake.output[0], cases.assign(method=params.method["name"]))
