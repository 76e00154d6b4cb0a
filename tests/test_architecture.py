"""The code against docs/architecture.md."""

import ast
import re
from collections import Counter
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

from rankwright.registry import LABEL_RANKING, ORDERING, PAPERS


@pytest.fixture(scope="module")
def layers(root):
    """The number of each package's or module's layer, from the page's table."""
    page = (root / "docs/architecture.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (\d+) \| (.*?) \|", page, re.MULTILINE)
    return {
        name: int(number)
        for number, cell in rows
        for name in re.findall(r"`(\w+)(?:/|\.py)`", cell)
    }


@pytest.fixture(scope="module")
def modules(root):
    """The parts of each library module's name, and the modules and names that it imports."""
    found = {}
    for path in (root / "src/rankwright").rglob("*.py"):
        parts = path.relative_to(root / "src").with_suffix("").parts
        found[parts] = set(imported(path.read_text(encoding="utf-8"), ".".join(parts[:-1])))
    return found


def imported(source, package):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def test_the_table_lists_all_that_there_is(layers, modules):
    assert set(layers) == {parts[1] for parts in modules} - {"__init__", "__main__"}


def test_imports_run_one_way(layers, modules):
    upward = []
    for parts, names in modules.items():
        own = parts[1]
        used = {name.split(".")[1] for name in names if name.startswith("rankwright.")}
        if own in layers:
            # A name that no layer has comes from the package's front door, which is above all.
            others = used - {own, "__version__"}
            upward += [(parts, name) for name in others if layers.get(name, 99) >= layers[own]]
    assert not upward


def test_no_modules_import_each_other_in_a_circle(modules):
    files = {".".join(parts): names for parts, names in modules.items()}
    graph = {
        module: files.keys() & {part for name in names for part in (name, name.rpartition(".")[0])}
        for module, names in files.items()
    }
    assert len(list(TopologicalSorter(graph).static_order())) == len(files)


def test_the_library_imports_nothing_of_the_benchmarks_or_the_calibration(modules):
    assert not [name for names in modules.values() for name in names if "rankwright_" in name]


def test_few_files_ask_whether_a_survey_has_products(root):
    files = [*root.glob("src/**/*.py"), *root.glob("src/**/*.html"), *root.glob("scripts/*.py")]
    asking = [path.name for path in files if "has_products" in path.read_text(encoding="utf-8")]
    assert sorted(asking) == ["data.py", "loading.py", "presentation.py", "subjects.py"]


def test_sentences_and_pages_test_nothing_and_see_only_what_may_be_passed_on(root, modules):
    forbidden = re.compile(
        r"survey\.(answers|data|tables)\b|\.(holm|least_z|score_tests|estimates)\b"
    )
    showing = [parts for parts in modules if "findings" in parts or parts[1] == "report"]
    on_surveys = [parts for parts in showing if any(".survey." in name for name in modules[parts])]
    assert len(on_surveys) > 15
    assert not [
        (parts, name) for parts in on_surveys for name in modules[parts] if forbidden.search(name)
    ]
    for path in [
        *root.glob("src/rankwright/survey/findings/*.py"),
        *root.glob("src/**/survey*.html"),
    ]:
        assert not re.search(r"among=|\._answers\b", path.read_text(encoding="utf-8")), path.name


def test_each_class_name_has_one_meaning(root):
    source = "".join(path.read_text(encoding="utf-8") for path in root.glob("src/**/*.py"))
    counts = Counter(re.findall(r"^class _?(\w+)", source, re.MULTILINE))
    assert [name for name, count in counts.items() if count > 1] == []


def test_only_the_command_and_the_warm_start_import_snakemake(modules):
    users = [parts for parts, names in modules.items() if any("snakemake" in n for n in names)]
    assert [parts[1:] for parts in users if parts[1] != "cli"] == [("workflow", "warm_start")]


def test_the_harness_names_no_method_and_no_paper(root):
    methods = ORDERING | LABEL_RANKING
    names = {*methods, *(entry.target.partition(":")[2] for entry in methods.values()), "SVM"}
    names |= {paper.key for paper in PAPERS.values()}
    names |= {paper.citation.split()[0].strip(",") for paper in PAPERS.values()}
    pattern = re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b")
    harness = [root / "Snakefile", *root.glob("rules/**/*.smk")]
    harness += root.glob("src/rankwright/experiments/*.py")
    found = {path.name: pattern.findall(path.read_text(encoding="utf-8")) for path in harness}
    assert {name: words for name, words in found.items() if words} == {}


def test_the_rules_reach_into_snakemake_only_to_lift_its_rate_limit(root):
    rules = [root / "Snakefile", *root.glob("rules/**/*.smk")]
    text = "\n".join(path.read_text(encoding="utf-8") for path in rules)
    assert set(re.findall(r"(?<!\.)\bworkflow\.(?!rst)(\w+)", text)) == {
        "basedir",
        "scheduler",
    }
