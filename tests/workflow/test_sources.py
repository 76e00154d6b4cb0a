"""These tests check which source files become a job's inputs."""

import pytest

from rankwright import registry
from rankwright.studies.design import Contender
from rankwright.workflow.experiment_jobs import class_files
from rankwright.workflow.sources import LIBRARY, source_files

METHODS = {
    **registry.ORDERING,
    **registry.FURTHER_ORDERING,
    **registry.LABEL_RANKING,
    **registry.FURTHER_LABEL_RANKING,
}


@pytest.fixture
def reached(tmp_path):
    """Return a function that lists the files on which a class in a made-up project depends."""

    def names(files, place="{folder}/mine.py"):
        files = {"lib/__init__.py": "", "lib/a/__init__.py": "", "lib/a/b.py": "", **files}
        for name, text in {"beside.py": "", **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        target = f"{place.format(folder=tmp_path)}:Mine"
        dependencies = class_files(Contender("mine", target, folder=str(tmp_path)))
        return {str(path.relative_to(tmp_path)) for path in dependencies}

    return names


@pytest.mark.parametrize("place", ["{folder}/mine.py", "mine"])
@pytest.mark.parametrize(
    "use",
    [
        "from lib.a.b import helper",
        "from lib.a.b import (  # (a comment)\n    other,\n    helper as h,\n)",
        "from lib.a.b import *",
        "from lib.a import b",
        "from .a.b import helper as run",
        "import lib.a.b",
        "import os, lib.a.b as b",
        "def run():\n    from lib.a.b import helper",
        "try:\n    from lib.a.b import helper\nexcept ImportError:\n    pass",
    ],
)
def test_every_form_of_import_is_followed(reached, use, place):
    dependencies = reached({"mine.py": "from lib.use import run", "lib/use.py": use}, place)
    assert dependencies == {
        "mine.py",
        "lib/__init__.py",
        "lib/use.py",
        "lib/a/__init__.py",
        "lib/a/b.py",
    }


def test_the_end_of_a_long_chain_of_imports_is_reached(reached):
    chain = {f"m{n}.py": f"import m{n + 1}" for n in range(1200)}
    assert "m1199.py" in reached({"mine.py": "import m0", **chain})


@pytest.mark.parametrize(
    "source",
    [
        "def first(): pass\n\n\ndef second():\n    import late\n\n\ndef third(): pass\n",
        'import late\nTEXT = """\n\n\ndef only_text(): pass\n"""\n',
    ],
)
def test_an_import_is_found_wherever_the_definitions_begin(reached, source):
    assert reached({"mine.py": source, "late.py": ""}) == {"mine.py", "late.py"}


def test_a_file_that_does_not_parse_is_left_for_its_job_to_report(reached):
    assert reached({"mine.py": "class ("}) == {"mine.py"}


def test_an_installed_class_depends_on_every_file_of_its_package(tmp_path, monkeypatch):
    site = tmp_path / "site"
    (site / "bought").mkdir(parents=True)
    for name in ("bought/__init__.py", "bought/inner.py", "beside.py"):
        (site / name).write_text("")
    monkeypatch.syspath_prepend(site)
    dependencies = class_files(Contender("theirs", "bought:Ranker", folder=str(tmp_path)))
    assert dependencies == [site / "bought/__init__.py", site / "bought/inner.py"]


def test_our_public_names_lead_to_their_modules_and_no_further(write):
    dependencies = source_files([write("from rankwright import PlackettLuce", "mine.py")])
    assert LIBRARY / "ordering/plackett_luce.py" in dependencies
    assert LIBRARY / "ordering/thurstone.py" not in dependencies
    assert all(path.is_relative_to(LIBRARY) for path in dependencies)


@pytest.mark.parametrize("name", METHODS)
def test_a_methods_fits_depend_on_no_other_method_nor_on_the_registry(root, name):
    scripts = ("cross_validate", "fit_clusters", "train_ordering", "run_experiment_method")
    method_module = METHODS[name].module
    dependencies = source_files(
        [root / f"scripts/{script}.py" for script in scripts], [method_module]
    )
    modules = {
        ".".join(path.relative_to(LIBRARY.parent).with_suffix("").parts) for path in dependencies
    }
    assert modules & {entry.module for entry in METHODS.values()} == {method_module}
    assert "rankwright.registry" not in modules
