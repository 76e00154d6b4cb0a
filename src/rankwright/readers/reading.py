"""A `Reading` is plain data that says everything needed to turn a table into rankings."""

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
from rankwright.readers.cells import folded, text_of, word_of
from rankwright.readers.picks import position_names

Roles: TypeAlias = Mapping[str, Sequence[str]]

# These roles list texts taken from the headers, and not names of columns.
LITERAL_ROLES = ("names", "numbers")
# In a role with a column for each option, this stands for an option that has none.
ABSENT = "-"
# The meanings on one line can occur in the same column, so a word may have only one of them.
_MEANINGS = (
    "first second option1 draw",
    "best worst neither",
    "better worse",
    "available unavailable",
    "drawn decided",
    "marked unmarked",
    "undervote overvote item",
    "accepted rejected some",
    "inapplicable",
    "last",
)
_FILLED_BY_OPTIONS = (
    "unranked",
    "weight_kind",
    "keep_previews",
    "encoding",
    "decimal",
    "price",
    "no_pick",
)


@dataclass(frozen=True)
class Reading:
    """This says how a table is read. docs/readings.md lists each layout's roles and meanings.

    Attributes:
        layout: The name of the layout. A draft has none.
        roles: The columns that have each role.
        tasks: If a row holds several tasks, the roles that differ from task to task.
        results: For each meaning, the words that have it in a column of results.
        missing: The texts that mean no answer, besides an empty cell.
        best: Which end of the numbers is best. If it is None, they are ranks that start at 1.
        separator: The text between the items in a cell that lists several.
        quantities: The varying columns whose cells are numbers with a unit, such as "16 GB".
        question: The question's name. If a column has the role `question`, only the rows with this
            value are read.
        header: Whether the file has a header. If not, its columns are "column 1" and so on.
        unused: The columns that are known to be irrelevant.

    The other fields are the options of the same name.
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
    quantities: Sequence[str] = ()
    price: str | None = None
    opt_out: str | None = None
    no_pick: str | None = None
    local: str | None = None
    question: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    header: bool = True
    keep_previews: bool = False
    unused: Sequence[str] = ()

    @property
    def columns(self) -> list[str]:
        """Return the names of the columns that have a role."""
        return [
            name
            for roles in (self.roles, *self.tasks)
            for role, names in roles.items()
            if role not in LITERAL_ROLES
            for name in names
            if name != ABSENT
        ]

    def with_roles(self, roles: Roles) -> Self:
        """Return the reading with these roles added or replaced. An empty role is removed."""
        merged = {**self.roles, **roles}
        return replace(self, roles={role: names for role, names in merged.items() if names})

    def filled_from(self, options: ReadOptions) -> Self:
        """Return the reading with the fields that the options set directly."""
        given = {name: getattr(options, name) for name in _FILLED_BY_OPTIONS}
        names = list(map(folded, self.roles.get("names", ())))
        position_of = dict(zip(names, position_names(len(names)), strict=True))
        stated: dict[str, list[str]] = {}
        for meaning, words in stated_results(options).items():  # an option's name is a meaning too
            stated.setdefault(position_of.get(folded(meaning), meaning), []).extend(words)
        results = {}
        for meaning in {**self.results, **stated}:
            rivals = [words for other, words in stated.items() if _group(other) == _group(meaning)]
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
                # With separate columns for best and worst, the same tick is used in both.
                if has_two and "best_marks" not in self.roles:
                    raise RankwrightError(f"The reading gives '{word}' two meanings.")

    def plain(self) -> dict[str, Any]:
        """Return the reading as it is saved: no default fields, and no list around one column."""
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
    gone = {word_of(word) for group in others for word in group}
    return [word for word in words if word_of(word) not in gone]


def stated_results(options: ReadOptions) -> dict[str, list[str]]:
    """Return the words that `--results` gives for each meaning."""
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
    """Write a reading to a file. It may replace an earlier reading, but no other file."""
    try:
        if path.exists() and path.stat().st_size:
            load_reading(path)
    except RankwrightError:
        raise RankwrightError(
            f"{path} exists and is no reading. Save under another name."
        ) from None
    write_text(path, reading_text(plain))


def load_reading(source: Any) -> Reading:
    """Load a reading from a YAML file, or from a mapping with the same keys."""
    is_file = isinstance(source, str | os.PathLike)
    name = str(source) if is_file else "The reading"
    try:
        if is_file:
            limits.refuse_above(limits.READING_BYTES, Path(source).stat().st_size, "bytes", name)
        # BaseLoader reads every value as text, so 007, no and 1:0 stay as they are.
        plain = yaml.load(Path(source).read_bytes(), yaml.BaseLoader) if is_file else source
        return _from_plain(plain)
    except OSError as error:
        raise RankwrightError(f"Cannot use {name}: {error.strerror}.") from None
    except (yaml.YAMLError, RankwrightError) as error:
        raise RankwrightError(f"{name} is no reading: {' '.join(str(error).split())}") from None


def _from_plain(plain: Any) -> Reading:
    if not isinstance(plain, Mapping) or not plain.keys() & {"layout", "roles"}:
        raise RankwrightError("it needs the keys 'layout' and 'roles', as `check --save` writes.")
    known = [declared.name for declared in fields(Reading)]
    values: dict[str, Any] = {}
    for key, value in plain.items():
        if key not in known:
            raise RankwrightError(f"it has the key '{key}'. {hint(str(key), known)}")
        if value is not None and value not in ("", "null"):
            values[key] = _field(key, value)
    shared = values.keys() & {"layout", "best", "unranked", "weight_kind", "no_pick", "decimal"}
    ReadOptions(**{key: values[key] for key in shared})  # raises on an invalid value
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
    if any(isinstance(element, list | Mapping) for element in values):
        raise RankwrightError(f"'{key}' takes a name or a list of names.")
    return list(map(text_of, values))


def _plain_roles(roles: Roles) -> dict[str, Any]:
    return {role: names[0] if len(names) == 1 else list(names) for role, names in roles.items()}


def has_names_in_cells(roles: Mapping[str, object]) -> bool:
    """Return whether the items' names stand in cells that a respondent may have typed into."""
    layouts = ({"places"}, {"order"}, {"item", "rank"}, {"place", "judges"})
    if any(role.split(" ")[0] in ("shown", "names", "attribute") for role in roles):
        return False
    return any(roles.keys() >= needed for needed in layouts)
