"""This module compares our label rankers with scikit-lr and extra-trees, on the same folds."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.preprocessing import StandardScaler

from rankwright.arrays import Array
from rankwright.experiments.fold_maker import FoldMaker
from rankwright.experiments.significance import holm, wilcoxon_p
from rankwright.experiments.splits import Fold
from rankwright.experiments.trial import Predictor, Timed, cross_validate
from rankwright.label_ranking.neighbours.ib_mallows import InstanceBasedMallows
from rankwright.label_ranking.neighbours.ib_plackett_luce import InstanceBasedPlackettLuce
from rankwright.rankings.borda import borda_points
from rankwright.rankings.data import Rankings, order_by, ranks_of
from rankwright.rankings.distances import kendall_loss
from rankwright_validation.benchmark.peers import Peers
from rankwright_validation.benchmark.timing import BenchmarkRow, benchmark_row, best_of, timed

SKLR = "scikit-lr"
TREES = "extra-trees"
SPEED_NEIGHBOURS = 20


class FoldArrays(NamedTuple):
    """Holds a fold's training features and ranks, and the held-out features as `asked`."""

    features: Array
    ranks: Array
    asked: Array


def _fold_arrays(fold: Fold[Any]) -> FoldArrays:
    """Standardise the features and drop rankings without a pair, as our own estimators do."""
    training = fold.training
    scale = StandardScaler().fit(training.features).transform
    useful = Rankings.from_ranks(training.ranks).informative
    asked = fold.held_out.features
    return FoldArrays(scale(training.features[useful]), training.ranks[useful], scale(asked))


def _predicted(estimator: Any, arrays: FoldArrays) -> Array:
    answer: Array = estimator.fit(arrays.features, arrays.ranks).predict(arrays.asked)
    return answer


def against_neighbours(fold_maker: FoldMaker, peers: Peers) -> Iterator[BenchmarkRow]:
    """Fit and predict the first fold, both sides with the same k and Dudani's weights."""
    first_steps = (step for step in fold_maker.steps() if step.fold == 0)
    first_folds: list[Fold[Any]] = [fold for step in first_steps for fold in fold_maker.folds(step)]
    for name, ranker, model in (
        ("IB-Mal", InstanceBasedMallows(SPEED_NEIGHBOURS), "mallows"),
        ("IB-PL", InstanceBasedPlackettLuce(SPEED_NEIGHBOURS), "plackett_luce"),
    ):
        for fold in first_folds:
            arrays = _fold_arrays(fold)
            attempts = [partial(timed, partial(_predicted, ranker, arrays))]
            if SKLR in peers.versions:
                by_name = arrays._asdict()
                attempts.append(partial(peers.ask, SKLR, by_name, model=model, k=SPEED_NEIGHBOURS))
            truth = fold.held_out.ranks
            runs = best_of(*attempts)
            sides = [Timed(kendall_loss(truth, run.answer), run.seconds) for run in runs]
            job = f"{name}, {fold_maker.dataset}, {fold.split.missing:.0%} missing"
            yield benchmark_row(job, SKLR, "loss", *sides)


def _extra_trees(fold: Fold[Any]) -> Timed[Array]:
    """Regress the ranks with scikit-learn's defaults. A missing label gets the middle rank."""
    arrays = _fold_arrays(fold)
    on_points = arrays._replace(ranks=borda_points(arrays.ranks))
    points, seconds = timed(partial(_predicted, ExtraTreesRegressor(random_state=0), on_points))
    return Timed(ranks_of(order_by(points)), seconds)


def _peer_candidates(peers: Peers) -> dict[tuple[str, str], Predictor[Any]]:
    """Return each peer's candidate methods, keyed by the peer's name and the candidate's."""

    def ask(fold: Fold[Any], **settings: Any) -> Timed[Array]:
        return peers.ask(SKLR, _fold_arrays(fold)._asdict(), **settings)

    candidates: dict[tuple[str, str], Predictor[Any]] = {(TREES, "defaults"): _extra_trees}
    if SKLR in peers.versions:
        for model in ("mallows", "plackett_luce"):
            for k in (10, 20, 40):
                candidates[SKLR, f"{model} {k}"] = partial(ask, model=model, k=k)
        candidates[SKLR, "tree"] = partial(ask, model="tree")
    return candidates


def peer_losses(folds: Iterable[Fold[Any]], peers: Peers) -> pd.DataFrame:
    """Return the loss and seconds of each candidate of each peer, with a row for every fold."""
    rows = []
    for trial in cross_validate(_peer_candidates(peers), folds):
        loss = kendall_loss(trial.fold.held_out.ranks, trial.predicted)
        rows.append((trial.fold.split.missing, *trial.method, loss, trial.seconds))
    return pd.DataFrame(rows, columns=["missing", "method", "candidate", "loss", "seconds"])


def best_by_dataset(folds: pd.DataFrame) -> pd.DataFrame:
    """Return each data set's best candidate, picked by test loss, which favours the peer."""
    keys = ["missing", "dataset", "method"]
    means = folds.groupby([*keys, "candidate"])[["loss", "seconds"]].mean().reset_index()
    return means.loc[means.groupby(keys)["loss"].idxmin()]


def against_ensemble(best: pd.DataFrame, ours: str) -> Iterator[BenchmarkRow]:
    """Compare the mean losses in `best_by_dataset`, and the seconds for one fold of every set."""
    for rate, at_rate in best.groupby("missing"):
        totals = {
            method: Timed(of_method["loss"].mean(), of_method["seconds"].sum())
            for method, of_method in at_rate.groupby("method")
        }
        job = f"{ours}, {at_rate['dataset'].nunique()} data sets, {rate:.0%} missing"
        for peer in (SKLR, TREES):
            yield benchmark_row(job, peer, "mean loss", totals[ours], totals.get(peer))


def ensemble_tests(best: pd.DataFrame, ours: str) -> pd.DataFrame:
    """Test our method against each peer, by Wilcoxon's test over the data sets."""
    rows = []
    for rate, at_rate in best.groupby("missing"):
        losses = at_rate.pivot(index="dataset", columns="method", values="loss")
        for peer in losses.columns.drop(ours):
            gaps = losses[ours] - losses[peer]
            wins = (gaps < 0).sum()
            rows.append((rate, peer, gaps.mean(), wins, len(gaps), wilcoxon_p(gaps)))
    tests = pd.DataFrame(rows, columns=["missing", "peer", "difference", "wins", "of", "p"])
    return tests.assign(p_holm=holm(tests["p"]))
