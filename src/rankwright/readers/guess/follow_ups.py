"""This module recognises two columns beside a pick: "would you buy it?", and the prompt."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rankwright.readers.cells import word_of
from rankwright.readers.entries import Entries
from rankwright.readers.guess.proposal import Scene, with_words
from rankwright.readers.guess.task_columns import yes_or_no_words
from rankwright.readers.layouts.forms import form_of, roles_by_task
from rankwright.readers.reading import Reading
from rankwright.readers.tables.table import Column
from rankwright.readers.words import PROMPT, QUESTION, is_sawtooth_none, tokens


def with_would_buy(scene: Scene, reading: Reading) -> Reading:
    """Add the yes or no after each task's pick, if the headers name one for each task."""
    tasks = roles_by_task(reading)
    is_one_pick = reading.layout != "maxdiff" and not {*tasks[0], *reading.results} & {
        "worst",
        "places",
    }
    if "would_buy" not in tasks[0] and is_one_pick and "would_buy" in form_of(reading).allows:
        picks = [tokens(name) for task in tasks for name in task.get("chosen", ())]
        own = [column for column in scene.would_buy if tokens(column.name)[:-1] in picks]
        columns = sorted(own or scene.would_buy, key=_numbers_in_header)
        if len(columns) == len(tasks):
            reading = reading.with_roles({"would_buy": [column.name for column in columns]})
    names = [name for task in roles_by_task(reading) for name in task.get("would_buy", ())]
    columns = list(map(scene.table.named, names))
    words = {word_of(text) for column in columns for text in column.values[:20]}
    if columns and words <= {"1", "2", ""} and is_sawtooth_none(columns[0].header):
        return with_words(reading, {"accepted": ["1"], "rejected": ["2"]})
    # Beside a 2, a 1 could be either answer.
    return reading if "2" in words else with_words(reading, yes_or_no_words(columns))


def _numbers_in_header(column: Column) -> list[int]:
    return [int(word) for word in tokens(column.header) if word.isdecimal()]


def with_prompt(scene: Scene, reading: Reading, entries: Entries, unused: list[Column]) -> Reading:
    """Add a column such as `prompt_id`, if several rankings share a prompt."""
    is_duels = entries.kind == "pairs"
    column = replace(scene.table, columns=unused).find(PROMPT | QUESTION if is_duels else PROMPT)
    if column is None or "prompt" in reading.roles or entries.table is not scene.table:
        return reading
    prompts = column.codes[entries.first_rows]
    n_prompts = len(pd.unique(prompts))
    if not 1 < n_prompts < len(prompts):
        return reading
    # In a questionnaire, each question may simply be one pair of items.
    hashes = pd.util.hash_array(entries.item.astype(np.int64))
    offers = pd.Series(hashes).groupby(entries.ranking).sum()
    if not PROMPT.match(column.header) and (
        pd.Series(prompts[offers.index]).groupby(offers.to_numpy()).nunique().max() == 1
    ):
        return reading
    return reading.with_roles({"prompt": [column.name]})
