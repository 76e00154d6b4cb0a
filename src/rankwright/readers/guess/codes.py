"""This module finds the codes and words that a file uses for no answer, such as −99 or NA."""

from dataclasses import replace

import numpy as np

from rankwright.arrays import Array
from rankwright.errors import listing
from rankwright.readers.cells import NO_ITEM_HERE, parse_rank, word_of
from rankwright.readers.doubts import Advice
from rankwright.readers.entries import vocabulary_of
from rankwright.readers.guess.evidence import RankPatterns
from rankwright.readers.guess.proposal import Scene, with_words
from rankwright.readers.layouts.forms import roles_by_task
from rankwright.readers.layouts.groups import groups_of, positions_within
from rankwright.readers.reading import Reading
from rankwright.readers.tables.table import SAMPLE_ROWS, Column

NO_ANSWER_CODES = (99, 999, 9999, -66, -77, -88, -97, -98, -99, -999, -9999)
_NO_NAME = ("na", "n/a", "#n/a", "nan", "null", "-", "-99")
_LISTS_ITEMS = ("places", "shown", "first", "second", "winner", "loser")
_MOST_PLACES = 1_000


def sampled_numbers(columns: list[Column]) -> Array:
    """Return a sampled row × column array of numbers, with NaN for text and empty cells."""
    return np.column_stack([column.sampled.mapped(parse_rank) for column in columns])


def with_codes(scene: Scene, reading: Reading) -> Reading:
    """Add the cells that mean no answer to the reading, unless the user has named them."""
    roles = roles_by_task(reading)
    listing_roles = (*_LISTS_ITEMS, "judges") if "place" in reading.roles else _LISTS_ITEMS
    names = [name for task in roles for role in listing_roles for name in task.get(role, ())]
    if names and not reading.separator and reading.layout != "products":
        reading = _with_empty_places(scene, reading, list(map(scene.table.named, names)))
    role = next(
        (role for role in ("rank", "ranks", "items", "judges") if role in reading.roles), None
    )
    if role is None or "place" in reading.roles:
        return reading
    reading = replace(reading, best=scene.options.best)
    if scene.options.missing:
        return reading
    columns = list(map(scene.table.named, reading.roles[role]))
    values = {parse_rank(text) for column in columns for text in column.values}
    numbers = np.array(list(values), dtype=float)
    numbers = np.sort(numbers[np.isfinite(numbers)])
    if not np.any((numbers <= 0) | np.isin(numbers, NO_ANSWER_CODES)):
        return reading
    rows = _by_ranking(scene, reading, columns)
    n_items = (
        len(scene.table.named(reading.roles["item"][0]).values)
        if role == "rank" and "item" in reading.roles
        else 0
    )
    codes = _codes(scene, numbers, rows, bool(np.isnan(rows).any()) or rows.shape[1] < n_items)
    return with_words(reading, {"": [f"{code:g}" for code in codes]})


def _with_empty_places(scene: Scene, reading: Reading, columns: list[Column]) -> Reading:
    """Decide whether a word such as "NA" is an item or means no answer.

    In columns of places it is an item if no row has it twice, and some row has it above a real
    item.
    """
    declared = {word_of(word) for words in reading.results.values() for word in words}
    declared = (declared if reading.layout == "ballots" else set()) | scene.stated.keys()
    texts = {text for column in columns for text in column.values[: 10 * _MOST_PLACES]}
    doubtful = sorted(text for text in texts if text and word_of(text) in NO_ITEM_HERE - declared)
    for name in doubtful:
        is_item = " " not in name and word_of(name) not in _NO_NAME
        if "places" in reading.roles and " " not in name:
            names, codes = vocabulary_of(scene.table, columns)
            here = codes == names.index(name)
            above_another = (here[:, :-1] & (codes[:, 1:] >= 0) & ~here[:, 1:]).any()
            is_item = bool(here.sum(axis=1).max() == 1 and above_another)
        reading = with_words(reading, {"item" if is_item else "": [name]})
    return reading


def _by_ranking(scene: Scene, reading: Reading, columns: list[Column]) -> Array:
    """Return an array with the numbers of one sampled ranking in each row."""
    if "rank" not in reading.roles:
        numbers = sampled_numbers(columns)
        return numbers.T if "judges" in reading.roles else numbers
    keys = [*reading.roles.get("respondent", ()), *reading.roles["ranking"]]
    return numbers_by_group(columns[0], groups_of(list(map(scene.table.named, keys))))


def numbers_by_group(column: Column, groups: Array) -> Array:
    """Return a row for each of the first groups, with the column's numbers in that group."""
    rows = np.flatnonzero(groups < SAMPLE_ROWS)
    positions = np.minimum(positions_within(groups[rows]), _MOST_PLACES) - 1
    numbers = np.full((groups[rows].max() + 1, positions.max() + 1), np.nan)
    numbers[groups[rows], positions] = column.take(rows).mapped(parse_rank)
    return numbers


def _codes(scene: Scene, values: Array, rows: Array, has_gaps: bool) -> list[float]:
    """Return those of a file's distinct `values` that mean no answer.

    `has_gaps` says that the rankings have blank cells or missing rows. The file then has another
    way to leave an item out, so a 0 is less likely to mean that.
    """
    best = scene.options.best
    others = values[~np.isin(values, NO_ANSWER_CODES)]
    reach = np.abs(others).max(initial=0)
    codes = [code for code in values[np.isin(values, NO_ANSWER_CODES)] if abs(code) > 3 * reach]
    if best in (None, "zero") or not np.any(others < 0):
        codes += [code for code in values[values < -50] if code not in codes]
    if best is None and reach <= rows.shape[1] < 90:
        codes += [code for code in values[values >= 99] if code not in codes]
    values = values[~np.isin(values, codes)]
    negatives = values[values < 0].tolist()
    are_ranks = RankPatterns(np.where((rows > 0) & ~np.isin(rows, codes), rows, np.nan)).is_plain
    if best not in ("highest", "lowest"):
        if len(negatives) > 1 and (-1 in negatives or not are_ranks):
            advice = [
                Advice(f"If the {end} is best", {"best": end}) for end in ("highest", "lowest")
            ]
            no_answer = [f"{code:g}" for code in (*codes, *values[values <= 0])]
            advice.append(Advice("If they mean no answer", {"missing": no_answer}))
            raise scene.table.error("some numbers are below 0.", advice=advice)
        zero = [0.0] if 0 in values and best is None else []
        if zero and np.all((rows == 0).sum(axis=1) == 1) and not scene.options.unranked:
            advice = [Advice("If 0 is first place", {"best": "zero"})]
            advice += [
                Advice("If it marks an item that ranks below the rest", {"unranked": "below"}),
                Advice("If it marks one that was not offered", {"unranked": "not-shown"}),
            ]
            raise scene.table.error("every ranking has one 0.", advice=advice)
        return [*codes, *negatives, *zero]
    unclear = negatives if len(negatives) == 1 and values.max() > 3 else []
    # Beside ranks or Borda points, 0 marks what was left out. Beside ratings it is one of them.
    if 0 in values and not negatives and not (has_gaps and best == "highest"):
        has_one_each = np.all((rows == 0).sum(axis=1) == 1)
        if are_ranks and not has_one_each and (scene.options.unranked or best == "lowest"):
            return [*codes, 0.0]
        unclear = [0.0] if scene.options.unranked == "not-shown" and not has_gaps else []
    if unclear:
        words = [f"{code:g}" for code in (*codes, *unclear)]
        advice = [
            Advice("If it is a rating", {"missing": words[:-1] or ["none"]}),
            Advice("If it means no answer", {"missing": words}),
        ]
        raise scene.table.error(f"it is unclear what {listing(words[-1:])} is.", advice=advice)
    return list(codes)
