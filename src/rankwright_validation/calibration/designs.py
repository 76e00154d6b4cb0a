"""This module lists the kinds of survey that are simulated. Most break the Plackett-Luce model."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from rankwright_validation.calibration.market_designs import MARKET_DESIGNS, MarketDesign

Column: TypeAlias = Literal[
    "coin", "rare categories", "proxy", "wave", "price", "attribute", "topic"
]
Shape: TypeAlias = Literal["normal", "skewed", "heavy-tailed"]
Measured: TypeAlias = Literal["consensus", "decisions", "segments"]


@dataclass(frozen=True)
class Design:
    """This describes one kind of survey of items.

    Attributes:
        title: The design's name in the table and the plot.
        spread: The items' true scores run evenly from this down to minus this.
        rankings_each: How many rankings each person gives.
        shown: How many items a ranking compares, drawn at random. By default it compares all.
        tiers: The sizes of the tied groups that the items are sorted into, best first.
        top: If given, only this many items are listed, and the rest rank below them.
        draw_margin: Two items whose utilities are closer than this are a draw.
        taste: The standard deviation of a person's own score for an item.
        shape: How tastes are distributed. Skewed ones lie mostly along one direction.
        consistency: The standard deviation of the log of the factor on all of a person's scores.
        fatigue: By how much a person's last ranking is noisier than their first, as a share of it.
        similarity: The share of the noise's variance that the best three items have in common, so
            that they substitute for each other.
        camps: Two equal camps add and subtract scores that run from this to minus this.
        prompts: How many prompts the rankings are about. By default there are none.
        prompt_taste: The standard deviation of a prompt's own score for an item.
        uneven_items: Only so many of the first items vary by prompt. By default all do.
        outcast: The last item's score is this much lower, and the first item's `idol` higher.
        weight_mean: The mean of the log-normal sampling weights. By default there are no weights.
        weighted_taste: How far the first item's score rises with a person's log weight.
        rare_item: Whether only the first person is shown the last item.
        late_item: Whether only those whose coin shows heads are shown the last item.
        counted: Whether people who gave the same answers share one row, with a count.
        column: The column that is tested. It has no true effect, unless `effect` is given. A "coin"
            splits people into heads and tails. A "proxy" is correlated with another covariate,
            which does matter. A "topic" splits the prompts in half.
        effect: Heads on the "coin" add this to one item's score, and take it from another's.
        measured: What is checked: the "consensus" and the column, the "decisions" that own scores,
            shares and menus support, or only the claim of "segments".
        slowness: The number of runs that was asked for is divided by this.
        normal_noise: Whether answers vary by normal noise, instead of the model's Gumbel noise.
    """

    title: str
    people: int = 300
    items: int = 7
    spread: float = 1.0
    rankings_each: int = 1
    shown: int | None = None
    tiers: tuple[int, ...] = ()
    top: int | None = None
    draw_margin: float = 0.0
    taste: float = 0.0
    shape: Shape = "normal"
    consistency: float = 0.0
    fatigue: float = 0.0
    similarity: float = 0.0
    camps: float = 0.0
    prompts: int = 0
    prompt_taste: float = 0.0
    uneven_items: int | None = None
    outcast: float = 0.0
    idol: float = 0.0
    weight_mean: float | None = None
    weighted_taste: float = 0.0
    rare_item: bool = False
    late_item: bool = False
    counted: bool = False
    column: Column = "coin"
    effect: float = 0.0
    measured: Measured = "consensus"
    slowness: int = 1
    normal_noise: bool = False

    def runs(self, asked: int) -> int:
        return max(asked // self.slowness, 2)

    @property
    def n_camps(self) -> int:
        return 2 if self.camps else 1

    @property
    def shares_one_model(self) -> bool:
        """Whether the planted scores are what the consensus estimates."""
        departures = (self.draw_margin, self.taste, self.camps, self.weighted_taste, self.effect)
        of_noise = (self.consistency, self.fatigue, self.similarity, self.prompt_taste)
        return not any(departures + of_noise) and self.column != "proxy"


DESIGNS = {
    "one-taste": Design("One taste"),
    "three-tiers": Design("Three tiers", tiers=(2, 3, 2)),
    "large-ties": Design("Three tiers of eight", people=150, items=24, tiers=(8, 8, 8)),
    "top-three": Design("Top three, own tastes", top=3, taste=1),
    "maxdiff": Design(
        "MaxDiff, own tastes",
        people=100,
        items=10,
        rankings_each=8,
        shown=4,
        tiers=(1, 2, 1),
        taste=1,
    ),
    "weights": Design("Sampling weights, mean 1", weight_mean=1),
    "population-weights": Design("Sampling weights, population scale", weight_mean=50_000),
    "telling-weights": Design("Weights that go with taste", weight_mean=1, weighted_taste=0.5),
    "own-tastes": Design("36 people, nine rankings each", people=36, rankings_each=9, taste=1),
    "two-camps": Design("Two opposed camps", spread=0.5, camps=1.5),
    "attribute": Design("11 items, an idle attribute", items=11, column="attribute"),
    "rare-item": Design(
        "An item that one person saw", people=40, rankings_each=3, shown=4, rare_item=True
    ),
    "three-judges": Design("Three judges", people=3, rankings_each=40, taste=0.7),
    "many-items": Design(
        "12 judges, pairs of 40 items", people=12, items=40, rankings_each=200, shown=2, taste=0.7
    ),
    "draws": Design("Pairs with draws", people=600, shown=2, draw_margin=0.7),
    "noise": Design("Pure noise", spread=0),
    "thirty-people": Design("30 people", people=30),
    "thirty-in-camps": Design("30 people in two camps", people=30, spread=0.5, camps=1.5),
    "rare-categories": Design("Rare categories", taste=0.7, column="rare categories"),
    "thirty-rare": Design("30 people, rare categories", people=30, column="rare categories"),
    "proxy": Design("A proxy of a covariate that matters", column="proxy"),
    "waves": Design("Three waves", people=60, rankings_each=3, taste=1, column="wave"),
    "price": Design(
        "Choices, an idle price",
        people=60,
        rankings_each=6,
        shown=3,
        tiers=(1, 2),
        taste=1,
        column="price",
    ),
    "real-effect": Design("A real effect of ±0.45", effect=0.45),
    "sparse-duels": Design("5,000 duels of 200 items", people=5000, items=200, shown=2),
    "few-duels": Design("200 duels of 20 items", people=200, items=20, shown=2),
    "counted": Design("Counted rows, two camps", people=2000, items=5, camps=1, counted=True),
    "changing-items": Design("An item that one group saw", late_item=True),
    "changing-effect": Design("The same, with a real effect", late_item=True, effect=0.45),
}

_DUELS = Design("", items=6, spread=0.5, shown=2, prompts=40, prompt_taste=1, column="topic")
_TASKS = replace(DESIGNS["maxdiff"], people=80, items=7, rankings_each=6)
_FURTHER = {
    "one-judge": replace(_DUELS, title="One judge, 40 prompts", people=1, rankings_each=800),
    "unnamed-judges": replace(
        _DUELS,
        title="Equal items, one of which varies by prompt",
        people=800,
        spread=0,
        prompt_taste=2,
        uneven_items=1,
    ),
    "crossed-judges": replace(
        _DUELS, title="20 judges crossed with 40 prompts", people=20, rankings_each=40, taste=0.7
    ),
    "never-wins": Design("Items that always and never win", people=60, outcast=12, idol=12),
    "seldom-wins": Design("An item that seldom wins", people=60, outcast=4),
    "large-effect": Design("A real effect of ±2", people=200, effect=2),
    "heavy-tails": replace(_TASKS, title="Heavy-tailed tastes", shape="heavy-tailed"),
    "skewed": replace(_TASKS, title="Skewed tastes", shape="skewed"),
    "consistency": replace(_TASKS, title="Unequal consistency", taste=0.5, consistency=0.8),
    "fatigue": replace(_TASKS, title="Fatigue", taste=0.5, fatigue=2),
    "substitutes": Design("Three similar items", people=150, top=3, similarity=0.9),
}
DESIGNS |= {name: replace(design, slowness=2) for name, design in _FURTHER.items()}

_FOR_SEGMENTS = {
    "normal": Design("One normal population", people=500, rankings_each=2, items=6, taste=1.5),
    "skewed": Design("Skewed tastes", people=500, taste=2, shape="skewed"),
    "camps": Design("Two camps whose members differ", people=500, camps=1.5, taste=0.7),
}
DESIGNS |= {
    f"segments-{name}": replace(design, measured="segments", slowness=10)
    for name, design in _FOR_SEGMENTS.items()
}

_FOR_DECISIONS = {
    "rankings": Design("One ranking each", people=200, camps=1, taste=0.7),
    "top-two": Design("Top two", people=200, top=2, camps=1, taste=0.7),
    "subsets": Design("Five of 12 items", people=200, items=12, shown=5, camps=1, taste=0.7),
    "maxdiff": replace(DESIGNS["maxdiff"], title="MaxDiff"),
    "choices": Design(
        "Choices in camps",
        people=100,
        rankings_each=10,
        shown=3,
        tiers=(1, 2),
        camps=1.5,
        taste=0.5,
    ),
    "weights": Design(
        "Weights, subsets",
        people=200,
        rankings_each=3,
        shown=4,
        taste=1,
        weight_mean=1,
        weighted_taste=0.5,
    ),
    "one-taste": Design("One taste, normal noise", people=200, normal_noise=True),
    "sparse-maxdiff": Design(
        "Sparse MaxDiff, no niches", people=100, items=60, rankings_each=6, shown=4, tiers=(1, 2, 1)
    ),
    "counted": Design("Counted rows, top two", people=400, top=2, camps=1, taste=0.7, counted=True),
    "rare-item": replace(DESIGNS["rare-item"], title="An item that one person saw"),
}
DESIGNS |= {
    f"decisions-{name}": replace(design, measured="decisions", slowness=4)
    for name, design in _FOR_DECISIONS.items()
}


@dataclass(frozen=True)
class Pitfall:
    """This names a survey that `pitfalls` or `trackers` simulates.

    The number of runs that was asked for is divided by `slowness`.
    """

    title: str
    slowness: int = 4

    def runs(self, asked: int) -> int:
        return max(asked // self.slowness, 2)


CHOICE_DESIGNS = {
    "own-prices": Pitfall("One taste, own fares"),
    "first-side": Pitfall("A strong first side", slowness=1),
    "slight-first-side": Pitfall("A slight first side", slowness=1),
    "clickers": Pitfall("70 random clickers among 350", slowness=20),
    "heavy-judge": Pitfall("A heavy judge with a favourite", slowness=8),
    "fair-judge": Pitfall("A heavy judge without one"),
}
CHANGE_DESIGNS = {
    "tracker": Pitfall("Two waves of 400", slowness=1),
    "tracker-weighted": Pitfall("The same, weighted", slowness=1),
    "tracker-panel": Pitfall("A panel of 400", slowness=1),
    "tracker-camps": Pitfall("A panel of 400 in two camps", slowness=1),
    "tracker-small": Pitfall("Two waves of 20", slowness=1),
    "judges": Pitfall("Five judges, four categories", slowness=2),
    "judges-quirks": Pitfall("The same, with tastes that differ by category", slowness=2),
    "buyers": Pitfall("Products: two groups of 120 buyers", slowness=2),
    "buyers-camps": Pitfall("The same, each in two camps", slowness=2),
    "few-buyers": Pitfall("Products: six buyers, before and after", slowness=2),
}
ALL_DESIGNS: dict[str, Design | MarketDesign | Pitfall] = {
    **DESIGNS,
    **MARKET_DESIGNS,
    **CHOICE_DESIGNS,
    **CHANGE_DESIGNS,
}
