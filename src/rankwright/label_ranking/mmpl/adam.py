"""Adam (Kingma and Ba 2015) scales each gradient step by the size of the recent gradients."""

import math

import numpy as np

from rankwright.arrays import Array

# These are the paper's 1 − β₁ and 1 − β₂: the weight of a new gradient in each running mean.
MEAN_RENEWAL = 0.1
SQUARE_RENEWAL = 0.001


class Adam:
    """Updates one array of parameters in place."""

    def __init__(self, parameters: Array) -> None:
        self.parameters = parameters
        self.mean = np.zeros_like(parameters)
        self.mean_square = np.zeros_like(parameters)
        self.steps = 0

    def ascend(self, gradient: Array, rate: float) -> None:
        """Take the step θ ← θ + rate × mean / √(mean square), with both means bias-corrected."""
        self.steps += 1
        self.mean += MEAN_RENEWAL * (gradient - self.mean)
        self.mean_square += SQUARE_RENEWAL * (gradient**2 - self.mean_square)
        mean_correction = 1 - (1 - MEAN_RENEWAL) ** self.steps
        square_correction = 1 - (1 - SQUARE_RENEWAL) ** self.steps
        step_size = rate * (math.sqrt(square_correction) / mean_correction)
        self.parameters += step_size * self.mean / (np.sqrt(self.mean_square) + 1e-8)
