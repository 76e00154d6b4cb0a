"""This module plots time and memory against the number of rankings."""

import pandas as pd
from matplotlib.figure import Figure

from rankwright.report.figures import panels, style


def scaling_curves(scaling: pd.DataFrame) -> Figure:
    figure, ((seconds, memory),) = panels(1, 2, (4.6, 3.3), sharex=True)
    for number, (step, of_step) in enumerate(scaling.groupby("step", sort=False)):
        seconds.loglog(of_step["rankings"], of_step["seconds"], label=step, **style(number))
        memory.semilogx(of_step["rankings"], of_step["peak_mb"], **style(number))
    seconds.set(xlabel="Rankings", ylabel="CPU seconds")
    memory.set(xlabel="Rankings", ylabel="Peak memory with reading (MB)", ylim=0)
    for axes in (seconds, memory):
        axes.grid(alpha=0.3)
    seconds.legend()
    return figure
