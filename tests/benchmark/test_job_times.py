import pytest

from rankwright import RankwrightError
from rankwright_validation.benchmark.job_times import job_times


def test_times_are_summed_by_rule_and_method(tmp_path):
    measured = {"fit/TR/a": (2, 100), "fit/TR/b": (3, 150), "plot": (7, 90), "read/a": (1, "-")}
    for name, (seconds, megabytes) in measured.items():
        file = tmp_path / f"times/{name}.tsv"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"s\tmax_rss\n{seconds}\t{megabytes}\n")
    assert job_times(tmp_path.rglob("*.tsv")).fillna(0).to_numpy().tolist() == [
        ["plot", "", 1, 7, 90],
        ["fit", "TR", 2, 5, 150],
        ["read", "", 1, 1, 0],
    ]
    with pytest.raises(RankwrightError, match="another target first"):
        job_times([])
