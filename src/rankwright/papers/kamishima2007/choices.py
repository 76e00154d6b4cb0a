"""What the paper leaves open. `alternatives.py` runs the sensible readings of each choice."""

from dataclasses import replace

from rankwright.experiments.methods import Method
from rankwright.papers.kamishima2007.open_choice import Choice

_RUNS = f"{__package__}.alternatives"
_CC = f"{__package__}.cohen_variants"
_TR = f"{__package__}.thurstone_variants"
_BY_CODES = {"ties": "codes"}
_MEAN_RANKS = Method("rankwright.ordering.thurstone:ThurstoneRegression", {"ties": "mean"})

_PRIOR = Choice(
    f"{_RUNS}:on_the_examples",
    "The prior chance that one object precedes another",
    "counted on the objects' identities",
    "It is what Sect. 3.1 counts.",
    {"CC": {"flat": Method(f"{_CC}:FlatPriorCC")}},
)
_TIES = Choice(
    f"{_RUNS}:against_tables_3_and_4",
    "Ties on Thurstone's scale",
    "by attribute codes, last first",
    "It was chosen to match the paper's tables. Users' surveys get shared mean ranks.",
    {"TR": {"shared mean ranks": _MEAN_RANKS}},
    always=True,
)

CHOICES = {
    "ties": _TIES,
    "ties-on-sushi": replace(_TIES, target=f"{_RUNS}:on_sushi", source="sushi"),
    "draws": Choice(
        f"{_RUNS}:draws",
        "The random weights and orders of the example sets",
        "the seed's first draw",
        "No seed is picked by its verdicts. Sect. 4.1.1 gives each attribute a weight.",
        {"CC": {}},
    ),
    "posterior": Choice(
        f"{_RUNS}:on_the_examples",
        "“∝” in the naive Bayes posterior",
        "normalised against the reversed pair",
        "Only then is the posterior a probability.",
        {"CC": {"not normalised": Method(f"{_CC}:UnnormalisedCC")}},
    ),
    "prior": _PRIOR,
    "prior-on-sushi": replace(_PRIOR, target=f"{_RUNS}:on_sushi", source="sushi"),
    "scale": Choice(
        f"{_RUNS}:on_some_examples",
        "The objects that Eq. 4 averages over",
        "all that were seen",
        "Eq. 4 sums over one set for every object; a pair never compared counts as even.",
        {"TR": {"those that it was compared with": Method(f"{_TR}:ComparedOnlyTR", _BY_CODES)}},
    ),
    "indicators": Choice(
        f"{_RUNS}:on_the_examples",
        "The regression's indicators, whose weights have least norm if they are not determined",
        "each attribute's first level dropped, but for the first attribute",
        "Table 9 has one level of each attribute at zero.",
        {"TR": {"every level kept": Method(f"{_TR}:EveryIndicatorTR", _BY_CODES)}},
    ),
    "predicted-ties": Choice(
        f"{_RUNS}:predicted_ties",
        "Objects that a method cannot tell apart",
        "in random order",
        "In their true order they would give the answer away.",
        {"CC": {}, "TR": {}},
    ),
    "noise": Choice(
        f"{_RUNS}:noise_targets",
        "Where attribute noise goes",
        "into the training orders",
        "The paper speaks of noise in the examples, and scores against the true orders.",
        {"CC": {}},
    ),
    "respondents": Choice(
        f"{_RUNS}:samples",
        "Which of SUSHI's respondents",
        "early",
        "They precede a gap in the IDs, and are nearly as many as the paper's.",
        {"CC": {}, "TR": {}},
        source="sushi",
    ),
}
