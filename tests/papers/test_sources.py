import zipfile

import numpy as np
import pytest

from rankwright import RankwrightError
from rankwright.experiments.datasets import Request
from rankwright.experiments.learner import Learner
from rankwright.papers.grbovic2012 import kebi
from rankwright.papers.kamishima2007.sushi_experiment import rho_by_case, sushi_problem
from rankwright.papers.sushi import download_sushi, read_sushi
from rankwright.registry import ORDERING
from rankwright.workflow.folder import digest


def zipped(folder, target):
    with zipfile.ZipFile(target, "w") as archive:
        for path in folder.iterdir():
            archive.write(path, f"sushi3-2016/{path.name}")
    return target


def test_a_download_reads_as_the_folder_does(mock_sushi, tmp_path, served):
    zipped(mock_sushi, tmp_path / "theirs.zip")
    download_sushi(f"{served}/theirs.zip", tmp_path / "ours.zip")
    folder, archive = read_sushi(mock_sushi), read_sushi(tmp_path / "ours.zip")
    assert np.array_equal(folder.orders_b, archive.orders_b)
    assert folder.items.equals(archive.items)


@pytest.mark.parametrize(("name", "cause"), [("absent.zip", "404"), ("cut.zip", "is corrupt")])
def test_a_failed_download_says_what_to_do(mock_sushi, tmp_path, served, name, cause):
    whole = zipped(mock_sushi, tmp_path / "whole.zip").read_bytes()
    (tmp_path / "cut.zip").write_bytes(whole[:5000])
    with pytest.raises(RankwrightError, match=f"{cause}.*--config sushi=PATH"):
        download_sushi(f"{served}/{name}", tmp_path / "downloads" / "sushi.zip")
    assert not list(tmp_path.glob("downloads/*"))


@pytest.mark.parametrize("name", ["sushi3.idata", "sushi3.udata", "sushi3b.5000.10.order"])
def test_a_truncated_file_is_named(mock_sushi, name):
    (mock_sushi / name).write_bytes((mock_sushi / name).read_bytes()[:1500])
    with pytest.raises(RankwrightError, match=f"{name}.*truncated"):
        read_sushi(mock_sushi)


def test_the_early_sample_gives_the_papers_rho(outside_data):
    early = sushi_problem(read_sushi(outside_data / "sushi"), "early")
    assert len(early.rankings) == 1006
    for method, printed in (("CC", 0.415), ("TR", 0.409)):
        rho = rho_by_case(Learner.of(ORDERING[method]), early, seed=1)
        assert rho.mean() == pytest.approx(printed, abs=0.005)


def test_kebi_is_checked_and_has_two_readings(tmp_path, monkeypatch):
    wheel = tmp_path / "made-up.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("sklr/datasets/data/label_ranking/ranks/cpu.csv", "A1,L1,L2,L3\n.5,2,3,1")
    with pytest.raises(RankwrightError, match="corrupt"):
        kebi.load(Request("cpu-small", "ranks", wheel))
    monkeypatch.setattr(kebi, "SHA256", digest(wheel))
    assert kebi.load(Request("cpu-small", "ranks", wheel)).ranks.tolist() == [[2, 3, 1]]
    assert kebi.load(Request("cpu-small", "slides", wheel)).ranks.tolist() == [[3, 1, 2]]
