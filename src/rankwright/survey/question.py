"""What is declared of a question that a survey is asked. The questions are in `answers`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, cast, get_type_hints

if TYPE_CHECKING:
    from rankwright.survey.data import Survey

T = TypeVar("T")


def resolve(target: str) -> Any:
    """The function that `module:name` stands for, the module being under `survey/`."""
    return resolve_name(f"{__package__}.{target}")


def _module_of(target: str) -> str:
    return f"{__package__}.{target.partition(':')[0]}"


@dataclass
class Question(Generic[T]):
    """As an attribute of `Answers`, it gives its answer, worked out when first asked for.

    Code is named as `module:function`, so that the Snakefile and a job import only what they need.

    Attributes:
        answer: The function that answers it. Its return annotation says how to store the answer.
        needs: The attributes of `Answers` that this function takes, in sequence.
        asked_of: The surveys that it suits: those of "items", those of "products", those whose
            options can be put on a "market", those with an "anchor", or "all". For any other
            survey its answer is None.
        job: The rule that works it out. None for a step that each job repeats if it needs it.
        tables: For each CSV file, the function that makes it from the `Answers`. It is also a
            table of `Analysis`, and a sheet of the workbook.
        by_person: Those of its tables that name people, and so are never passed on.
        findings: The function that writes its sentences for the report, from the `Results`.
        section: The template of its part of the report.
        searches: It runs on one thread, as a search magnifies rounding, which threads change.
        runs_methods: It fits the registry's `SURVEY_CANDIDATES`, and reruns if one is edited.
    """

    answer: str
    needs: tuple[str, ...]
    asked_of: Literal["items", "products", "market", "anchor", "all"] = "items"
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
        if self.suits(answers.survey):
            answer = self._worked_out([getattr(answers, need) for need in self.needs])
        vars(answers)[self.name] = answer
        return cast(T, answer)

    def suits(self, survey: Survey) -> bool:
        return self.asked_of in survey.kinds

    @property
    def module(self) -> str:
        """The one that answers it."""
        return _module_of(self.answer)

    @property
    def showing_modules(self) -> list[str]:
        """Those that make its tables and findings."""
        return [_module_of(target) for target in (*self.tables.values(), self.findings) if target]

    @property
    def kind(self) -> type[T]:
        """The type of its answer."""
        kind: type[T] = get_type_hints(resolve(self.answer))["return"]
        return kind

    def _worked_out(self, arguments: list[object]) -> Any:
        from threadpoolctl import threadpool_limits

        work_out = resolve(self.answer)
        if not self.searches:
            return work_out(*arguments)
        import_module("scipy.linalg")  # a limit reaches only the libraries that are loaded
        with threadpool_limits(1):
            return work_out(*arguments)
