"""This module lists every method, data set and paper that the workflow runs, one line each.

The rules know them only through these entries. Each job receives its own entry and no other, so
changing a line reruns only the jobs of that line.
"""

from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

from rankwright.experiments.datasets import Dataset
from rankwright.experiments.methods import Method, OrderingEntry, RankerEntry, Task

M = TypeVar("M", bound=Method)


def _entry(kind: type[M], target: str, **keywords: Any) -> M:
    """Build an entry. Keywords that are not its fields go to the method's constructor."""
    field_names = {field.name for field in fields(kind)}
    entry_fields = {key: value for key, value in keywords.items() if key in field_names}
    options = {key: value for key, value in keywords.items() if key not in field_names}
    return kind(f"rankwright.{target}", options, **entry_fields)


def _ordering(target: str, **keywords: Any) -> OrderingEntry:
    return _entry(OrderingEntry, f"ordering.{target}", **keywords)


def _ranker(target: str, *tasks: Task, **keywords: Any) -> RankerEntry:
    return _entry(RankerEntry, f"label_ranking.{target}", tasks=tasks, **keywords)


def _published(target: str, *tasks: Task, **keywords: Any) -> RankerEntry:
    """Build the entry of a label ranker whose results are compared with a paper's figures."""
    return _ranker(target, *tasks, judged=True, **keywords)


ORDERING = {
    "CC": _ordering("cohen:CohenClassification", judged=True, searches_attributes=True),
    "CC exhaustive": _ordering(
        "cohen:CohenClassification", judged=True, every_setting=False, search="exhaustive"
    ),
    "BSC": _ordering("babington_smith:BabingtonSmithClassification", judged=True),
    "TR": _ordering(
        "thurstone:ThurstoneRegression",
        judged=True,
        searches_attributes=True,
        shows_weights=True,
        settings={"ties": "ties"},
        ties="codes",
    ),
    "PlackettLuce": _ordering("plackett_luce:PlackettLuce", noisy_stride=10),
}

_BOTH: tuple[Task, ...] = ("clustering", "prediction")
_SVM: dict[str, Any] = {"settings": {"max_rows": "svm_rows"}, "compiles": True}
_LINEAR: dict[str, Any] = {"settings": {"intercept": "intercept"}}

LABEL_RANKING = {
    "1-Rank": _published("clustering.one_rank:OneRank", *_BOTH, both_readings=True, mapped=False),
    "Kmeans-Mallows": _published("clustering.kmeans_mallows:KmeansMallows", "clustering"),
    "naive-Kmeans": _published("clustering.naive_kmeans:NaiveKmeans", "clustering"),
    "naive-SVM": _published("clustering.naive_svm:NaiveSVM", "clustering", **_SVM),
    "EBMS-SVM": _published("clustering.ebms_svm:EbmsSVM", "clustering", **_SVM),
    "1NN": _published("neighbours.one_neighbour:NearestNeighbour", "prediction", compiles=True),
    "IB-CPS": _published("neighbours.ib_cps:InstanceBasedCPS", "prediction", compiles=True),
    "IB-PL": _published(
        "neighbours.ib_plackett_luce:InstanceBasedPlackettLuce", "prediction", compiles=True
    ),
    "IB-Mal": _published(
        "neighbours.ib_mallows:InstanceBasedMallows",
        "prediction",
        both_readings=True,
        compiles=True,
    ),
    "Lin-LL": _published("linear.lin_log_loss:LinearLogLoss", "prediction", **_LINEAR),
    "Lin-PL": _published("linear.lin_plackett_luce:LinearPlackettLuce", "prediction", **_LINEAR),
    "MM-PL": _published("mmpl.mixture:PrototypeMixture", *_BOTH, refine=False),
    "MM-PL refined": _ranker(
        "mmpl.mixture:PrototypeMixture", *_BOTH, both_readings=True, shares_fit=True
    ),
    "RankingEnsemble": _ranker(
        "ensemble.ranker:RankingEnsemble",
        "prediction",
        both_readings=True,
        predicts_ties=True,
        compiles=True,
        against_peers=True,
    ),
}

# Experiments can name these as well as those above. The replication does not run them.
FURTHER_ORDERING = {
    "RankSVM": _ordering("rank_svm:RankSVM"),
    "BoostedTrees": _ordering("boosted_trees:BoostedTrees"),
    "BayesPoint": _ordering("bayes_point:BayesPoint"),
}
FURTHER_LABEL_RANKING = {
    "PairwiseComparison": _ranker(
        "linear.pairwise_comparison:PairwiseComparison", "prediction", predicts_ties=True
    ),
    "PairwiseForest": _ranker(
        "trees.pairwise_forest:PairwiseForest", "prediction", predicts_ties=True
    ),
    "LabelwiseForest": _ranker("trees.labelwise_forest:LabelwiseForest", "prediction"),
    "LabelRankingTree": _ranker("trees.ranking_tree:LabelRankingTree", "prediction"),
    "RankTree": _ranker("trees.rank_tree:RankTree", "clustering"),
}

# The methods that `rankwright analyze` compares with the consensus: "ordering" if the items have
# attributes, and "label_ranking" if the respondents have covariates.
SURVEY_CANDIDATES: dict[str, dict[str, Method]] = {
    "ordering": {
        "CC": ORDERING["CC"],
        # The replication's tie rule was chosen to match the paper, but "mean" is more accurate.
        "TR": _ordering("thurstone:ThurstoneRegression", ties="mean"),
        "PlackettLuce": ORDERING["PlackettLuce"],
    },
    "label_ranking": {name: LABEL_RANKING[name] for name in ("MM-PL refined", "RankingEnsemble")},
}

# The two ways to read the KEBI benchmark files. The config says which of them is compared with the
# slides' figures. See papers/grbovic2012/readings.py.
READINGS = ("slides", "ranks")

# The files that have to be downloaded. Each key is also the config key for a local copy.
DOWNLOADS = {"sushi": "sushi3-2016.zip", "kebi": "scikit-lr-0.2.0.whl"}

_LOADERS = "rankwright.papers.grbovic2012"
_SYNTHETIC = Dataset(f"{_LOADERS}.generator:load", READINGS[:1], n_clusters=3, mapped_clusters=3)
_KEBI = Dataset(f"{_LOADERS}.kebi:load", READINGS, "kebi")
_LARGE_KEBI = Dataset(f"{_LOADERS}.kebi:load", READINGS, "kebi", timed=True)

DATASETS = {
    "circles": _SYNTHETIC,
    "checker": replace(_SYNTHETIC, variant_key="board"),
    "authorship": _KEBI,
    "bodyfat": _KEBI,
    "calhousing": _KEBI,
    "cpu-small": _KEBI,
    "elevators": _LARGE_KEBI,
    "fried": _LARGE_KEBI,
    "glass": _KEBI,
    "housing": _KEBI,
    "iris": _KEBI,
    "pendigits": _LARGE_KEBI,
    "segment": _KEBI,
    "stock": _KEBI,
    "vehicle": _KEBI,
    "vowel": _KEBI,
    "wine": _KEBI,
    "wisconsin": _KEBI,
    "cold": _KEBI,
    "diau": _KEBI,
    "dtt": _KEBI,
    "heat": _KEBI,
    "spo": _KEBI,
    "sushi": Dataset(f"{_LOADERS}.sushi_a:load", READINGS[:1], "sushi", mapped_clusters=5),
}

# These sets have rankings with ties, and are for experiments. The replication does not use them.
_TIED = Dataset(f"{_LOADERS}.tied_sets:load", READINGS[1:], "kebi")
TIED_DATASETS = {
    f"{name}-tied": _TIED
    for name in (
        *("authorship", "blocks", "breast", "ecoli", "glass", "iris", "letter", "libras"),
        *("pendigits", "satimage", "segment", "shuttle", "vehicle", "vowel", "wine", "yeast"),
    )
}

# Our rankers' defaults were tuned on these sets, so no headline figure includes them.
_DEVELOPMENT = Dataset(f"{_LOADERS}.development_sets:load", READINGS[1:], "kebi")
DEVELOPMENT_DATASETS = {
    f"{name}-{kind}": _DEVELOPMENT
    for name in ("blocks", "breast", "ecoli", "letter", "libras", "satimage", "shuttle", "yeast")
    for kind in ("classes", "columns")
}

# These sets have items with attributes, for experiments on ordering.
_ITEM_LOADERS = "rankwright.papers.kamishima2007.datasets"
ORDERING_DATASETS = {
    "example-sets": Dataset(f"{_ITEM_LOADERS}:example_sets", READINGS[1:]),
    "sushi-b": Dataset(f"{_ITEM_LOADERS}:sushi_b", READINGS[1:], "sushi"),
}

EXPERIMENT_DATASETS = DATASETS | TIED_DATASETS | DEVELOPMENT_DATASETS | ORDERING_DATASETS

# In an experiment, one of these names stands for all its data sets.
DATASET_GROUPS = {
    "kebi": [name for name, entry in DATASETS.items() if entry.source == "kebi"],
    "tied": list(TIED_DATASETS),
    "development": list(DEVELOPMENT_DATASETS),
}


@dataclass(frozen=True)
class Paper:
    """Names a paper that the workflow replicates.

    Attributes:
        key: The name of its folder under papers/, its files in data/published/ and its verdicts.
        citation: Its authors and year.
    """

    key: str
    citation: str


# Each key is the part of the workflow that replicates the paper.
PAPERS = {
    "ordering": Paper("kamishima2007", "Kamishima and Akaho 2007"),
    "label_ranking": Paper("grbovic2012", "Grbovic, Djuric and Vucetic 2012"),
}
