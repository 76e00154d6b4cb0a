"""This module holds `rankwright.analyze`, which runs a survey's analysis in this process."""

import tempfile
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast, overload

import pandas as pd

from rankwright.errors import RankwrightError, listing
from rankwright.files import Location
from rankwright.fitting.estimates import Estimates
from rankwright.options import FILE_OPTIONS, SurveyOptions
from rankwright.progress import with_bar
from rankwright.readers.read import Source
from rankwright.survey.answers import TABLES, Answers
from rankwright.survey.export import export_results, summarise
from rankwright.survey.findings.listing import list_findings
from rankwright.survey.inputs.loading import load_inputs
from rankwright.survey.inputs.questions import each_question
from rankwright.survey.offers import menus as offers
from rankwright.survey.predict import predict
from rankwright.survey.privacy.results import Results
from rankwright.survey.products.market import NO_MARKET, Market
from rankwright.survey.products.optimize import optimize
from rankwright.survey.products.simulator import Simulation, compare_markets, simulate
from rankwright.survey.question import Question
from rankwright.survey.screening import without_careless
from rankwright.survey.segments.segmentation import segmenter_for
from rankwright.survey.study import write_study_workbook
from rankwright.survey.task_chances import task_chances
from rankwright.workflow.folder import (
    CHARTS,
    WORK,
    locked,
    publish_survey,
    question_folders,
    refuse_to_overwrite,
    survey_files,
)

T = TypeVar("T")


@overload
def analyze(survey: Source, *, question: list[str], seed: int = 1, **options: Any) -> "Study": ...
@overload
def analyze(survey: Source, *, seed: int = 1, **options: Any) -> "Analysis": ...
def analyze(survey: Source, *, seed: int = 1, **options: Any) -> "Analysis | Study":
    """Read a ranking survey, ready to answer questions about it.

    Args:
        survey: A file, a DataFrame in any layout that a file may have, or `Rankings`.
        seed: One seed gives the numbers that `rankwright analyze --seed` gives.
        **options: The keys of a survey in the config, such as `unranked`, `weight_kind`,
            `covariates` or `segments`. `items` and `respondents` are each a file, or a DataFrame
            indexed by its key.

    Returns:
        An `Analysis`, or a `Study` if `question` is a list or "all".

    Raises:
        RankwrightError: If the survey or an option cannot be used.
    """
    by_question = each_question(survey, SurveyOptions.from_keywords(options))
    analyses = {name: Analysis(survey, settings, seed) for name, settings in by_question.items()}
    return analyses.get(None) or Study({str(name): analysis for name, analysis in analyses.items()})


class Analysis:
    """This holds the results of one survey. `analyze` makes one.

    Each table is an attribute with the name of its CSV file, such as `items`, and is not rounded. A
    table is computed on first use, and only the steps that it needs are run.
    """

    def __init__(self, source: Any, options: SurveyOptions, seed: int) -> None:
        inputs = load_inputs(source, options)
        survey, account = without_careless(inputs, seed) if options.drop_careless else inputs
        segmenter_for(survey, options.segment_by)  # refuses an unusable `segment_by` at once
        self._answers = Answers(
            survey=survey,
            reading=account,
            seed=seed,
            n_segments=options.segments,
            segment_by=options.segment_by,
            shows_progress=True,
        )
        self._results = Results(self._answers)
        self._encoding = options.encoding
        self._files = [
            str(given)
            for given in (source, *(getattr(options, name) for name in FILE_OPTIONS))
            if isinstance(given, str | Path)
        ]
        is_file = isinstance(source, str | Path)
        self._given_title = options.title
        self.title = options.title or (Path(source).name if is_file else "Survey")

    def __getattr__(self, name: str) -> pd.DataFrame:
        if hasattr(Analysis, name):  # a property failed, so let its own error show
            return cast(pd.DataFrame, object.__getattribute__(self, name))
        if name not in TABLES:
            raise AttributeError(
                f"An Analysis has no '{name}'. Its tables are {listing(TABLES, 99)}."
            )
        table = self._answers.table(name).copy()
        setattr(self, name, table)
        return table

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *TABLES})

    def __repr__(self) -> str:
        read = self._answers.reading
        return f"Analysis({read.rankings} rankings of {read.items} items)"

    @property
    def reading(self) -> dict[str, Any]:
        """The contents of reading.yaml. Pass it as `reading` to read another file the same way."""
        return deepcopy(self._answers.reading.reading)

    @property
    def estimates(self) -> Estimates:
        """The items' scores, or the mean part-worths of products, with their covariance."""
        return deepcopy((self._answers.fitted or self._answers.partworths).estimates)

    def shares(
        self,
        offer: Sequence[object] | None = None,
        products: Location | pd.DataFrame | None = None,
        against: Location | pd.DataFrame | None = None,
    ) -> pd.DataFrame:
        """Return the shares of first choices if only these items or `products` are offered.

        This is `rankwright shares`. The table's `attrs["notes"]` says how much of the answer came
        from the model rather than a count. A product outside the range that the survey showed gives
        a warning. With an earlier market as `against`, the table also has each share's `change`.
        """
        if offer is not None and products is None and against is None:
            return _with_notes(offers.shares(_of_items(self._answers.completions), offer))
        if offer is not None or products is None:
            raise RankwrightError(
                "shares takes either the items on offer, or products=TABLE with any against=."
            )
        if against is None:
            return _with_warnings(simulate(self._market, products, encoding=self._encoding))
        return _with_warnings(compare_markets(self._market, products, against, self._encoding))

    def price_curves(self, products: Location | pd.DataFrame) -> pd.DataFrame:
        """Return each product's share across the prices shown, like `shares --curves`."""
        return _with_warnings(simulate(self._market, products, True, self._encoding))

    def optimize(
        self,
        products: Location | pd.DataFrame,
        vary: str | Sequence[object],
        fixed: str | Sequence[str] | None = None,
        costs: Location | pd.DataFrame | None = None,
        goal: str | None = None,
        ours: str | Sequence[object] | None = None,
    ) -> pd.DataFrame:
        """Find the best product or line of products, like `rankwright optimize`.

        Args:
            products: The market, with a row for each of your products and your rivals'.
            vary: The names of the products whose attributes are to be chosen.
            fixed: The attributes that these products keep as the table has them.
            costs: A table with the columns `attribute`, `level` and `cost`.
            goal: "profit", "revenue" or "share". The default is the first that can be worked out.
            ours: Further products of yours, which stay as they are but count towards the goal.

        Returns:
            The ten best solutions, with a row for each of your products. Reasons to doubt the best
            are given as warnings. `attrs["notes"]` has those, and says how it was found.
        """
        table, caveats, notes = optimize(
            self._market,
            products,
            vary,
            fixed=fixed,
            ours=ours,
            costs=costs,
            goal=goal,
            encoding=self._encoding,
        )
        _with_warnings(Simulation(table, caveats)).attrs["notes"] = [*caveats, *notes]
        return table

    @property
    def _market(self) -> Market:
        if not self._answers.partworths:
            raise RankwrightError(NO_MARKET)
        return self._answers.partworths.market

    def menu(self, size: int, top: int = 1) -> pd.DataFrame:
        """Return the sets of `size` items that give the most people one of their `top` items.

        This is `rankwright menu`. The table's `attrs["notes"]` says how much of the answer came
        from the model rather than a count. There is a warning if the search had to stop before it
        had ruled out every other menu.
        """
        answer = offers.menu(_of_items(self._answers.completions), size, top)
        if offers.CUT_SHORT in answer.warnings:
            warnings.warn(offers.CUT_SHORT, stacklevel=2)
        return _with_notes(answer)

    @cached_property
    def findings(self) -> list[str]:
        """The sentences at the top of the report."""
        self._answer([question for question in self._answers.asked if question.findings])
        return list(map(str, list_findings(self._results)))

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The contents of summary.json: log-likelihoods, findings, and how the survey was read."""
        self._answer([question for question in self._answers.asked if question.findings])
        return summarise(self._results)

    def predict(
        self,
        items: Location | pd.DataFrame | None = None,
        respondents: Location | pd.DataFrame | None = None,
        tasks: Location | pd.DataFrame | None = None,
    ) -> pd.DataFrame:
        """Place new `items`, or order the items for new `respondents`, like `rankwright predict`.

        Given `tasks` instead, return their rows with each option's `probability` of being chosen.
        That uses the person's own tastes if they answered the survey, and otherwise everybody's.
        """
        if tasks is None:
            model = _of_items(self._results.model(with_respondents=respondents is not None))
            table, notes = predict(model, items, respondents, self._encoding)
        elif items is None and respondents is None:
            table, notes = task_chances(self._answers, tasks, self._encoding)
        else:
            raise RankwrightError("predict takes tasks alone, without items or respondents.")
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return table

    def save(self, folder: Location) -> None:
        """Write the folder that `rankwright analyze` writes. A file of yours is never replaced."""
        with _publishing(Path(folder), self._files, None) as scratch:
            self._write(scratch)

    def _answer(self, questions: list[Question[Any]]) -> None:
        """Compute some answers now, to show the progress of what would otherwise be one wait."""
        for question in with_bar(questions, f"Analysing {self.title}"):
            getattr(self._answers, question.name)

    def _write(self, folder: Path) -> None:
        from rankwright.report.fonts import NO_FONT  # only now, since Matplotlib is slow to load
        from rankwright.report.survey_charts import save_charts
        from rankwright.report.survey_files import write_report

        self._answer(self._answers.asked)
        export_results(self._answers, folder)
        if not save_charts(self._results, folder / CHARTS):
            warnings.warn(NO_FONT, stacklevel=3)
        write_report(self._results, folder, self._given_title, self._answers.seed)


class Study(dict[str, Analysis]):
    """This maps the name of each of several questions to its `Analysis`."""

    def save(self, folder: Location) -> None:
        """Write a folder for each question, and one report and one workbook for all."""
        from rankwright.report.survey_files import write_study_report

        first = next(iter(self.values()))
        by_folder = dict(zip(question_folders(list(self)), self.values(), strict=True))
        study = {name: analysis._results for name, analysis in by_folder.items()}
        with _publishing(Path(folder), first._files, list(self)) as scratch:
            for name, analysis in with_bar(list(by_folder.items()), "Questions"):
                analysis._write(scratch / name)
            write_study_workbook(scratch / "tables.xlsx", list(study.values()))
            write_study_report(study, scratch, first._given_title, first._answers.seed)


@contextmanager
def _publishing(out: Path, inputs: list[str], questions: list[str] | None) -> Iterator[Path]:
    """Yield a scratch folder, and move its files into `out` once all of them are written."""
    refuse_to_overwrite(out, inputs, survey_files(out / WORK, questions))
    with locked(out) as work, tempfile.TemporaryDirectory(dir=work) as scratch:
        yield Path(scratch)
        publish_survey(Path(scratch), out, inputs, questions)


def _with_warnings(answer: Simulation) -> pd.DataFrame:
    for warning in answer.warnings:
        warnings.warn(warning, stacklevel=3)
    return _with_notes(answer)


def _with_notes(answer: offers.NotedTable | Simulation) -> pd.DataFrame:
    answer.table.attrs["notes"] = answer.warnings
    return answer.table


def _of_items(answer: T | None) -> T:
    """Return an answer that only a survey of items has."""
    if answer is None:
        raise RankwrightError(
            "This survey has products and no items: use shares(products=) or predict(tasks=)."
        )
    return answer
