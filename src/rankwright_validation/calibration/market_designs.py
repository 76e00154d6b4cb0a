"""This module lists the kinds of survey of products that are simulated."""

from dataclasses import dataclass


@dataclass(frozen=True)
class MarketDesign:
    """This describes one kind of survey in which people pick one of three products, or none.

    Attributes:
        taste: The scale of the normally distributed differences between people.
        camps: The scale of the difference between two equal camps.
        heavy_tails: Whether those differences have Student's t with 4 degrees of freedom instead.
        consistency: If given, each person's part-worths are multiplied by a log-normal factor whose
            log has this standard deviation.
        price_skew: If given, the price's effect is log-normal, and its log has this standard
            deviation.
        price_lovers: The share of the people who take a high price for a sign of quality.
        ignoring: The share of the people who ignore the brand.
        threshold: The utility that is lost, on average, once the price passes a round number.
        balking: The share of the people who have that threshold.
        price_by_brand: How much more a unit of price counts for the first brand, on average.
        peak: If given, products also have a size, and the middle one gains this much on average.
        own_prices: Whether the first brand is never cheap, and the last is never dear.
        rented: Whether steel kettles are rented, so that their price does not apply and is 0.
        dual_response: Whether people must pick a product, and then say if they would buy it.
        shunned: Whether the last brand is so disliked that nobody ever chooses it.
        cheapest: Whether the price outweighs all else, in tasks without "none of these".
        normal_noise: Whether answers vary by normal noise, instead of the model's Gumbel noise.
        first_place: The utility that the first place on the screen adds.
        with_segments: Whether the slow search for segments is run, and its sentence checked.
    """

    title: str
    people: int = 300
    tasks: int = 10
    taste: float = 1.0
    camps: float = 0.0
    heavy_tails: bool = False
    consistency: float = 0.0
    price_skew: float = 0.0
    price_lovers: float = 0.0
    ignoring: float = 0.0
    threshold: float = 0.0
    balking: float = 1.0
    price_by_brand: float = 0.0
    peak: float = 0.0
    own_prices: bool = False
    rented: bool = False
    dual_response: bool = False
    shunned: bool = False
    cheapest: bool = False
    normal_noise: bool = False
    first_place: float = 0.0
    with_segments: bool = False

    def runs(self, asked: int) -> int:
        return max(asked // 4, 2)

    @property
    def is_straight(self) -> bool:
        """Whether no attribute has a bend or an interaction."""
        return not (self.threshold or self.price_by_brand or self.peak)

    @property
    def has_one_taste(self) -> bool:
        return not (self.taste or self.camps)


MARKET_DESIGNS = {
    "products": MarketDesign("A straight line, normal tastes", people=400, with_segments=True),
    "products-threshold": MarketDesign("A price threshold", people=400, threshold=1.2),
    "products-by-brand": MarketDesign("Price by brand", people=400, price_by_brand=0.07),
    "products-peak": MarketDesign("Best in the middle", peak=1.5),
    "products-own-prices": MarketDesign(
        "Brands at different prices", threshold=1.2, own_prices=True
    ),
    "products-camps": MarketDesign("Two camps", taste=0.5, camps=1, with_segments=True),
    "products-skewed": MarketDesign("Skewed price effects", price_skew=0.7),
    "products-very-skewed": MarketDesign(
        "Strongly skewed price effects", price_skew=1.0, with_segments=True
    ),
    "products-rented": MarketDesign("A price that does not always apply", rented=True),
    "products-dual": MarketDesign("A pick, then would you buy it", dual_response=True),
    "products-shunned": MarketDesign("A brand that nobody chooses", people=150, shunned=True),
    "products-cheapest": MarketDesign("Everybody picks the cheapest", people=150, cheapest=True),
    "products-few-tasks": MarketDesign("Four tasks each", tasks=4),
    "products-first-place": MarketDesign("A pull to the first place", people=150, first_place=0.5),
    "products-one-taste": MarketDesign("One taste", people=150, tasks=8, taste=0),
    "products-slight-bend": MarketDesign("A threshold too slight to be sure of", threshold=0.3),
    "products-slight-by-brand": MarketDesign("Slight price by brand", price_by_brand=0.02),
    "products-some-balk": MarketDesign("A third of the people balk", threshold=2.5, balking=0.33),
    "products-price-lovers": MarketDesign("A fifth like a high price", price_lovers=0.2),
    "products-ignoring": MarketDesign("Half ignore the brand", ignoring=0.5),
    "products-consistency": MarketDesign("People of different consistency", consistency=0.5),
    "products-heavy-tails": MarketDesign("A few extreme tastes", heavy_tails=True),
    "products-normal-noise": MarketDesign("Normal noise", normal_noise=True),
}


@dataclass(frozen=True)
class AdviceDesign:
    """This describes one kind of survey on which the advice of `optimize` is tried.

    Attributes:
        shared_error: The part of the error's variance that belongs to the attributes, so that like
            products share it. The rest is each product's own, as the fitted model assumes.
        has_many_features: Whether the products are those of `many_features.py`. Of `kettles`, only
            the number of people then counts.
    """

    kettles: MarketDesign
    shared_error: float = 0.0
    has_many_features: bool = False

    @property
    def title(self) -> str:
        return self.kettles.title


ADVICE_DESIGNS = {
    "advice": AdviceDesign(MARKET_DESIGNS["products"]),
    "advice-threshold": AdviceDesign(MARKET_DESIGNS["products-threshold"]),
    "advice-by-brand": AdviceDesign(MARKET_DESIGNS["products-by-brand"]),
    "advice-camps": AdviceDesign(MARKET_DESIGNS["products-camps"]),
    "advice-shared-error": AdviceDesign(MarketDesign("Like products share half their error"), 0.5),
    "advice-many-features": AdviceDesign(
        MarketDesign("Six small features", people=150), has_many_features=True
    ),
}
