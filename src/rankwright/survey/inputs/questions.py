"""This module works out which of a file's questions `--question` asks for."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from rankwright.errors import RankwrightError
from rankwright.options import InputOptions
from rankwright.readers.read import questions_in
from rankwright.survey.inputs.groupings import with_groupings_read

Options = TypeVar("Options", bound=InputOptions)

ALL = "all"


def each_question(source: Any, options: Options) -> dict[str | None, Options]:
    """Return the options for each question, by its name.

    Unless `question` is a list or "all", there is only one entry, and its key is None.
    """
    asked: Any = options.question
    if not isinstance(asked, list | tuple) and asked != ALL:
        return {None: options}
    if asked == ALL:
        asked = questions_in(source, with_groupings_read(replace(options, question=None)))
    elif ALL in asked or not asked:
        raise RankwrightError("Either name the questions, or give --question all alone.")
    return {str(question): replace(options, question=str(question)) for question in asked}


def several(by_question: Mapping[str | None, object]) -> list[str] | None:
    """Return the questions that each get a subfolder, or None if there is a single survey."""
    return [question for question in by_question if question is not None] or None
