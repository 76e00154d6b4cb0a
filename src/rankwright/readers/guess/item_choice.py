"""This module decides which columns of numbers are items, and which are other data."""

from dataclasses import dataclass, field

import numpy as np

from rankwright.arrays import Array
from rankwright.readers.guess.codes import NO_ANSWER_CODES, sampled_numbers
from rankwright.readers.guess.evidence import RankPatterns, plain_blocks, sift
from rankwright.readers.tables.table import Column
from rankwright.readers.words import NO_ITEM, RESPONDENT, TASK, WEIGHT, Words

_ROLES = RESPONDENT | TASK | WEIGHT | Words("n chosen")
_MOST_CELLS = 50_000


@dataclass(frozen=True)
class ItemChoice:
    """This sorts columns of numbers by whether they are items.

    Attributes:
        items: The columns that are items.
        unsure: The columns that may be items.
        non_items: The columns that look like ranks but are not items.
    """

    items: list[Column]
    unsure: list[Column] = field(default_factory=list)
    non_items: list[Column] = field(default_factory=list)


def sampled_ranks(columns: list[Column], best: str | None) -> Array:
    """Return a sampled row × column array of ranks from 1, with NaN for text and no answer."""
    numbers = sampled_numbers(columns)
    if len(columns) < 90:
        numbers[np.isin(numbers, NO_ANSWER_CODES)] = np.nan
    if best == "zero":
        numbers += 1
    return np.where(numbers > 0, numbers, np.nan)


def rank_patterns_in(columns: list[Column], best: str | None) -> RankPatterns:
    return RankPatterns(sampled_ranks(columns, best))


def choose_ranks(columns: list[Column], best: str | None) -> ItemChoice | None:
    """Return the columns whose rows are rankings, or None if there are no such columns."""
    numbers = sampled_ranks(columns, best)
    numbers = numbers[:: max(1, numbers.size // _MOST_CELLS)]
    on_scale = ~_off_scale(numbers)
    free = ~_other_roles(columns, numbers, on_scale)
    candidates = on_scale & free
    if candidates.sum() < 2:
        return None
    patterns = RankPatterns(numbers[:, candidates])
    if patterns.plain.all():
        return ItemChoice(_those(columns, candidates))
    # In part of a longer ranking, unpopular items have ranks that look too large, and none ties.
    is_part = RankPatterns(numbers[:, free]).is_part_of_ranking
    if is_part and patterns.share(patterns.valid) < 0.9 and (free & ~on_scale).any():
        return None
    return _sifted(_those(columns, candidates), patterns)


def choose_points(columns: list[Column]) -> ItemChoice:
    """Return the columns that share one scale, which is the only clue for ratings or points."""
    columns = [column for column in columns if not _has_role(column)]
    if len(columns) < 2:
        return ItemChoice(columns)
    numbers = sampled_numbers(columns)
    numbers[np.isin(numbers, NO_ANSWER_CODES)] = np.nan
    filled = np.abs(np.nan_to_num(numbers))
    tops = filled.max(axis=0)
    suspects = np.array([NO_ITEM.occur_in(column.name) for column in columns])
    if suspects.all():  # as in "Tea score" and "Coffee score"
        suspects[:] = False
    odd = tops > 3 * np.median(tops[~suspects])
    if (~suspects & ~odd).sum() < 2:
        return ItemChoice(columns)
    return ItemChoice(_those(columns, ~suspects & ~odd), _those(columns, suspects ^ odd))


def _those(columns: list[Column], mask: Array) -> list[Column]:
    return [columns[index] for index in np.flatnonzero(mask)]


def _off_scale(numbers: Array) -> Array:
    """Mark columns such as ages, durations and IDs: mostly too large for ranks, or fractions."""
    n_filled = (~np.isnan(numbers)).sum(axis=0)
    off = 2 * (numbers % 0.5 > 0).sum(axis=0) > n_filled
    highest = np.nan_to_num(numbers).max(axis=0)
    while True:
        n_items = np.count_nonzero(~off)
        large = (2 * (numbers > n_items).sum(axis=0) > n_filled) & (highest > n_items + 2)
        if not (large & ~off).any():
            return np.asarray(off)
        off |= large


def _has_role(column: Column) -> bool:
    is_serial = len(column.codes) >= 5 and column.holds_row_numbers
    return not column.header or _ROLES.match(column.name) or is_serial


def _other_roles(columns: list[Column], numbers: Array, on_scale: Array) -> Array:
    """Mark the keys and weights. A column "Weight" is an item if the rankings need it."""
    named = np.array(list(map(_has_role, columns)))
    for index in np.flatnonzero(named & on_scale):
        among = on_scale & (~named | (np.arange(len(columns)) == index))
        patterns = RankPatterns(numbers[:, among])
        # Any two small counters look like the ranks of two items, ties allowed.
        is_ranked = patterns.is_ranked if patterns.width > 2 else patterns.is_plain
        if columns[index].header and patterns.width > 1 and is_ranked:
            named[index] = patterns.need(int(among[:index].sum())) < 0.25 or len(numbers) < 2
    return named


def _sifted(columns: list[Column], whole: RankPatterns) -> ItemChoice | None:
    numbers = whole.numbers
    blocks = plain_blocks(numbers)
    if len(blocks) > 1 and not _have_copies(numbers).all():
        return ItemChoice(_those(columns, blocks[0]), non_items=_those(columns, ~blocks[0]))
    suspects = np.array([NO_ITEM.occur_in(column.name) for column in columns])
    kept = sift(numbers, suspects) | (~suspects & (_always_last(numbers) | _have_copies(numbers)))
    if whole.is_ranked and whole.has_one_pattern and len(numbers) > 2:
        # An unrelated column would vary the pattern, unless it is a constant beside plain ranks.
        varies = np.ptp(np.nan_to_num(numbers[whole.answered]), axis=0) > 0
        kept |= varies
        kept |= ~suspects & (not RankPatterns(numbers[:, kept]).is_plain)
    rest = RankPatterns(numbers[:, kept])
    if not rest.is_plain and (plain_choice := _plain_part(columns, whole)):
        return plain_choice
    if kept.all() or not rest.is_ranked:
        return ItemChoice(columns) if whole.is_ranked else None
    return _judge_sifted(columns, whole, kept, suspects)


def _plain_part(columns: list[Column], whole: RankPatterns) -> ItemChoice | None:
    """Find plain rankings beside other columns that `sift` keeps as they fill each other's gaps."""
    numbers = whole.numbers
    sparsest_first = np.argsort(-np.isnan(numbers).sum(axis=0), kind="stable")
    blocks = plain_blocks(numbers[:, sparsest_first])
    if blocks and whole.share(whole.plain) < 0.5 and not whole.has_one_pattern:
        kept = blocks[0][np.argsort(sparsest_first)]
        return ItemChoice(_those(columns, kept), unsure=_those(columns, ~kept))
    return None


def _have_copies(numbers: Array) -> Array:
    """Mark identical columns. Two items that everyone ties look removable, but are items."""
    _, kinds, counts = np.unique(
        np.nan_to_num(numbers), axis=1, return_inverse=True, return_counts=True
    )
    varies = np.ptp(np.nan_to_num(numbers), axis=0) > 0
    return np.asarray((counts[kinds.ravel()] > 1) & (varies | (len(numbers) < 5)))


def _always_last(numbers: Array) -> Array:
    """Mark the columns that everyone ties for last. They look removable, but are items."""
    filled = np.nan_to_num(numbers)
    last = filled.max(axis=1, keepdims=True)
    is_tied = (filled == last).sum(axis=1, keepdims=True) > 1
    in_last_tie = ((filled == last) & is_tied & (last > 1)) | (last == 0)
    return np.asarray(in_last_tie.all(axis=0))


def _judge_sifted(
    columns: list[Column], whole: RankPatterns, kept: Array, suspects: Array
) -> ItemChoice | None:
    """Decide whether the columns that `sift` removed are really not items.

    Sifting tends to leave valid rankings whatever the data, so further evidence is needed.
    """
    numbers = whole.numbers
    rest = RankPatterns(numbers[:, kept])
    # An item that always shares one place, and a constant, look the same.
    may_be_tier = whole.has_one_pattern and whole.is_ranked and not suspects[~kept].all()
    if rest.is_conclusive and not may_be_tier:
        return ItemChoice(_those(columns, kept), non_items=_those(columns, ~kept))
    # Where ties are many, as in tiers, no one column is needed, and so none stands out.
    needs = [rest.need(index) for index in range(min(rest.width, 20))]
    is_enough = len(numbers) >= 5 or (len(numbers) > 2 and rest.width > 2 and rest.is_plain)
    stands_out = is_enough and np.median(needs) >= 0.25
    spoils = whole.share(whole.valid) < rest.share(rest.valid) - 0.05
    if not (stands_out or spoils or (suspects & ~kept).any()):
        return ItemChoice(columns) if whole.is_ranked else None
    blanks = np.isnan(numbers).mean(axis=0)
    alone_in_being_full = (blanks == 0) & (blanks[kept].min() * len(numbers) >= 2)
    is_clear = stands_out or spoils or rest.is_plain
    non_items = ~kept & (suspects | alone_in_being_full) & is_clear
    return ItemChoice(
        _those(columns, kept), _those(columns, ~kept & ~non_items), _those(columns, non_items)
    )
