"""Plot Spearman's ρ against the length of the orders, their number and the noise."""

from rankwright.files import read_tables
from rankwright.report.figures import save
from rankwright.report.ordering_figures import rho_by, rho_by_noise
from rankwright.workflow.job import begin

begin(snakemake)
scores = read_tables(snakemake.input.tables)
save(rho_by(scores, "length", "Length of the orders"), snakemake.output.length)
save(rho_by(scores, "n_orders", "Number of orders, N"), snakemake.output.n_orders)
save(rho_by_noise(scores), snakemake.output.noise)
