"""This module defines how a question about a survey is declared. `answers` has the questions."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from pkgutil import resolve_name
from typing import Any, Generic, Literal, TypeVar, cast, get_type_hints

from rankwright.progress import with_clock

T = TypeVar("T")


def resolve(target: str) -> Any:
    """Return the function that `module:name` stands for. The module is under `survey/`."""
    return resolve_name(f"{__package__}.{target}")


def _module_of(target: str) -> str:
    return f"{__package__}.{target.partition(':')[0]}"


@dataclass
class Question(Generic[T]):
    """This declares one question. As an attribute of `Answers`, it computes its answer once.

    Code is named as `module:function`, so that the Snakefile and a job import only what they need.

    Attributes:
        answer: The function that answers the question. Its return annotation says how to store the
            answer.
        needs: The attributes of `Answers` that this function takes, in the order of its arguments.
        on_demand: Those of the `needs` that it takes as a function, to call only if necessary.
        asked_of: The surveys that the question suits: those of "items", those of "products", those
            whose options can be put on a "market", those with an "anchor", or "all". For any other
            survey its answer is None.
        for_duels: Whether it also suits paired comparisons, which are held to rank contestants.
        job: The rule that computes the answer. If it is None, each job that needs the answer
            computes it again.
        tables: For each CSV file, the function that makes it from the `Answers`. It is also a table
            of `Analysis`, and a sheet of the workbook.
        by_person: The names of the tables that name people, and so are never passed on.
        findings: The function that writes the question's sentences for the report, from the
            `Results`.
        section: The template of the question's part of the report.
        searches: Whether to run on one thread. The number of threads changes how sums are rounded,
            and an iterative search would magnify that.
        runs_methods: Whether the answer fits the registry's `SURVEY_CANDIDATES`, and so must be
            rerun if one of them is edited.
    """

    answer: str
    needs: tuple[str, ...]
    on_demand: tuple[str, ...] = ()
    asked_of: Literal["items", "products", "market", "anchor", "all"] = "items"
    for_duels: bool = True
    job: str | None = None
    tables: Mapping[str, str] = field(default_factory=dict)
    by_person: tuple[str, ...] = ()
    findings: str | None = None
    section: str | None = None
    searches: bool = False
    runs_methods: bool = False

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, answers: Any, owner: type) -> T:
        if answers is None:
            raise AttributeError(f"'{self.name}' belongs to one survey's answers")
        answer: Any = None
        if self.suits(answers):
            arguments = [self._argument(answers, need) for need in self.needs]
            label = f"Working out {self.name.replace('_', ' ')}"
            with with_clock(label) if answers.shows_progress else nullcontext():
                answer = self._compute(arguments)
        vars(answers)[self.name] = answer
        return cast(T, answer)

    def suits(self, answers: Any) -> bool:
        """Return whether to ask this question of the survey whose `Answers` these are."""
        is_useful = self.for_duels or answers.reading.kind != "pairs"
        return is_useful and self.asked_of in answers.survey.kinds

    @property
    def module(self) -> str:
        """The name of the module that answers the question."""
        return _module_of(self.answer)

    @property
    def showing_modules(self) -> list[str]:
        """The names of the modules that make the question's tables and findings."""
        return [_module_of(target) for target in (*self.tables.values(), self.findings) if target]

    @property
    def kind(self) -> type[T]:
        """The type of the question's answer."""
        kind: type[T] = get_type_hints(resolve(self.answer))["return"]
        return kind

    def _argument(self, answers: Any, need: str) -> object:
        return partial(getattr, answers, need) if need in self.on_demand else getattr(answers, need)

    def _compute(self, arguments: list[object]) -> Any:
        from threadpoolctl import threadpool_limits

        function = resolve(self.answer)
        if not self.searches:
            return function(*arguments)
        import_module("scipy.linalg")  # a limit reaches only the libraries that are loaded
        with threadpool_limits(1):
            return function(*arguments)
