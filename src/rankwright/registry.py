"""Every method that the workflow runs. A new method is one module and one line here.

Rules hand a line to a job as a parameter, so changing one line reruns that method alone.
"""

from typing import Any


def _method(target: str, options: dict[str, Any] | None = None, **scope: Any) -> dict[str, Any]:
    return {"target": f"rankwright.{target}", "options": options or {}, **scope}


def _ordering(target: str, *, every_setting: bool = True, **options: Any) -> dict[str, Any]:
    """Without `every_setting`: no noisy data, and no leave-one-out on SUSHI."""
    return _method(f"ordering.{target}", options, every_setting=every_setting)


def _ranker(
    target: str, *tasks: str, both_readings: bool = False, **options: Any
) -> dict[str, Any]:
    return _method(
        f"label_ranking.{target}", options, tasks=list(tasks), both_readings=both_readings
    )


ORDERING = {
    "CC": _ordering("classification:CohenClassification"),
    "CC exhaustive": _ordering(
        "classification:CohenClassification", every_setting=False, search="exhaustive"
    ),
    "BSC": _ordering("classification:BabingtonSmithClassification"),
    "TR": _ordering("thurstone:ThurstoneRegression", ties="codes"),
    "PlackettLuce": _ordering("plackett_luce:PlackettLuce", every_setting=False),
}

_BOTH = ("clustering", "prediction")

LABEL_RANKING = {
    "1-Rank": _ranker("cluster_baselines:OneRank", *_BOTH, both_readings=True),
    "Kmeans-Mallows": _ranker("cluster_baselines:KmeansMallows", "clustering"),
    "naive-Kmeans": _ranker("cluster_baselines:NaiveKmeans", "clustering"),
    "naive-SVM": _ranker("cluster_baselines:NaiveSVM", "clustering"),
    "EBMS-SVM": _ranker("cluster_baselines:EbmsSVM", "clustering"),
    "1NN": _ranker("instance_based:NearestNeighbour", "prediction"),
    "IB-CPS": _ranker("instance_based:InstanceBasedCPS", "prediction"),
    "IB-PL": _ranker("instance_based:InstanceBasedPlackettLuce", "prediction"),
    "IB-Mal": _ranker("instance_based:InstanceBasedMallows", "prediction", both_readings=True),
    "Lin-LL": _ranker("linear:LinearLogLoss", "prediction"),
    "Lin-PL": _ranker("linear:LinearPlackettLuce", "prediction"),
    "MM-PL": _ranker("prototype_mixture:PrototypeMixture", *_BOTH, refine=False),
    "MM-PL refined": _ranker("prototype_mixture:PrototypeMixture", *_BOTH, both_readings=True),
    "RankingEnsemble": _ranker("ensemble:RankingEnsemble", "prediction", both_readings=True),
}

# What `rankwright analyze` compares with the consensus, given attributes or given covariates.
SURVEY_CANDIDATES = {
    "ordering": {name: ORDERING[name] for name in ("CC", "TR", "PlackettLuce")},
    "label_ranking": {name: LABEL_RANKING[name] for name in ("MM-PL refined", "RankingEnsemble")},
}
