"""This module declares every option of a survey in one place.

The command's flags, the config's keys and the keywords of `analyze` and `read_rankings` are all
made from these fields. The module does not import NumPy, so that `--help` and the Snakefile start
quickly.
"""

import csv
import difflib
import io
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, Self

from rankwright.errors import RankwrightError, listing

LAYOUTS = (
    *("long", "item-columns", "judge-columns", "place-columns", "list", "best-worst", "preflib"),
    *("maxdiff", "pairs", "choices", "products", "ballots"),
)
DECIMAL_MARKS = ("point", "comma")
GOALS = ("profit", "revenue", "share")
MOST_SEGMENTS = 20
DEFAULT_MIN_GROUP = 5
# The options whose value is another file.
FILE_OPTIONS = ("reading", "design", "items", "respondents", "labels", "products")
# The roles that have an option of their own.
_OPTION_OF_ROLE = {
    "respondent": "id",
    "weight": "weight",
    "covariates": "covariates",
    "anchor": "anchor",
}


@dataclass(frozen=True)
class Option:
    """This class describes how an option appears on the command line and in the config.

    Attributes:
        help: The option's line in `--help`.
        takes: The kind of value. "text" and "number" are one value, "words" is a list after one
            flag, "repeated" is a list with a flag before each value, "mapping" has a flag before
            each NAME=VALUE,VALUE, and "switch" is true or false.
        metavar: What `--help` calls the value.
        choices: The values that are allowed, if there are only a few.
        flag: The flag, if it is not simply the field's name with dashes.
    """

    help: str
    takes: Literal["text", "number", "words", "repeated", "mapping", "switch"] = "text"
    metavar: str | None = None
    choices: Sequence[Any] = ()
    flag: str | None = None

    @property
    def is_list(self) -> bool:
        return self.takes in ("words", "repeated")

    @property
    def default(self) -> Any:
        if self.takes == "switch":
            return False
        return () if self.is_list else None


def _option(help: str, **details: Any) -> Any:
    option = Option(help, **details)
    return field(default=option.default, metadata={"option": option})


def _columns(help: str, **details: Any) -> Any:
    return _option(f"{help} (repeatable)", takes="repeated", metavar="COLUMN", **details)


@dataclass(frozen=True)
class ReadOptions:
    """These options tell the reader about a survey file; see docs/survey-files.md."""

    reading: Any = _option(
        "read the file as `check --save` recorded, without guessing", metavar="FILE"
    )
    roles: Mapping[str, Sequence[str]] = _option(
        "say what columns hold, e.g. chosen=pick or shown=a,b,c (repeatable)",
        takes="mapping",
        metavar="NAME=COLUMN",
        flag="--role",
    )
    layout: str | None = _option("needed only where the layout is unclear", choices=LAYOUTS)
    unranked: str | None = _option(
        "what an item absent from a ranking means", choices=("below", "not-shown")
    )
    best: str | None = _option(
        "which number is best (default: lowest, from 1)", choices=("lowest", "highest", "zero")
    )
    best_mark: str | None = _option("the text that marks a task's best item", metavar="TEXT")
    results: Sequence[str] = _option(
        "what words in a column of results mean, e.g. draw=even",
        takes="words",
        metavar="MEANING=WORD",
    )
    missing: Sequence[str] = _option(
        "the cells that mean no answer, or 'none'", takes="words", metavar="WORD"
    )
    question: str | None = _option(
        "the question's code, or part of its text; analyze takes several, or 'all'", metavar="TEXT"
    )
    sheet: str | None = _option("the sheet of a workbook, or the file in a zip", metavar="NAME")
    encoding: str | None = _option("for text that is not UTF-8, e.g. cp1252", metavar="NAME")
    decimal: str | None = _option(
        "the decimal mark, where a number such as 1.299 leaves it open", choices=DECIMAL_MARKS
    )
    design: Any = _option(
        "the items that each version of the survey showed in each task", metavar="FILE"
    )
    id: str | None = _option("the column that names the respondent", metavar="COLUMN")
    weight: str | None = _option("the column of weights, or 'none'", metavar="COLUMN")
    weight_kind: str | None = _option(
        "whether a weight counts people, or only corrects the mix of the sample",
        choices=("frequency", "sampling"),
    )
    columns: Sequence[str] = _option(
        "the columns that hold the ranking", takes="words", metavar="COLUMN"
    )
    available: str | None = _option(
        "the column that says which options were offered", metavar="COLUMN"
    )
    unused: Sequence[str] = _option("columns to ignore", takes="words", metavar="COLUMN")
    price: str | None = _option(
        "the attribute in whose units willingness to pay is given", metavar="COLUMN"
    )
    opt_out: str | None = _option(
        'the "none of these" option: its name or number, or a column that marks it', metavar="TEXT"
    )
    no_pick: str | None = _option(
        "what a choice task without a pick means", choices=("none", "skipped")
    )
    anchor: Sequence[str] = _option(
        "in MaxDiff, the columns that say whether items would be taken at all",
        takes="words",
        metavar="COLUMN",
    )
    local: str | None = _option(
        "in a tricot trial, what to call the local variety, or 'none'", metavar="NAME"
    )
    where: Sequence[str] = _option(
        "keep only the rows or respondents with this value (repeatable)",
        takes="repeated",
        metavar="COLUMN=VALUE",
    )
    keep_previews: bool = _option("keep Qualtrics' previews, tests and spam", takes="switch")
    varying: Sequence[str] = _columns("a column that varies by respondent and item")
    covariates: Sequence[str] = _columns("a covariate in the survey file", flag="--covariate")
    categorical: Sequence[str] = _columns("a column whose numbers are categories")

    def __post_init__(self) -> None:
        for name, option in self.declared().items():
            object.__setattr__(self, name, _checked(name, option, getattr(self, name)))
        for role, name in _OPTION_OF_ROLE.items():
            if role in self.roles:
                object.__setattr__(self, name, self._with_role(role, name))
        roles = {role: names for role, names in self.roles.items() if role not in _OPTION_OF_ROLE}
        object.__setattr__(self, "roles", roles)

    def _with_role(self, role: str, name: str) -> Any:
        """Return an option's value, together with the columns of the role that means the same."""
        given, columns = getattr(self, name), self.roles[role]
        if self.declared()[name].is_list:
            return tuple(dict.fromkeys([*given, *columns]))
        if given not in (None, ",".join(columns)):
            raise RankwrightError(f"{flag_of(name)} and the role '{role}' differ. Give only one.")
        return ",".join(columns)

    @classmethod
    def declared(cls) -> dict[str, Option]:
        """Return the options by name."""
        return {declared.name: declared.metadata["option"] for declared in fields(cls)}

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> Self:
        """Return the options. For an unknown keyword, the error suggests the one that was meant."""
        known = list(cls.declared())
        for name in keywords:
            if name not in known:
                raise UnknownOptionError(f"There is no option '{name}'. {hint(name, known)}")
        return cls(**keywords)


@dataclass(frozen=True)
class InputOptions(ReadOptions):
    """These options add a survey's side tables, which in Python may also be DataFrames."""

    items: Any = _option("the items' attributes; the first column is the item", metavar="FILE")
    respondents: Any = _option("covariates; the first column is the respondent", metavar="FILE")
    products: Any = _option(
        "the products on the market, which the report opens on; a row for each", metavar="FILE"
    )
    by: Sequence[str] = _columns(
        "give results for each group of this column, or of two crossed: A*B"
    )
    interactions: Sequence[str] = _option(
        "always let one attribute's effect depend on another (repeatable)",
        takes="repeated",
        metavar="A*B",
        flag="--interaction",
    )
    labels: Any = _option("what to call items, groups and questions: code, label", metavar="FILE")
    wording: str | None = _option(
        'the quality that items were ranked by, such as "important"', metavar="WORD"
    )
    not_offered: str | None = _option(
        "treat items that a group of this column never names as not offered to it; or 'none'",
        metavar="COLUMN",
    )
    min_group: int | None = _option(
        f"the smallest group whose results are shown (default: {DEFAULT_MIN_GROUP})",
        takes="number",
        metavar="N",
        choices=range(1, 10_001),
    )


@dataclass(frozen=True)
class SurveyOptions(InputOptions):
    """These are all the options that `analyze` takes for a survey."""

    segments: int | None = _option(
        "fix the number of segments",
        takes="number",
        metavar="N",
        choices=range(1, MOST_SEGMENTS + 1),
    )
    segment_by: str | None = _option(
        "what segments are found from (default: covariates, if there are any)",
        choices=("taste", "covariates"),
    )
    drop_careless: bool = _option(
        "leave out respondents whose answers are no better than chance", takes="switch"
    )
    title: str | None = _option("the report's title (default: the question, or what was compared)")


class UnknownOptionError(RankwrightError, TypeError):
    """A keyword is not an option. As for any other function, this is also a TypeError."""


def flag_of(name: str) -> str:
    return SurveyOptions.declared()[name].flag or "--" + name.replace("_", "-")


def as_flags(options: Mapping[str, Any]) -> str:
    """Return the options as they would be typed into a shell."""
    words = []
    for name, value in options.items():
        takes = SurveyOptions.declared()[name].takes
        if takes == "switch":
            words += [flag_of(name)]
        elif takes == "mapping":
            for role, columns in value.items():
                words += [flag_of(name), f"{role}={_with_commas(columns)}"]
        elif takes == "words":
            words += [flag_of(name), *map(_as_value, value)]
        else:
            for single_value in value if isinstance(value, list | tuple) else [value]:
                words += [flag_of(name), _as_value(str(single_value))]
    return shlex.join(words)


def with_more(given: Mapping[str, Any], advised: Mapping[str, Any]) -> dict[str, Any]:
    """Return the given options together with the advised ones.

    An advised list extends the given one, except that advised `columns` replace those given.
    Advised roles that name the answer replace the other ways of naming it.
    """
    merged = {**given, **advised}
    for name in given.keys() & advised.keys() - {"columns"}:
        if SurveyOptions.declared()[name].is_list:
            merged[name] = list(dict.fromkeys([*given[name], *advised[name]]))
    if "columns" in advised:
        merged.pop("question", None)
    if "roles" in advised:
        merged["roles"] = {**given.get("roles", {}), **advised["roles"]}
    if advised.get("roles", {}).keys() - {"would_buy", "respondent"}:
        merged = {
            name: merged[name] for name in merged if name not in ("layout", "columns", "question")
        }
    return merged


def roles_from(given: Any) -> dict[str, list[str]]:
    """Return each role's columns, from a mapping or from texts such as "shown=a,b,c"."""
    roles: dict[str, list[str]] = {}
    if isinstance(given, Mapping):
        for role, names in given.items():
            is_one = isinstance(names, str) or not isinstance(names, Iterable)
            roles[str(role)] = list(map(str, [names] if is_one else names))
    else:
        for text in map(str, given if isinstance(given, list | tuple) else [given]):
            role, _, names = text.partition("=")
            columns = next(csv.reader(io.StringIO(names), skipinitialspace=True), [])
            roles.setdefault(role.strip(), []).extend(columns)
    if bare := [role for role, names in roles.items() if not any(names)]:
        raise RankwrightError(
            f"The role '{bare[0]}' has no column. Write NAME=COLUMN, such as chosen=pick."
        )
    return roles


def _with_commas(names: Sequence[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(names)
    return line.getvalue().rstrip("\r\n")


def _as_value(text: str) -> str:
    """Put a space before a name such as "-x", so that it is not taken for a flag."""
    return f" {text}" if re.match(r"-(?![\d.]+$)", text) else text


def hint(unknown: str, known: Sequence[str]) -> str:
    """Return a sentence that suggests the name that was probably meant."""
    close = difflib.get_close_matches(unknown, known, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"The keys here are {listing(known, 30)}."


def _checked(name: str, option: Option, value: Any) -> Any:
    if option.takes == "mapping":
        return roles_from(value or {})
    if value is None:
        return option.default
    if option.is_list:
        # A single name would otherwise be split into its letters.
        names = [value] if isinstance(value, str | int | float) else value
        return tuple(map(str, names))
    if name == "opt_out":
        return str(value)  # the opt-out is often given as a number
    if option.choices and value not in option.choices:
        if isinstance(option.choices, range):
            allowed = f"a whole number from {option.choices[0]} to {option.choices[-1]}"
        else:
            allowed = f"one of {listing(option.choices, 20)}"
        raise RankwrightError(f"{name} is {allowed}, not {value!r}.")
    return value
