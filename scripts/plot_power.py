"""Plot a planned study's power against its size."""

import pandas as pd

from rankwright.files import read_json
from rankwright.report.power_page import save_power_figure
from rankwright.workflow.job import begin

begin(snakemake)
save_power_figure(pd.DataFrame(read_json(snakemake.input.curves)), snakemake.output)
