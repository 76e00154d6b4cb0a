"""These are the sample sizes that `rankwright power` takes, and those that it simulates."""

from collections.abc import Iterable

USUAL_SIZES = (50, 100, 200, 400, 800)
FEWEST_PEOPLE = 10
MOST_PEOPLE = 20_000
# The errors and biases change slowly with the size, so a few sizes stand for all.
_SIMULATED = (30, 100, 300, 1200)


def simulated_sizes(asked: Iterable[int]) -> list[int]:
    return sorted({min(*asked, _SIMULATED[0]), *_SIMULATED})


def surveys_at(size: int, is_of_items: bool) -> int:
    """Return how many surveys to simulate, most where they are small and quick."""
    return 60_000 // (size + 500) if is_of_items else 4_000 // (size + 25)


def sizes_to_plot(asked: list[int]) -> list[int]:
    """Return the sizes that were asked for, and others that make a smooth curve up to them."""
    least, most = simulated_sizes(asked)[0], max(asked)
    return sorted({*asked, *range(least, most, max(most // 100, 1))})
