"""This module simulates respondents, for `rankwright power` and for the calibration.

A person draws their tastes once. In each task an option's utility is its worth to them plus noise,
and they answer by the order of the utilities. With Gumbel noise that is the Plackett-Luce model.
"""

from collections.abc import Sequence

import numpy as np

from rankwright.arrays import Array


def draw_departures(
    n_people: int, n_terms: int, rng: np.random.Generator, degrees: int | None = None
) -> Array:
    """Return how each person (a row) departs from the mean: standard normal, or Student's t."""
    departures = rng.normal(size=(n_people, n_terms))
    if degrees:
        departures /= np.sqrt(rng.chisquare(degrees, (n_people, 1)) / degrees)
    return departures


def worths_to(tastes: Array, person: Array, terms: Array, amounts: Array | float = 1.0) -> Array:
    """Return each option's worth to the person who sees it, with a row for each task.

    Args:
        tastes: Each person's scores or part-worths.
        person: Who answers each task.
        terms: The columns of `tastes` that make up each option, as task × position × part. An
            item has one part, and a product one for each attribute.
        amounts: How much of each part the option has, such as its price.
    """
    return np.asarray((tastes[person[:, None, None], terms] * amounts).sum(axis=2))


def draw_noise(
    shape: tuple[int, ...], rng: np.random.Generator, normal_sd: float | None = None
) -> Array:
    """Return the random part of each utility: Gumbel, or else normal with this spread."""
    return rng.normal(0, normal_sd, shape) if normal_sd else rng.gumbel(size=shape)


def ranks_given(utilities: Array, tiers: Sequence[int] = ()) -> Array:
    """Return each option's rank in its task (a row), from 1.

    `tiers` has the sizes of the tied groups that an answer makes, best first. A MaxDiff task of
    four has (1, 2, 1), and a choice among three has (1, 2). By default nothing is tied.
    """
    places = np.argsort(np.argsort(-utilities, axis=1), axis=1)
    return 1 + (np.repeat(np.arange(len(tiers)), tiers)[places] if tiers else places)
