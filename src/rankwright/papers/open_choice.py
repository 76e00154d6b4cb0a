"""An open choice is a detail that a paper does not state, such as how it breaks ties."""

from dataclasses import dataclass


@dataclass(frozen=True)
class OpenChoice:
    """Describes an open choice. Each sensible way to settle it is called a reading.

    The verdicts use one reading, and sensitivity.csv shows how the results change under the others.
    Each paper has a subclass, which says how those other readings are run.

    Attributes:
        title: The question that the paper does not answer.
        used: The reading that the verdicts use.
        reason: Why the verdicts use that reading.
    """

    title: str
    used: str
    reason: str
