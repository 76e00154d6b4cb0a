"""This module lists the kinds of survey of products that are simulated."""

from dataclasses import dataclass


@dataclass(frozen=True)
class MarketDesign:
    """This describes one kind of survey in which people pick one of three products, or none.

    Attributes:
        taste: The scale of the normally distributed differences between people.
        camps: The scale of the difference between two equal camps.
        price_skew: If given, the price's effect is log-normal, and its log has this standard
            deviation.
        first_place: The utility that the first place on the screen adds.
    """

    title: str
    people: int = 300
    tasks: int = 10
    taste: float = 1.0
    camps: float = 0.0
    price_skew: float = 0.0
    first_place: float = 0.0

    def runs(self, asked: int) -> int:
        return max(asked // 4, 2)


MARKET_DESIGNS = {
    "products": MarketDesign("Normal tastes"),
    "products-camps": MarketDesign("Two camps", taste=0.5, camps=1),
    "products-skewed": MarketDesign("Skewed price effects", price_skew=0.7),
    "products-few-tasks": MarketDesign("Four tasks each", tasks=4),
    "products-first-place": MarketDesign("A pull to the first place", people=150, first_place=0.5),
    "products-one-taste": MarketDesign("One taste", people=150, tasks=8, taste=0),
}
