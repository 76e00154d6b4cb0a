"""A hash of the code behind a step, so that Snakemake reruns what an edit affects and no more."""

import hashlib
import re
from functools import cache
from pathlib import Path

LIBRARY = Path(__file__).parent.parent
_IMPORT = re.compile(rb"^\s*from rankwright\.([\w.]+) import", re.MULTILINE)
_TEMPLATE = re.compile(rb'"(\w+\.(?:html|css))"')


def _file_of(module: str) -> Path:
    return LIBRARY / f"{module.removeprefix('rankwright.').replace('.', '/')}.py"


@cache
def _read(path: Path) -> tuple[bytes, list[Path]]:
    source = path.read_bytes()
    modules = [_file_of(name.decode()) for name in _IMPORT.findall(source)]
    templates = [LIBRARY / "report/templates" / name.decode() for name in _TEMPLATE.findall(source)]
    return hashlib.sha256(source).digest(), modules + [t for t in templates if t.exists()]


@cache
def fingerprint(*roots: Path | str) -> str:
    """Of script files and named modules, with all the library code and templates that they reach."""
    waiting = [root if isinstance(root, Path) else _file_of(root) for root in roots]
    digests = {}
    while waiting:
        if (path := waiting.pop()) not in digests:
            digests[path], reached = _read(path)
            waiting += reached
    return hashlib.sha256(b"".join(sorted(digests.values()))).hexdigest()[:16]
