"""This module lists the choices that the slides leave open, with the sensible readings of each."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rankwright.papers.grbovic2012.open_choice import RankerChoice, Variant
from rankwright.registry import DATASETS

_REAL = [name for name, entry in DATASETS.items() if entry.source]
_BIOLOGY = ["cold", "diau", "dtt", "heat", "spo"]
_SVMS = ["naive-SVM", "EBMS-SVM"]
_BY_INNER_SPLIT = "chosen inside each training fold"

# These are the choices under the default config. `choices` adapts them to another.
CHOICES = {
    "finish": RankerChoice(
        "How MM-PL's training ends",
        used="each cluster's scores are refitted to its own rows",
        reason="Without that, the scores describe hidden tastes, and not a cluster's members.",
        others={
            "the scores stay as the gradient steps left them": Variant({"finish": "overlapping"})
        },
        methods=["MM-PL"],
        task="clustering",
        missing=0.0,
        datasets=_REAL,
    ),
    "start": RankerChoice(
        "How MM-PL's clusters start",
        used=_BY_INNER_SPLIT,
        reason="The slides give no start, so held-out training rows decide.",
        others={
            "from the features": Variant({"start": "features"}),
            "merged from trained prototypes": Variant({"start": "merged"}),
        },
        methods=["MM-PL"],
        task="clustering",
        missing=0.0,
        datasets=_REAL,
        singled_out=["fried"],
    ),
    "clusters": RankerChoice(
        "The number of clusters",
        used="10",
        reason=(
            "The slides give none for the real sets, and one number should serve them all. "
            "The config key is label_ranking.n_clusters."
        ),
        others={f"{count}": Variant(offered={"n_clusters": count}) for count in (30, 100)},
        methods=["MM-PL", "naive-SVM"],
        task="clustering",
        missing=0.0,
        datasets=["pendigits"],
    ),
    "prototypes": RankerChoice(
        "The number of MM-PL's prototypes",
        used="100 on a set of this size",
        reason="The slides give none. More did not help on the development sets.",
        others={"400": Variant({"n_prototypes": 400})},
        methods=["MM-PL"],
        task="clustering",
        missing=0.0,
        datasets=["pendigits"],
    ),
    "svm-ties": RankerChoice(
        "The SVM's class for a ranking that is equally near to several centres",
        used="one of them at random",
        reason="Giving all such rankings to one centre teaches the SVM to ignore the features.",
        others={"the most frequent of them": Variant({"ties": "frequent"})},
        methods=_SVMS,
        task="clustering",
        missing=0.6,
        datasets=_REAL,
    ),
    "svm-centres": RankerChoice(
        "The weight of a partial ranking, filled in from the consensus, in picking SVM centres",
        used="the chance that filling it in at random would be right",
        reason="Counted whole, short rankings crowd the centres around the consensus.",
        others={"a whole ranking": Variant({"discount": False})},
        methods=["naive-SVM"],
        task="clustering",
        missing=0.3,
        datasets=_REAL,
    ),
    "svm-tuning": RankerChoice(
        "The SVM's C and γ",
        used=_BY_INNER_SPLIT,
        reason="MM-PL is tuned, so its baselines should be too.",
        others={"C = 1 and γ = 1 / features": Variant({"tune": False})},
        methods=_SVMS,
        task="clustering",
        missing=0.0,
        datasets=_REAL,
    ),
    "intercept": RankerChoice(
        "The linear models' intercept",
        used="one for each label",
        reason=(
            "Without it, standardised features cannot express what everybody prefers. "
            "The config key is label_ranking.intercept."
        ),
        others={"none": Variant({"intercept": False})},
        methods=["Lin-LL", "Lin-PL"],
        task="prediction",
        missing=0.0,
        datasets=_REAL,
        singled_out=["sushi"],
    ),
    "neighbours": RankerChoice(
        "The size of the instance-based rankers' neighbourhoods",
        used="chosen by leaving out training rows",
        reason="The slides give no size, and sparse rankings need more neighbours than full ones.",
        others={f"{k} neighbours": Variant({"n_neighbors": k}) for k in (10, 20)},
        methods=["IB-PL", "IB-Mal"],
        task="prediction",
        missing=0.6,
        datasets=_REAL,
    ),
    "board": RankerChoice(
        "The checker board",
        used="4 × 4 squares",
        reason=(
            "The slides' text gives no layout, and to adopt whichever board comes nearest to their "
            "baselines would fit the data to the verdict. The config key is label_ranking.board."
        ),
        others={
            "3 × 3 squares": Variant(data="3x3"),
            "2 × 2 squares": Variant(data="2x2"),
            "the same board, with ten clusters allowed": Variant(offered={"n_clusters": 10}),
        },
        methods=["1-Rank", "Kmeans-Mallows", "naive-Kmeans"],
        task="clustering",
        missing=0.0,
        datasets=["checker"],
    ),
    "sushi-codes": RankerChoice(
        "SUSHI's prefecture and region codes",
        used="categories",
        reason="The codes are names of places, not amounts.",
        others={"quantities": Variant(data="quantities")},
        methods=["IB-Mal", "Lin-PL", "MM-PL"],
        task="prediction",
        missing=0.0,
        datasets=["sushi"],
    ),
    "sushi-columns": RankerChoice(
        "The columns of SUSHI's file of orders",
        used="orders",
        reason="Its README says so, and the slides' other losses on SUSHI fit that.",
        others={"ranks": Variant(data="inverted")},
        methods=["1-Rank"],
        task="clustering",
        missing=0.0,
        datasets=["sushi"],
    ),
    "biology": RankerChoice(
        "The label columns of the five biology sets",
        used="orders",
        reason="Only as orders do they give the slides' losses for 1-Rank.",
        others={"ranks": Variant(data="ranks")},
        methods=["1-Rank", "IB-Mal"],
        task="prediction",
        missing=0.0,
        datasets=_BIOLOGY,
        singled_out=_BIOLOGY,
        as_tau=True,
    ),
}


def choices(settings: Mapping[str, Any]) -> dict[str, RankerChoice]:
    """Return the open choices. The reading that the config sets becomes the one that is used."""
    adapted = dict(CHOICES)
    clusters = adapted["clusters"]
    others = {
        name: variant
        for name, variant in clusters.others.items()
        if name != str(settings["n_clusters"])
    }
    adapted["clusters"] = replace(clusters, used=str(settings["n_clusters"]), others=others)
    if not settings["intercept"]:
        adapted["intercept"] = _with_reading_used(
            adapted["intercept"], "none", Variant({"intercept": True})
        )
    if (board := settings["board"]) != "4x4":
        used = f"{board.replace('x', ' × ')} squares"
        adapted["board"] = _with_reading_used(adapted["board"], used, Variant(data="4x4"))
    if settings["reading"] == "ranks":
        adapted["biology"] = _with_reading_used(adapted["biology"], "ranks", Variant(data="slides"))
    return adapted


def _with_reading_used(choice: RankerChoice, used: str, default: Variant) -> RankerChoice:
    """Return the choice with one of its other readings used, and the `default` among the others."""
    others = {name: variant for name, variant in choice.others.items() if name != used}
    return replace(choice, used=used, others={choice.used: default, **others})
