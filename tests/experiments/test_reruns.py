"""Which edits of a user's code make a method out of date."""

import os
import shutil

import pytest

from rankwright.experiments.design import Contender
from rankwright.steps import experiment_jobs, fingerprint
from rankwright.steps.experiment_jobs import method_content

FILES = {
    "mine.py": "from tools.near import K\n\nclass First:\n    k = K\n\nclass Second:\n    k = 2\n",
    "tools/__init__.py": "",
    "tools/near.py": "from .far import FAR\n\nK = FAR\n",
    "tools/far.py": "FAR = 7\n",
}


@pytest.mark.parametrize("place", ["{folder}/mine.py", "mine"])
@pytest.mark.parametrize(
    ("file", "old", "rerun"), [("mine.py", "2", ["Second"]), ("tools/far.py", "7", ["First"])]
)
def test_an_edit_reruns_only_the_classes_that_reach_it(tmp_path, place, file, old, rerun):
    before, after = tmp_path / "before", tmp_path / "after"
    (before / "tools").mkdir(parents=True)
    for name, text in FILES.items():
        (before / name).write_text(text)
    shutil.copytree(before, after)
    (after / file).write_text(FILES[file].replace(old, "9"))

    def code(folder, name):
        target = f"{place.format(folder=folder)}:{name}"
        _settings, code = method_content(Contender(name, target, folder=str(folder)))
        return code

    assert [
        name for name in ("First", "Second") if code(before, name) != code(after, name)
    ] == rerun


def test_an_installed_class_is_out_of_date_once_any_file_of_its_package_is_written(
    tmp_path, monkeypatch
):
    site = tmp_path / "site"
    (site / "bought").mkdir(parents=True)
    for name in ("bought/__init__.py", "bought/inner.py", "beside.py"):
        (site / name).write_text("")
    monkeypatch.syspath_prepend(site)
    contender = Contender("theirs", "bought:Ranker", folder=str(tmp_path))

    def content_after_writing(name):
        later = (site / name).stat().st_mtime + 60
        os.utime(site / name, (later, later))
        return method_content(contender)

    before = method_content(contender)
    assert content_after_writing("beside.py") == before
    assert content_after_writing("bought/inner.py") != before


def test_an_installed_librarys_imports_are_not_followed_into_other_packages(tmp_path, monkeypatch):
    def code_with(place, own, beside):
        library = tmp_path / place / "rankwright"
        library.mkdir(parents=True)
        (library / "ranker.py").write_text(f"import beside\n\nRanker = beside.Ranker({own})\n")
        (library.parent / "beside.py").write_text(f"Ranker = {beside}\n")
        for module in (experiment_jobs, fingerprint):
            monkeypatch.setattr(module, "LIBRARY", library)
        return method_content(Contender("ours", "rankwright.ranker:Ranker"))

    assert code_with("a", own=1, beside=1) == code_with("b", own=1, beside=2)
    assert code_with("c", own=1, beside=1) != code_with("d", own=2, beside=1)
