"""A hash of the code behind a step, so that Snakemake reruns what an edit affects and no more."""

import hashlib
import re
from functools import cache
from pathlib import Path

LIBRARY = Path(__file__).parent.parent
_IMPORT = re.compile(r"^\s*from rankwright\.([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
_FILE_NAME = re.compile(r'"(\w+\.(?:html|css|py))"')


def _file_of(module: str) -> Path:
    return LIBRARY / f"{module.removeprefix('rankwright.').replace('.', '/')}.py"


@cache
def _read(path: Path) -> tuple[bytes, list[Path]]:
    source = path.read_text(encoding="utf-8")
    # What follows `import` is a module of a package, or a name within a module.
    reached = [
        _file_of(module)
        for package, names in _IMPORT.findall(source)
        for module in (package, *(f"{package}.{name}" for name in re.findall(r"\w+", names)))
    ]
    for name in _FILE_NAME.findall(source):
        reached += [LIBRARY / "report/templates" / name, path.with_name(name)]
    return hashlib.sha256(source.encode()).digest(), [file for file in reached if file.is_file()]


@cache
def fingerprint(*roots: Path | str) -> str:
    """Of script files and named modules, with the library code and templates that they reach."""
    waiting = [root if isinstance(root, Path) else _file_of(root) for root in roots]
    digests = {}
    while waiting:
        if (path := waiting.pop()) not in digests:
            digests[path], reached = _read(path)
            waiting += reached
    return hashlib.sha256(b"".join(sorted(digests.values()))).hexdigest()[:16]
