"""This module runs the cleaning steps in order, from `Entries` to `Responses`."""

from dataclasses import replace
from typing import Any, cast

import numpy as np

from rankwright.arrays import Array
from rankwright.rankings.data import Rankings, RepeatedItemError, Unranked, WeightKind
from rankwright.readers import limits
from rankwright.readers.account import Absence, Account, Kind, Responses
from rankwright.readers.cleaning.anchors import anchors_of
from rankwright.readers.cleaning.ballots import as_ballots
from rankwright.readers.cleaning.covariates import covariates_of
from rankwright.readers.cleaning.item_labels import labels_in
from rankwright.readers.cleaning.opt_out import with_opt_out
from rankwright.readers.cleaning.prompts import prompts_of
from rankwright.readers.cleaning.respondents import people_of, with_respondents
from rankwright.readers.cleaning.screening import screen, times_ranked
from rankwright.readers.cleaning.spellings import merge_spellings
from rankwright.readers.cleaning.varying import price_in, shown_with
from rankwright.readers.cleaning.weights import effective_size, weights_in
from rankwright.readers.doubts import Advice
from rankwright.readers.entries import Entries
from rankwright.readers.layouts.forms import TASK_LAYOUTS, in_words
from rankwright.readers.reading import Reading, has_names_in_cells
from rankwright.readers.side_tables import units_of
from rankwright.readers.tables.table import Table

_MIRRORED = (
    "Every game stands twice, once from each side. Both rows are counted, but as one respondent's, "
    "so the standard errors are valid even if they are the same game."
)


def finish(
    entries: Entries, reading: Reading, respondent_table: Table | None, weight_reason: str
) -> Responses:
    """Weight the rankings, drop the unusable ones, name their respondents, and write the account.

    Args:
        entries: The entries that a layout returned.
        reading: The reading that they were parsed with.
        respondent_table: The table of respondents, which may hold the weights.
        weight_reason: Why the weights are of their kind, worded to follow "because".
    """
    table = entries.table
    limits.refuse_above(limits.RANKINGS, len(entries.first_rows), "rankings", table.source)
    if reading.layout == "ballots":
        entries = as_ballots(entries, reading)
    elif reading.layout != "rankings":
        entries = with_opt_out(merge_spellings(entries), reading)
    limits.refuse_above(limits.ITEMS, len(entries.items), "items", table.source)
    people = people_of(entries, reading)
    # If each row is a different respondent, two mirrored duels may be one game written twice.
    has_one_row_each = len(people.names) == len(people.of_ranking) and respondent_table is None
    first_copies = _first_copies(entries) if has_one_row_each else None
    if first_copies is not None:
        people = people._replace(of_ranking=people.of_ranking[first_copies])
    (weight,) = reading.roles.get("weight", [""])
    if weight and entries.weights is not None:
        raise table.error("its rows are counts already, so they take no further weight.")
    weights = weights_in(weight, entries, people, respondent_table) if weight else entries.weights
    unranked = _meaning_of_absence(entries, reading)

    everything = _assemble(entries, weights, cast(Unranked, unranked or "not-shown"))
    absence = _first_absence(everything, entries)
    screened = screen(everything, entries)
    weight_kind = cast(WeightKind, reading.weight_kind or entries.weight_kind or "frequency")
    prompts = prompts_of(entries, screened.kept, reading)
    weighted = replace(screened.rankings, weight_kind=weight_kind, prompts=prompts)
    rankings = with_respondents(weighted, people, screened.kept)
    covariates = covariates_of(entries, screened.kept, reading)
    varying, positions = shown_with(entries, rankings, screened.kept, reading)

    draws = int(rankings.drawn.sum())
    mirrored = [] if first_copies is None else [_MIRRORED]
    # A name that is in no usable ranking may be one person's own words.
    may_be_typed = has_names_in_cells(reading.roles) and rankings.n_items < everything.n_items
    on_unranked, private = ([], screened.notes) if may_be_typed else (screened.notes, [])
    account = Account(
        format=table.form,
        layout=reading.layout,
        reading=reading.plain(),
        sentence=in_words(reading) if reading.roles or reading.tasks else "",
        kind=_kind(entries, rankings, reading),
        rankings=len(rankings),
        respondents=len(rankings.respondent_names),
        items=rankings.n_items,
        total_weight=float(rankings.weights.sum()),
        weight_kind=weight_kind,
        weight_reason=weight_reason,
        effective_size=effective_size(rankings),
        with_ties=_count_tied(rankings) - draws,
        draws=draws,
        unranked=(unranked or "unsaid") if absence else "none absent",
        absence=absence,
        first_ranking=_in_words(rankings.order(0)),
        first_row=int(table.numbers[entries.first_rows[screened.kept.argmax()]]),
        id_column=next(
            iter(reading.roles.get("respondent", reading.roles.get("ranking", ()))), None
        ),
        weight_column=weight or None,
        ignored_columns=list(reading.unused),
        dropped=[*table.dropped, *screened.dropped],
        notes=[*table.notes, *entries.notes, *mirrored, *on_unranked, *covariates.notes],
        private_notes=[*entries.private_notes, *private],
        units=units_of(covariates.frame, map(table.named, reading.roles.get("covariates", ())))
        | units_of(varying, entries.varying),
    )
    anchors = anchors_of(entries, rankings, screened.kept, reading)
    price = price_in(varying, reading)
    opt_out = entries.opt_out if entries.opt_out in rankings.items else None
    labels = labels_in(table, reading)
    return Responses(
        rankings, account, covariates.frame, varying, positions, anchors, price, opt_out, labels
    )


def _meaning_of_absence(entries: Entries, reading: Reading) -> str | None:
    if reading.unranked == "below" and entries.kind in TASK_LAYOUTS:
        raise entries.table.error(
            f"in {entries.kind}, an item absent from a task was not shown. "
            "Leave out --unranked below."
        )
    return (
        entries.unranked if "available" in reading.roles else reading.unranked or entries.unranked
    )


def _kind(entries: Entries, rankings: Rankings, reading: Reading) -> Kind:
    """Return what people were asked to do, which the layout alone may not say."""
    roles = reading.roles.keys()
    if entries.kind != "ranking":
        return entries.kind
    if rankings.n_items > 2 and np.all(rankings.compared == 2):
        return "pairs"
    has_several_tasks = 2 * len(rankings.respondent_names) <= len(rankings)
    if reading.layout == "best-worst" and has_several_tasks and "against_local" not in roles:
        return "maxdiff"
    # Elections are published as orders from the top, each with a count of anonymous voters.
    is_tally = roles >= {"places", "weight"} and "respondent" not in roles
    is_election = is_tally and rankings.weight_kind == "frequency" and reading.unranked == "below"
    return "ballots" if is_election else "ranking"


def _assemble(entries: Entries, weights: Array | None, unranked: Unranked) -> Rankings:
    missing = np.isnan(entries.rank)
    ranked = np.flatnonzero(~missing) if missing.any() else slice(None)
    try:
        return Rankings.from_entries(
            entries.ranking[ranked],
            entries.item[ranked],
            entries.rank[ranked],
            tuple(entries.items),
            len(entries.first_rows),
            weights,
            unranked,
        )
    except RepeatedItemError as error:
        entry = int(np.flatnonzero(~missing)[error.entry])
        message = f"'{entries.items[entries.item[entry]]}' stands twice in one ranking."
        advice = []
        if entries.entry_rows is not None:
            message += " If people gave several rankings, add a column 'ranking'."
        elif entries.kind == "ranking" and not entries.unranked and not entries.respondent:
            condition = "If these are ballots, on which a first mention counts"
            advice.append(Advice(condition, {"layout": "ballots"}))
        raise entries.table.error(message, entries.rows[entry], advice) from None


def _first_copies(entries: Entries) -> Array | None:
    """Detect a file that lists every duel twice, once from each side.

    Return the index of the earlier copy for each duel, or None if some duel has no mirror image.
    """
    n_duels = len(entries.first_rows)
    is_regular = entries.kind == "pairs" and len(entries.item) == 2 * n_duels
    if not is_regular or n_duels < 6 or entries.weights is not None:
        return None
    first, second = entries.item.reshape(-1, 2).T.astype(np.int64)
    outcome = np.sign(entries.rank[::2] - entries.rank[1::2])
    games = 3 * (first * len(entries.items) + second) + outcome
    mirrors = 3 * (second * len(entries.items) + first) - outcome
    if outcome.sum() != 0 or not np.array_equal(np.sort(games), np.sort(mirrors)):
        return None
    mirror_of = np.empty(n_duels, dtype=int)
    mirror_of[np.argsort(games, kind="stable")] = np.argsort(mirrors, kind="stable")
    return np.minimum(np.arange(n_duels), mirror_of)


def _first_absence(rankings: Rankings, entries: Entries) -> Absence | None:
    """Return where the rarest item is first left out. This also reveals a misspelt name."""
    counts = times_ranked(rankings)
    answered = rankings.lengths > 0
    if not answered.any() or counts.min() == answered.sum():
        return None
    rarest = int(counts.argmin())
    lacking = answered.copy()
    holding = np.flatnonzero(rankings.listed == rarest)
    lacking[np.searchsorted(rankings.offsets, holding, side="right") - 1] = False
    row = entries.table.numbers[entries.first_rows[lacking.argmax()]]
    return Absence(entries.items[rarest], int(counts[rarest]), int(row))


def _count_tied(rankings: Rankings) -> int:
    """Return the number of rankings that have a tie.

    Tied items share the best of their places, so the places then sum to less than 1 + ... + n.
    """
    place_sums = np.add.reduceat(rankings.places, rankings.offsets[:-1], dtype=np.int32)
    return int(np.count_nonzero(2 * place_sums < rankings.lengths * (rankings.lengths + 1)))


def _in_words(order: list[Any], most: int = 12) -> str:
    """Spell out an order, so that the user sees at once if ranks were mistaken for an order."""
    places = [" tied with ".join(place) if isinstance(place, list) else place for place in order]
    rest = f", then {len(places) - most} more" if len(places) > most else ""
    return "; then ".join([f"{places[0]} first", *places[1:most]]) + rest
