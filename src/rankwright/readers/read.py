"""These entry points read a file, a DataFrame or `Rankings` into `Responses`."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from rankwright.errors import RankwrightError
from rankwright.files import Location
from rankwright.options import ReadOptions, flag_of
from rankwright.rankings.data import Rankings
from rankwright.readers.account import Responses
from rankwright.readers.cleaning.finish import finish
from rankwright.readers.declared.asking import options_from_draft
from rankwright.readers.describe import needs_unranked
from rankwright.readers.doubts import Advice, Doubt, NeedsRoles
from rankwright.readers.entries import Entries
from rankwright.readers.layouts import preflib
from rankwright.readers.layouts.given import entries_of
from rankwright.readers.parts import Part, part_of
from rankwright.readers.reading import Reading, load_reading
from rankwright.readers.side_tables import side_table
from rankwright.readers.tables.documents import ZIP_START, Document, documents_in
from rankwright.readers.tables.files import grids_in
from rankwright.readers.tables.frames import FRAME, frame_grid
from rankwright.readers.tables.grid import Grid
from rankwright.readers.tables.table import Table

Source: TypeAlias = Location | pd.DataFrame | Rankings


def read_rankings(path: Location | pd.DataFrame, **options: Any) -> Rankings:
    """Read a survey file or a DataFrame, with the options of `check`.

    If some rankings leave items out, say what that means: `unranked="below"` or `"not-shown"`.
    """
    return read_survey(path, ReadOptions.from_keywords(options)).rankings


def read_survey(source: Source, options: ReadOptions) -> Responses:
    """Read a file, a DataFrame in any layout, or `Rankings`, and record how it was read."""
    responses = inspect_survey(source, options)
    account = responses.account
    if account.absence and account.unranked == "unsaid":
        doubt = needs_unranked(account.absence)
        name = FRAME if isinstance(source, pd.DataFrame) else source
        raise Doubt(f"{name}: {doubt.cause}", doubt.advice)
    return responses


def inspect_survey(source: Source, options: ReadOptions) -> Responses:
    """Read a survey as `read_survey` does, without insisting on what an absent item means."""
    if isinstance(source, Rankings):
        return _read_without_table(entries_of(source), "rankings", options, "the rankings say so")
    options, part, respondent_table = _opened(source, options)
    if isinstance(part, Document):
        entries = preflib.read(part, options.encoding)
        return _read_without_table(entries, "preflib", options, "they are counts")
    return part.read(respondent_table)


def questions_in(source: Source, options: ReadOptions) -> list[str]:
    """Return the names of the source's ranking questions."""
    part = None if isinstance(source, Rankings) else _opened(source, options)[1]
    if not isinstance(part, Part) or part.saved:
        raise RankwrightError("There are no questions to choose among. Leave out --question.")
    return part.questions


def _opened(
    source: Location | pd.DataFrame, options: ReadOptions
) -> tuple[ReadOptions, Part | Document, Table | None]:
    """Return the options, the part of the source with rankings, and the table of respondents.

    The options include those that a saved reading gives.
    """
    if not isinstance(source, str | os.PathLike | pd.DataFrame):
        kind = type(source).__name__
        raise RankwrightError(f"A survey is a path, a DataFrame or Rankings, not {kind}.")
    saved = None if options.reading is None else load_reading(options.reading)
    if saved and not saved.layout:
        options, saved = options_from_draft(saved, options), None
    options = _with_saved_options(saved, options) if saved else options
    people = getattr(options, "respondents", None)
    respondent_table = (
        None if people is None else side_table(people, options.encoding, options.decimal)
    )
    if isinstance(source, pd.DataFrame):
        return (
            options,
            part_of(frame_grid(source), options, saved, respondent_table),
            respondent_table,
        )
    return options, _part_in_file(Path(source), options, saved, respondent_table), respondent_table


def _read_without_table(
    entries: Entries, layout: str, options: ReadOptions, weight_reason: str
) -> Responses:
    """Return the responses for rankings that do not come from a table."""
    on_columns = ("id", "columns", "question", "covariates", "varying", "available", "design")
    for name in (*on_columns, "price", "opt_out", "anchor", "where", "roles"):
        if getattr(options, name):
            raise entries.table.error(f"there are no columns here, so leave out {flag_of(name)}.")
    reading = Reading("ballots" if options.layout == "ballots" else layout).filled_from(options)
    return finish(
        entries, reading, None, "that was asked for" if options.weight_kind else weight_reason
    )


def _with_saved_options(saved: Reading, options: ReadOptions) -> ReadOptions:
    """Return the options, completed by what a saved reading says about the file itself."""
    if clashing := [
        name for name in ("layout", "columns", "question", "best_mark") if getattr(options, name)
    ]:
        raise RankwrightError(
            "A reading says that already: it gives the layout, columns and marks. "
            f"Leave out {flag_of(clashing[0])}."
        )
    shared = ("sheet", "encoding", "decimal", "keep_previews", "unranked", "weight_kind")
    merged = {name: getattr(options, name) or getattr(saved, name) for name in shared}
    return replace(options, layout=None if saved.columns else saved.layout, **merged)


def _part_in_file(
    path: Path, options: ReadOptions, saved: Reading | None, respondent_table: Table | None
) -> Part | Document:
    """Return the one sheet, or the one file in a zip, that holds rankings."""
    parts: dict[str, Part | Document] = {}
    failures: dict[str, RankwrightError] = {}
    sources = list(_sources(path, options))
    for source in sources:
        if isinstance(source, Document):
            parts[source.member] = source
            continue
        try:
            if isinstance(source, RankwrightError):
                raise source
            parts[source.part] = part_of(
                source, options, saved, respondent_table, is_alone=len(sources) == 1
            )
        except RankwrightError as error:
            failures[str(error)] = error
    if not parts:
        if len(failures) == 1:
            raise next(iter(failures.values()))
        causes = [text.partition(" The columns are:")[0] for text in failures]
        if any(isinstance(error, NeedsRoles) for error in failures.values()):
            causes.append("Name one part with --sheet, to see its columns and give them roles.")
        raise RankwrightError("\n".join(causes) or f"{path} has no file '{options.sheet}'.")
    likely = [name for name, part in parts.items() if isinstance(part, Document) or part.is_likely]
    first, *others = likely or parts
    if others:
        advice = [Advice(f"For '{name}'", {"sheet": name}) for name in (first, *others)]
        raise Doubt(f"{path}: several of its parts may hold rankings.", advice)
    return parts[first]


def _sources(path: Path, options: ReadOptions) -> Iterator[Grid | Document | RankwrightError]:
    """Yield each table and PrefLib file in `path`, or the error for a part that is neither."""
    for document in documents_in(path):
        sheet = options.sheet
        if sheet and document.member:  # within a zip, the option is FILE or FILE/SHEET
            if not f"{sheet}/".casefold().startswith(f"{document.member}/".casefold()):
                continue
            sheet = sheet[len(document.member) + 1 :]
        if _is_preflib(document, options):
            yield document
            continue
        try:
            yield from grids_in(document, sheet, options.encoding)
        except RankwrightError as error:
            yield error


def _is_preflib(document: Document, options: ReadOptions) -> bool:
    if document.content.startswith(ZIP_START) or options.layout not in (None, "ballots", "preflib"):
        return False
    return options.layout == "preflib" or preflib.looks_like_preflib(document)
