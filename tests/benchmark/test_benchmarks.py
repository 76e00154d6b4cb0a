import math
import sys
import venv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rankwright import PlackettLuce, RankwrightError, read_rankings
from rankwright.papers.sushi import read_sushi
from rankwright_validation.benchmark import label_ranking, scaling
from rankwright_validation.benchmark.ordering import against_choix
from rankwright_validation.benchmark.peers import Installation, started
from rankwright_validation.benchmark.timing import benchmark_table

MOCK_CHOIX = """
def ilsr_rankings(n_items, orders, tol):
    print("Chatter, which is no answer")
    if not orders:
        raise ValueError("no orders")
    return [0.0] * n_items
"""


@pytest.fixture
def no_peers():
    with started(Installation(sys.executable, versions={}, notes=[])) as peers:
        yield peers


@pytest.fixture
def mock_choix(tmp_path):
    """Start the peers in a new environment that has only NumPy and a made-up choix."""
    venv.create(tmp_path / "peers", symlinks=True)
    (packages,) = tmp_path.glob("peers/lib/python*/site-packages")
    (packages / "choix.py").write_text(MOCK_CHOIX)
    # Folders named in a .pth file come after the environment's own.
    (packages / "numpy.pth").write_text(str(Path(np.__file__).parent.parent))
    with started(Installation(str(tmp_path / "peers/bin/python"), {"choix": "0"}, [])) as peers:
        yield peers


def test_an_absent_peer_is_reported_as_absent(mock_sushi, no_peers):
    lines = benchmark_table(against_choix(read_sushi(mock_sushi), no_peers))
    assert list(lines)[:5] == ["job", "peer", "ours_seconds", "peer_seconds", "speedup"]
    assert lines["peer"].tolist() == ["choix (absent)"] * 2
    assert lines["speedup"].isna().all()
    assert lines["ours"].notna().all()


def test_a_peers_answer_is_measured_beside_ours(mock_sushi, mock_choix):
    lines = benchmark_table(against_choix(read_sushi(mock_sushi), mock_choix))
    assert lines["peer"].tolist() == ["choix"] * 2
    every_order_alike = -5000 * math.log(math.factorial(10))
    assert lines["theirs"].tolist() == pytest.approx([every_order_alike] * 2)
    assert (lines["ours"] > lines["theirs"]).all()


def test_a_peer_that_fails_is_an_error(mock_choix):
    with pytest.raises(RankwrightError, match="choix failed"):
        mock_choix.ask("choix", {"orders": np.zeros(0)}, n_items=3)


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
    assert label_ranking.ensemble_tests(best, "RankingEnsemble")[
        ["wins", "of"]
    ].to_numpy().tolist() == [[1, 2]]


def test_the_large_survey_is_read_back_and_has_a_signal(tmp_path):
    scaling.write_survey(tmp_path / "large.csv", 3000, 1)
    rankings = read_rankings(tmp_path / "large.csv", unranked="not-shown")
    assert (len(rankings), rankings.n_items, set(rankings.lengths)) == (3000, 1000, {10})
    assert PlackettLuce().fit(rankings).scores_.corr(scaling.side_tables(1, 1).items[0]) > 0.8
