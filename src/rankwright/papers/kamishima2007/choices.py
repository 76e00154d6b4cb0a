"""This module lists the choices that the paper leaves open. `alternatives.py` runs them."""

from dataclasses import replace

from rankwright.experiments.methods import Method
from rankwright.papers.kamishima2007.open_choice import OrderingChoice

_ALTERNATIVES = f"{__package__}.alternatives"
_CC = f"{__package__}.cohen_variants"
_TR = f"{__package__}.thurstone_variants"
_TR_CLASS = "rankwright.ordering.thurstone:ThurstoneRegression"
_TIE_RULES = {
    "codes": "by the objects' values of the last attribute, then of the one before, lowest first",
    "mean": "shared mean ranks",
}

_PRIOR = OrderingChoice(
    f"{_ALTERNATIVES}:on_the_examples",
    "The prior chance that one object precedes another",
    "from how often it preceded that very object in training, and ½ if they never met",
    "It is what Sect. 3.1 counts.",
    {"CC": {"flat": Method(f"{_CC}:FlatPriorCC")}},
)


def choices(ties: str, sample: str) -> dict[str, OrderingChoice]:
    """Return the open choices by name, given the config's rule for ties and sample of SUSHI."""
    same_ties = {"ties": ties}
    other_rules = {
        words: Method(_TR_CLASS, {"ties": rule})
        for rule, words in _TIE_RULES.items()
        if rule != ties
    }
    tie_rule = OrderingChoice(
        f"{_ALTERNATIVES}:on_the_examples",
        "Ties on Thurstone's scale",
        _TIE_RULES[ties],
        "The default rule, by codes, was chosen to match the paper's tables. Users' surveys get "
        "shared mean ranks. The config key is ordering.ties.",
        {"TR": other_rules},
        always=True,
    )
    return {
        "ties": tie_rule,
        "ties-on-sushi": replace(tie_rule, target=f"{_ALTERNATIVES}:on_sushi", source="sushi"),
        "weights": OrderingChoice(
            f"{_ALTERNATIVES}:attribute_weights",
            "The attributes' weights in an object's score",
            "random",
            "Sect. 4.1.1 gives each attribute a weight, as well as each of its values.",
            {"CC": {}},
        ),
        "posterior": OrderingChoice(
            f"{_ALTERNATIVES}:on_the_examples",
            "Whether the naive Bayes posterior, printed with “∝”, is normalised",
            "normalised against the reversed pair",
            "Only then is the posterior a probability.",
            {"CC": {"not normalised": Method(f"{_CC}:UnnormalisedCC")}},
        ),
        "smoothing": OrderingChoice(
            f"{_ALTERNATIVES}:on_the_examples",
            "What the naive Bayes classifier adds to each count",
            "one over the squared number of values",
            "It is what Sect. 3.1 prints.",
            {"CC": {"1": Method(f"{_CC}:LaplaceCC")}},
        ),
        "prior": _PRIOR,
        "prior-on-sushi": replace(_PRIOR, target=f"{_ALTERNATIVES}:on_sushi", source="sushi"),
        "scale": OrderingChoice(
            f"{_ALTERNATIVES}:on_some_examples",
            "The objects that Thurstone's scale (Eq. 4) averages over",
            "all that were seen",
            "Eq. 4 sums over one set for every object; a pair never compared counts as even.",
            {"TR": {"those that it was compared with": Method(f"{_TR}:ComparedOnlyTR", same_ties)}},
        ),
        "indicators": OrderingChoice(
            f"{_ALTERNATIVES}:on_the_examples",
            "Which levels get an indicator in TR's regression",
            "all of the first attribute's, and all but the first of each other attribute's",
            "Table 9 has one level of each attribute at zero. If the data do not determine the "
            "weights, those of least norm are taken.",
            {"TR": {"every level kept": Method(f"{_TR}:EveryIndicatorTR", same_ties)}},
        ),
        "predicted-ties": OrderingChoice(
            f"{_ALTERNATIVES}:predicted_ties",
            "Objects that a method cannot tell apart",
            "in random order",
            "In their true order they would give the answer away.",
            {"CC": {}, "TR": {}},
        ),
        "noise": OrderingChoice(
            f"{_ALTERNATIVES}:noise_targets",
            "Where attribute noise goes",
            "into the training orders",
            "The paper speaks of noise in the examples, and scores against the true orders.",
            {"CC": {}},
        ),
        "respondents": OrderingChoice(
            f"{_ALTERNATIVES}:samples",
            "Which of SUSHI's respondents",
            sample,
            "The 1,006 early ones precede a gap in the IDs, and are nearly as many as the paper's "
            "1,025. The config key is ordering.sushi_sample.",
            {"CC": {}, "TR": {}},
            source="sushi",
        ),
    }
