"""This module finds the source files that a job imports, so that its rule can depend on them."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

LIBRARY = Path(__file__).parent.parent
VALIDATION = LIBRARY.with_name("rankwright_validation")
_NEXT_DEFINITION = re.compile(rb"\n\n\n(?=def |class |@)|\Z")


def source_files(
    files: Iterable[Path] = (), modules: Iterable[str] = (), folders: Sequence[Path] = ()
) -> set[Path]:
    """Return the files of the `modules`, and of all that they and the `files` import in turn.

    Only imports from our own packages and from the `folders` are followed.
    """
    sources: set[Path] = set()
    pending = [*modules, *(name for file in files for name in _imports(file, package=""))]
    seen = set()
    while pending:
        name = pending.pop()
        if not name or name in seen:
            continue
        seen.add(name)
        parent = name.rpartition(".")[0]
        pending += [parent, _exports().get(name, "")]
        if file := _file_of(name, tuple(folders)):
            sources.add(file)
            pending += _imports(file, package=name if file.stem == "__init__" else parent)
    return sources


def module_of(file: Path) -> str | None:
    """Return the name of a source file's module, or None if it is in none of our packages."""
    if file.suffix != ".py" or not any(map(file.is_relative_to, (LIBRARY, VALIDATION))):
        return None
    return ".".join(file.relative_to(LIBRARY.parent).with_suffix("").parts)


@cache
def _exports() -> dict[str, str]:
    """Map each of the package's public names, which are loaded lazily, to where it is defined."""
    definitions = _imports(LIBRARY / "__init__.pyi", LIBRARY.name)
    return {f"{LIBRARY.name}.{dotted.rpartition('.')[2]}": dotted for dotted in definitions}


@cache
def _file_of(module: str, folders: tuple[Path, ...]) -> Path | None:
    parts = module.split(".")
    is_ours = parts[0] in (LIBRARY.name, VALIDATION.name)
    for folder in [LIBRARY.parent] if is_ours else folders:
        path = folder.joinpath(*parts)
        # The library's own __init__.py files hold nothing that a result depends on.
        for file in (path.with_suffix(".py"), *([] if is_ours else [path / "__init__.py"])):
            if file.is_file():
                return file
    return None


@cache
def _imports(file: Path, package: str) -> list[str]:
    """Return the dotted names that a file imports. Each is a module or something in a module."""
    source = file.read_bytes()
    # Most files import only at the top, and parsing the rest would slow the start of every run.
    last_import = max((word.end() for word in re.finditer(rb"\bimport\b", source)), default=0)
    end = next(_NEXT_DEFINITION.finditer(source, last_import)).start()
    for text in (source[:end], source):  # the first may end inside a string
        with suppress(SyntaxError, ValueError, ImportError):  # the job will report it
            return list(_imported_by(ast.parse(text), package))
    return []


def _imported_by(node: ast.AST, package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = resolve_name("." * node.level + (node.module or ""), package)
        yield from (f"{module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                yield from _imported_by(child, package)
