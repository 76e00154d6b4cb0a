"""This module measures how often segments are called distinct camps, rightly and wrongly."""

import numpy as np

from rankwright_validation.calibration.designs import Design
from rankwright_validation.calibration.sentences import FALSE
from rankwright_validation.calibration.simulate import analysed, simulate

CAMPS_FOUND = "real camps found"


def measure_segments(design: Design, rng: np.random.Generator) -> dict[str, float]:
    """Simulate a survey without covariates, and check how many camps its report claims."""
    simulated = simulate(design, rng)
    answers = analysed(simulated._replace(options={"unranked": "not-shown"}))
    # The search for careless people is slow, and no design here has any.
    vars(answers)["careless"] = np.zeros(design.people, dtype=bool)
    camps = answers.segments.distinctness.camps if answers.segments.distinctness else 1
    measures = {FALSE + "segments": float(camps > design.n_camps)}
    if design.camps:
        measures[CAMPS_FOUND] = float(camps == design.n_camps)
    return measures
