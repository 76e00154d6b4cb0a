import sys

import numpy as np
import pandas as pd
import pytest

from rankwright import PlackettLuce, RankwrightError, read_rankings
from rankwright.benchmark import label_ranking, scaling
from rankwright.benchmark.ordering import against_choix
from rankwright.benchmark.peers import started
from rankwright.benchmark.timing import table
from rankwright.datasets.sushi import read_sushi
from rankwright.files import write_json


@pytest.fixture
def no_peers(tmp_path):
    write_json(tmp_path / "peers.json", {"python": sys.executable, "versions": {}, "notes": []})
    with started(tmp_path / "peers.json") as peers:
        yield peers


def test_an_absent_peer_is_reported_as_absent(mock_sushi, no_peers):
    lines = table(against_choix(read_sushi(mock_sushi), no_peers))
    assert list(lines)[:5] == ["job", "peer", "ours_seconds", "peer_seconds", "speedup"]
    assert lines["peer"].tolist() == ["choix (absent)"] * 2
    assert lines["speedup"].isna().all()
    assert lines["ours"].notna().all()


def test_a_peer_that_fails_is_an_error(no_peers):
    with pytest.raises(RankwrightError, match="choix failed"):
        no_peers.ask("choix", {"wrong": np.zeros(1)})


def test_each_data_set_counts_the_peers_best_candidate():
    lines = [
        (0.0, dataset, method, candidate, loss, 1.0)
        for dataset, losses in (("a", (0.1, 0.2, 0.3)), ("b", (0.3, 0.4, 0.2)))
        for method, candidate, loss in zip(
            ("RankingEnsemble", "scikit-lr", "scikit-lr"), "xyz", losses, strict=True
        )
    ]
    columns = ["missing", "dataset", "method", "candidate", "loss", "seconds"]
    best = label_ranking.best_by_dataset(pd.DataFrame(lines, columns=columns))
    assert best[best["method"] == "scikit-lr"]["candidate"].tolist() == ["y", "z"]
    assert label_ranking.ensemble_tests(best)[["wins", "of"]].to_numpy().tolist() == [[1, 2]]


def test_the_large_survey_is_read_back_and_has_a_signal(tmp_path):
    scaling.write_survey(tmp_path / "large.csv", 3000, 1)
    rankings = read_rankings(tmp_path / "large.csv", unranked="not-shown")
    assert (len(rankings), rankings.n_items, set(rankings.lengths)) == (3000, 1000, {10})
    assert PlackettLuce().fit(rankings).scores_.corr(scaling._tables(1, 1)[0][0]) > 0.8
