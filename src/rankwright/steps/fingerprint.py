"""A hash of the code behind a step, so that Snakemake reruns what an edit affects and no more.

It covers the script, the top-level definitions that the script reaches by name, whatever runs when
their modules are imported, and the templates that they name. In doubt it takes more.
"""

import hashlib
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path, PurePath
from typing import NamedTuple

from rankwright.evaluation.methods import Entry
from rankwright.steps.source import Import, Source, Statement, parse

LIBRARY = Path(__file__).parent.parent
# With one of these, code can use any name of its module without spelling it.
_LOOKS_UP_NAMES = {"eval", "exec", "globals", "vars", "__name__"}


def fingerprint(script: Path, *entries: Entry, package: Path = LIBRARY) -> str:
    """Of a script, and of the registry's entries that it is handed, with the code of each.

    Snakemake cannot see a change in a parameter that is a dataclass, so the entries count here.
    """
    texts = set(_texts_of_script(package, script))
    for entry in entries:
        texts |= {repr(entry), *_texts_of_target(package, entry.target)}
    return _hashed(texts)


class Coverage(NamedTuple):
    """A fingerprint, and the files that it takes account of."""

    fingerprint: str
    files: Collection[Path] = ()


def outside_fingerprint(folder: Path | None, module: str, name: str) -> Coverage:
    """Of a user's class, with what it reaches in the library and in the modules of their folder."""
    reach = _Reach(LIBRARY, beside=folder)
    reach.target(f"{module}:{name}")
    return Coverage(_hashed(reach.texts()), reach.files)


def _hashed(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(sorted(texts)).encode()).hexdigest()[:16]


@cache
def _texts_of_script(package: Path, script: Path) -> frozenset[str]:
    reach = _Reach(package)
    reach.whole_file(script)
    return reach.texts()


@cache
def _texts_of_target(package: Path, target: str) -> frozenset[str]:
    reach = _Reach(package)
    reach.target(target)
    return reach.texts()


@cache
def _file_of(package: Path, module: str) -> Path | None:
    """None for anything but a module of the package."""
    first, *rest = module.split(".")
    if first != package.name:
        return None
    stem = package.joinpath(*rest)
    candidates = (stem / "__init__.py", stem.with_name(f"{stem.name}.py"))
    return next((path for path in candidates if path.is_file()), None)


@cache
def _source(package: Path, path: Path) -> Source:
    inside = path.is_relative_to(package)
    own_package = ".".join(path.parent.relative_to(package.parent).parts) if inside else ""
    return parse(path.read_text(encoding="utf-8"), own_package)


@cache
def _templates(package: Path) -> dict[Path, str]:
    paths = filter(Path.is_file, package.glob("**/templates/**/*.*"))
    return {path: path.read_text(encoding="utf-8", errors="replace") for path in paths}


@cache
def _templates_named(package: Path, string: str) -> list[Path]:
    """By their endings, since the string may be the last piece of an f-string."""
    ending = PurePath(string).name
    return [path for path in _templates(package) if "." in ending and path.name.endswith(ending)]


class _Reach:
    """Gathers the `texts` of all the code that some starting points can reach."""

    def __init__(self, package: Path, beside: Path | None = None) -> None:
        """`beside` is a user's folder, whose modules are followed as the package's are."""
        self.package = package
        self.beside = beside
        self.files: set[Path] = set()
        self._notes: set[str] = set()
        self._taken: dict[Path, set[Statement]] = {}
        self._seen: set[object] = set()
        self._waiting: list[tuple[Path, Statement]] = []

    def target(self, target: str) -> None:
        """`module:name`, or a whole module."""
        module, _, name = target.partition(":")
        self._follow(Import(module, name or None, name))

    def whole_file(self, path: Path) -> None:
        if not self._is_new("whole", path):
            return
        source = self._use(path)
        for statement in source.statements:
            self._take(path, statement)
        for imported in source.imports:
            self._follow(imported)

    def texts(self) -> frozenset[str]:
        """A file's statements are one text, because their order can matter."""
        while self._waiting:
            self._explore(*self._waiting.pop())
        texts = set(self._notes)
        for path, taken in self._taken.items():
            statements = self._source(path).statements
            in_order = [statement.text for statement in statements if statement in taken]
            texts.add(self._labelled(path, "\n".join(in_order)))
        return frozenset(texts)

    def _file(self, module: str) -> Path | None:
        in_package = _file_of(self.package, module)
        if in_package or self.beside is None or not module:
            return in_package
        return _file_of(self.beside / module.partition(".")[0], module)

    def _source(self, path: Path) -> Source:
        if self.beside and path.is_relative_to(self.beside) and self.package not in path.parents:
            return _source(self.beside / path.relative_to(self.beside).parts[0], path)
        return _source(self.package, path)

    def _is_new(self, *key: object) -> bool:
        new = key not in self._seen
        self._seen.add(key)
        return new

    def _labelled(self, path: Path, text: str) -> str:
        """Not by the whole path, so that moving the project reruns nothing."""
        name = path.relative_to(self.package) if path.is_relative_to(self.package) else path.name
        return f"{name}: {text}"

    def _add(self, path: Path, text: str) -> None:
        self._notes.add(self._labelled(path, text))

    def _load(self, module: str) -> None:
        """What runs when a module is imported, its packages included."""
        if not module or not self._is_new("load", module):
            return
        self._load(module.rpartition(".")[0])
        if path := self._file(module):
            self._run(path)

    def _run(self, path: Path) -> None:
        if path in self.files:
            return
        self.files.add(path)
        source = self._source(path)
        for module in source.loads:
            self._load(module)
        for imported in source.imports_for_effect():
            self._add(path, repr(imported))
        for statement in source.statements:
            if statement.has_effect:
                self._take(path, statement)

    def _use(self, path: Path) -> Source:
        source = self._source(path)
        self._run(path)
        self._add(path, source.comments)
        return source

    def _follow(self, imported: Import) -> None:
        self._load(imported.module)
        path = self._file(imported.module)
        submodule = f"{imported.module}.{imported.name}"
        is_submodule = imported.name is not None and self._file(submodule) is not None
        if is_submodule:  # its folder need not have an __init__.py
            self._follow(Import(submodule, None, imported.alias))
        if path is None:
            return
        if imported.name is None:
            is_package = path.name == "__init__.py"
            for file in path.parent.rglob("*.py") if is_package else [path]:
                self.whole_file(file)
        elif is_submodule or self._defines(path, imported.name):
            self._name(path, imported.name)
        else:
            self.whole_file(path)

    def _defines(self, path: Path, name: str) -> bool:
        source = self._source(path)
        defined = any(name in statement.binds for statement in source.statements)
        return defined or any(imported.alias == name for imported in source.imports)

    def _name(self, path: Path, name: str) -> None:
        """Whatever gives a file's top-level name its meaning."""
        if not self._is_new("name", path, name):
            return
        source = self._use(path)
        for statement in source.statements:
            if name in statement.binds:
                self._take(path, statement)
        for imported in source.imports:
            if imported.alias in (name, "*"):
                self._add(path, repr(imported))
                self._follow(imported)

    def _take(self, path: Path, statement: Statement) -> None:
        """Later, since a chain of definitions can be longer than Python can recurse."""
        if self._is_new(statement):
            self._waiting.append((path, statement))

    def _explore(self, path: Path, statement: Statement) -> None:
        self._taken.setdefault(path, set()).add(statement)
        if statement.names & _LOOKS_UP_NAMES:
            self.whole_file(path)
        for name in statement.names:
            self._name(path, name)
        for imported in statement.imports:
            self._follow(imported)
        for string in statement.strings:
            self._string(path, string)

    def _string(self, path: Path, string: str) -> None:
        """A string may name a module, a program beside this file, or a template."""
        if "." not in string or " " in string:
            return
        module = self._file(string.partition(":")[0])
        if module and module.name != "__init__.py":
            self.target(string)
        if string.endswith(".py") and (program := path.parent / string).is_file():
            self.whole_file(program)
        for template in _templates_named(self.package, string):
            self._template(template)

    def _template(self, path: Path) -> None:
        """With every template whose name stands in it."""
        if not self._is_new("template", path):
            return
        templates = _templates(self.package)
        self._add(path, templates[path])
        for other in templates:
            if other.name in templates[path]:
                self._template(other)
