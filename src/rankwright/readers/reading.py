"""A `Reading`: all that has to be known to turn a table into rankings, as plain data."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self, TypeAlias

import yaml

from rankwright.errors import RankwrightError, listing
from rankwright.files import write_text
from rankwright.options import ReadOptions, hint
from rankwright.readers import limits
from rankwright.readers.cells import text_of, word_of

Roles: TypeAlias = Mapping[str, Sequence[str]]

# These stand among the roles, but list what the headers say, and no columns.
LITERAL_ROLES = ("names", "numbers")
# One column holds the meanings of one group, so within a group a word can have only one.
_MEANINGS = (
    "first second option1 draw",
    "best worst neither",
    "better worse",
    "available unavailable",
    "drawn decided",
    "marked unmarked",
    "undervote overvote item",
    "accepted rejected some",
)
_FILLED_BY_OPTIONS = ("unranked", "weight_kind", "keep_previews", "encoding", "price", "no_pick")


@dataclass(frozen=True)
class Reading:
    """docs/readings.md has the roles and the meanings of each layout.

    Attributes:
        roles: The columns in each role.
        tasks: Where a row holds several tasks, the roles that each has to itself.
        results: For each meaning, the words that have it in a column of results.
        missing: The cells that mean no answer, besides an empty one.
        best: Which end of the numbers is best. Unless it is given, they are ranks from 1.
        separator: What parts the items that one cell lists.
        question: Its name. Under the role `question`, it picks the rows.
        header: Whether the file has one. If not, its columns are "column 1" and so on.
        unused: The columns that are known to play no part.

    The others are the options of the same name.
    """

    layout: str
    roles: Roles = field(default_factory=dict)
    tasks: Sequence[Roles] = ()
    results: Roles = field(default_factory=dict)
    missing: Sequence[str] = ()
    best: str | None = None
    separator: str | None = None
    unranked: str | None = None
    weight_kind: str | None = None
    categorical: Sequence[str] = ()
    price: str | None = None
    opt_out: str | None = None
    no_pick: str | None = None
    local: str | None = None
    question: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    header: bool = True
    keep_previews: bool = False
    unused: Sequence[str] = ()

    @property
    def columns(self) -> list[str]:
        """Those that have a role."""
        return [
            name
            for roles in (self.roles, *self.tasks)
            for role, names in roles.items()
            if role not in LITERAL_ROLES
            for name in names
        ]

    def with_roles(self, roles: Roles) -> Self:
        """With these roles added or replaced. A role without columns is taken away."""
        merged = {**self.roles, **roles}
        return replace(self, roles={role: names for role, names in merged.items() if names})

    def filled_from(self, options: ReadOptions) -> Self:
        """With the fields that options give outright."""
        given = {name: getattr(options, name) for name in _FILLED_BY_OPTIONS}
        stated = stated_results(options)
        results = {}
        for meaning in {**self.results, **stated}:
            rivals = [own for other, own in stated.items() if _group(other) == _group(meaning)]
            kept = _without(self.results.get(meaning, ()), options.missing, *rivals)
            results[meaning] = [*kept, *stated.get(meaning, ())]
        missing = _without(self.missing, options.missing, *stated.values())
        roles = {"respondent": options.id, "weight": options.weight}
        filled = replace(
            self,
            results={meaning: words for meaning, words in results.items() if words},
            missing=[] if options.missing == ("none",) else [*missing, *options.missing],
            categorical=list(dict.fromkeys([*self.categorical, *options.categorical])),
            unused=[*self.unused, *options.unused],
            **{name: value for name, value in given.items() if value},
        ).with_roles({role: [name] for role, name in roles.items() if name})
        if options.covariates:
            filled = filled.with_roles({"covariates": options.covariates})
        return filled.with_roles({"weight": []}) if options.weight == "none" else filled

    def refuse_two_meanings(self) -> None:
        meaning_of: dict[tuple[str, str], str] = {}
        for meaning, words in self.results.items():
            for word in words:
                has_two = (
                    meaning_of.setdefault((_group(meaning), word_of(word)), meaning) != meaning
                )
                # With a column for each end, one tick marks the best here and the worst there.
                if has_two and "best_marks" not in self.roles:
                    raise RankwrightError(f"The reading gives '{word}' two meanings.")

    def plain(self) -> dict[str, Any]:
        """As it is written: without the fields at their defaults, and a lone column as its name."""
        written = vars(self) | {
            "roles": _plain_roles(self.roles),
            "tasks": list(map(_plain_roles, self.tasks)),
            "results": {meaning: list(words) for meaning, words in self.results.items()},
        }
        defaults = vars(Reading(""))
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in written.items()
            if (value or defaults[name]) and value != defaults[name]
        }


def _group(meaning: str) -> str:
    for group in _MEANINGS:
        if re.sub(r"\d+$", "1", meaning) in group.split():
            return group
    known = listing(" ".join(_MEANINGS).split(), 30)
    raise RankwrightError(f"'{meaning}' is no meaning of a result. There are {known}.")


def _without(words: Sequence[str], *others: Sequence[str]) -> list[str]:
    gone = {word_of(word) for own in others for word in own}
    return [word for word in words if word_of(word) not in gone]


def stated_results(options: ReadOptions) -> dict[str, list[str]]:
    """The meanings that `--results` gives."""
    results: dict[str, list[str]] = {}
    for pair in options.results:
        meaning, equals, word = pair.partition("=")
        if not equals:
            raise RankwrightError(f"--results takes MEANING=WORD, such as draw=even, not '{pair}'.")
        results.setdefault(meaning, []).append(word)
    return results


def reading_text(plain: Mapping[str, Any]) -> str:
    text: str = yaml.safe_dump(
        dict(plain), sort_keys=False, allow_unicode=True, default_flow_style=None, width=100
    )
    return text


def save_reading(path: Path, plain: Mapping[str, Any]) -> None:
    """It may replace an earlier reading, but no other file."""
    try:
        if path.exists() and path.stat().st_size:
            load_reading(path)
    except RankwrightError:
        raise RankwrightError(
            f"{path} exists and is no reading. Save under another name."
        ) from None
    write_text(path, reading_text(plain))


def load_reading(source: Any) -> Reading:
    """From a YAML file, or from the mapping that one holds."""
    is_file = isinstance(source, str | os.PathLike)
    name = str(source) if is_file else "The reading"
    try:
        if is_file:
            limits.refuse_above(limits.READING_BYTES, Path(source).stat().st_size, "bytes", name)
        # Every value is text, so that the words 007, no and 1:0 stay as they are.
        plain = yaml.load(Path(source).read_bytes(), yaml.BaseLoader) if is_file else source
        return _from_plain(plain)
    except OSError as error:
        raise RankwrightError(f"Cannot use {name}: {error.strerror}.") from None
    except (yaml.YAMLError, RankwrightError) as error:
        raise RankwrightError(f"{name} is no reading: {' '.join(str(error).split())}") from None


def _from_plain(plain: Any) -> Reading:
    if not isinstance(plain, Mapping) or "layout" not in plain:
        raise RankwrightError("it needs the keys 'layout' and 'roles', as `check --save` writes.")
    known = [declared.name for declared in fields(Reading)]
    values: dict[str, Any] = {}
    for key, value in plain.items():
        if key not in known:
            raise RankwrightError(f"it has the key '{key}'. {hint(str(key), known)}")
        if value is not None and value not in ("", "null"):
            values[key] = _field(key, value)
    shared = values.keys() & {"layout", "best", "unranked", "weight_kind", "no_pick"}
    ReadOptions(**{key: values[key] for key in shared})  # refuses a value that is none of theirs
    return Reading(**{"layout": "", **values})


def _field(key: str, value: Any) -> Any:
    default = getattr(Reading(""), key)
    if key == "tasks":
        return [_roles(key, task) for task in (value if isinstance(value, list) else [value])]
    if isinstance(default, dict):
        return _roles(key, value)
    if isinstance(default, tuple):
        return _texts(key, value)
    first, *others = _texts(key, value) or [""]
    switch = {"true": True, "false": False}
    if others or (isinstance(default, bool) and first.lower() not in switch):
        raise RankwrightError(f"'{key}' cannot be {listing([first, *others])}.")
    return switch[first.lower()] if isinstance(default, bool) else first


def _roles(key: str, value: Any) -> Roles:
    if not isinstance(value, Mapping):
        raise RankwrightError(f"'{key}' takes a mapping, such as {{first: A, second: B}}.")
    return {str(role): _texts(str(role), names) for role, names in value.items()}


def _texts(key: str, value: Any) -> list[str]:
    values = value if isinstance(value, list | tuple) else [value]
    if any(isinstance(each, list | Mapping) for each in values):
        raise RankwrightError(f"'{key}' takes a name or a list of names.")
    return list(map(text_of, values))


def _plain_roles(roles: Roles) -> dict[str, Any]:
    return {role: names[0] if len(names) == 1 else list(names) for role, names in roles.items()}
