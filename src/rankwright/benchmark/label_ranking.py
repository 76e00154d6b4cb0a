"""The label rankers beside scikit-lr and plain extra-trees, on the replication's folds."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.preprocessing import StandardScaler

from rankwright.arrays import Array
from rankwright.benchmark.peers import Peers
from rankwright.benchmark.timing import best_of, line, timed
from rankwright.evaluation.significance import holm, wilcoxon_p
from rankwright.label_ranking.instance_based import InstanceBasedMallows, InstanceBasedPlackettLuce
from rankwright.rankings.consensus import borda_points
from rankwright.rankings.data import Rankings, order_by, ranks_of
from rankwright.rankings.distances import kendall_loss

OURS, SKLR, TREES = "RankingEnsemble", "scikit-lr", "extra-trees"
SPEED_NEIGHBOURS = 20
SKLR_CANDIDATES: list[dict[str, Any]] = [
    *({"model": model, "k": k} for model in ("mallows", "plackett_luce") for k in (10, 20, 40)),
    {"model": "tree"},
]


def _split(arrays: dict[str, Array], rate: float, fold: int) -> tuple[dict[str, Array], Array]:
    """What a peer gets, scaled and thinned as our own estimators would, and the true ranks."""
    held_out = arrays["folds"] == fold
    features, ranks = arrays["features"][~held_out], arrays[f"missing-{rate}"][~held_out]
    scale, useful = StandardScaler().fit(features).transform, Rankings.from_ranks(ranks).informative
    given = {"features": scale(features[useful]), "ranks": ranks[useful]}
    return given | {"asked": scale(arrays["features"][held_out])}, arrays["ranks"][held_out]


def _predicted(estimator: Any, features: Array, ranks: Array, asked: Array) -> Array:
    answer: Array = estimator.fit(features, ranks).predict(asked)
    return answer


def against_neighbours(
    dataset: str, arrays: dict[str, Array], rates: list[float], peers: Peers
) -> Iterator[list[Any]]:
    """Fit and predict the first fold, both sides with the same k and Dudani's weights."""
    for name, ranker, model in (
        ("IB-Mal", InstanceBasedMallows(SPEED_NEIGHBOURS), "mallows"),
        ("IB-PL", InstanceBasedPlackettLuce(SPEED_NEIGHBOURS), "plackett_luce"),
    ):
        for rate in rates:
            given, truth = _split(arrays, rate, 0)
            attempts = [partial(timed, partial(_predicted, ranker, **given))]
            if SKLR in peers.versions:
                attempts.append(partial(peers.ask, SKLR, given, model=model, k=SPEED_NEIGHBOURS))
            sides = [(kendall_loss(truth, ranks), seconds) for ranks, seconds in best_of(*attempts)]
            yield line(f"{name}, {dataset}, {rate:.0%} missing", SKLR, "loss", *sides)


def _extra_trees(features: Array, ranks: Array, asked: Array) -> Array:
    """scikit-learn's defaults on the ranks, an absent label standing in the middle."""
    forest = ExtraTreesRegressor(random_state=0)
    return ranks_of(order_by(_predicted(forest, features, borda_points(ranks), asked)))


def peer_losses(
    arrays: dict[str, Array], splits: Iterable[tuple[float, int]], peers: Peers
) -> pd.DataFrame:
    """Each peer's and each of its candidates' loss and seconds, a line for every split."""
    lines = []
    for rate, fold in splits:
        given, truth = _split(arrays, rate, fold)
        attempts: dict[tuple[str, str], Callable[[], tuple[Array, float]]] = {
            (TREES, "defaults"): partial(timed, partial(_extra_trees, **given))
        }
        for options in SKLR_CANDIDATES if SKLR in peers.versions else []:
            candidate = " ".join(map(str, options.values()))
            attempts[SKLR, candidate] = partial(peers.ask, SKLR, given, **options)
        for key, attempt in attempts.items():
            predicted, seconds = attempt()
            lines.append((rate, *key, kendall_loss(truth, predicted), seconds))
    return pd.DataFrame(lines, columns=["missing", "method", "candidate", "loss", "seconds"])


def best_by_dataset(folds: pd.DataFrame) -> pd.DataFrame:
    """Each data set's best candidate, picked by its test loss, which favours the peer."""
    keys = ["missing", "dataset", "method"]
    means = folds.groupby([*keys, "candidate"])[["loss", "seconds"]].mean().reset_index()
    return means.loc[means.groupby(keys)["loss"].idxmin()]


def against_ensemble(best: pd.DataFrame) -> Iterator[list[Any]]:
    """From `best_by_dataset`: mean losses, and the seconds for one fold of every data set."""
    for rate, part in best.groupby("missing"):
        totals = {
            name: (own["loss"].mean(), own["seconds"].sum()) for name, own in part.groupby("method")
        }
        job = f"{OURS}, {part['dataset'].nunique()} data sets, {rate:.0%} missing"
        for peer in (SKLR, TREES):
            yield line(job, peer, "mean loss", totals[OURS], totals.get(peer))


def ensemble_tests(best: pd.DataFrame) -> pd.DataFrame:
    """Wilcoxon's test over data sets, of the ensemble against each peer."""
    lines = []
    for rate, part in best.groupby("missing"):
        losses = part.pivot(index="dataset", columns="method", values="loss")
        for peer in losses.columns.drop(OURS):
            gaps = losses[OURS] - losses[peer]
            lines.append((rate, peer, gaps.mean(), (gaps < 0).sum(), len(gaps), wilcoxon_p(gaps)))
    tests = pd.DataFrame(lines, columns=["missing", "peer", "difference", "wins", "of", "p"])
    return tests.assign(p_holm=holm(tests["p"]))
