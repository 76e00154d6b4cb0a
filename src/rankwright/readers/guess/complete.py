"""This module completes the chosen proposal, or a saved reading, and parses the table."""

from dataclasses import replace
from typing import NamedTuple

from rankwright.options import flag_of
from rankwright.readers import overlooked
from rankwright.readers.entries import Entries
from rankwright.readers.guess.ballots import with_ballot_rules
from rankwright.readers.guess.codes import with_codes
from rankwright.readers.guess.follow_ups import with_prompt, with_would_buy
from rankwright.readers.guess.option_columns import (
    availability_words,
    says_availability,
    with_available,
)
from rankwright.readers.guess.people import (
    refuse_unclear_rows,
    with_key,
    with_weight,
    with_weight_kind,
)
from rankwright.readers.guess.proposal import Proposal, ProposalStrength, Scene, with_words
from rankwright.readers.guess.row_groups import label_of
from rankwright.readers.guess.task_columns import (
    with_anchor,
    with_opt_out_option,
    with_opt_out_word,
    with_position,
)
from rankwright.readers.hints import notes_on_attributes
from rankwright.readers.layouts.forms import parse, roles_by_task
from rankwright.readers.layouts.tasks import ATTRIBUTE, VARYING
from rankwright.readers.reading import ABSENT, Reading
from rankwright.readers.tables.table import Column, Table
from rankwright.readers.tables.values import holds_quantities
from rankwright.readers.tables.workbook import refuse_uncalculated


class Settled(NamedTuple):
    """This holds a complete reading, its entries, and why the weights are of their kind."""

    reading: Reading
    entries: Entries
    weight_reason: str


def from_proposal(scene: Scene, proposal: Proposal, respondent_table: Table | None) -> Settled:
    """Add the respondents, weights and other optional roles to a proposed reading, and parse it.

    It raises an error if an unused column seems to hold answers or availability.
    """
    table = scene.table
    reading = with_codes(scene, with_ballot_rules(scene, proposal.reading))
    reading = _with_options(
        scene, with_would_buy(scene, _with_declared(scene, reading)), respondent_table
    )
    if reading.roles.keys() & {"rank", "task"} and "available" not in reading.roles:
        named = [column for column in _unused(table, reading) if says_availability(column)]
        reading = with_available(reading, named) if len(named) == 1 else reading
    reading = with_opt_out_word(scene, with_position(scene, reading))
    reading = _with_label(table, reading)
    entries = _parsed(table, reading)
    quantities = [column.name for column in entries.varying if holds_quantities(column)]
    reading = replace(reading, quantities=quantities)
    entries = entries.noting(*notes_on_attributes(reading, entries))
    reading = with_prompt(scene, reading, entries, _unused(table, reading))
    reading = with_key(scene, reading, entries, respondent_table)
    reading = with_weight(scene, reading, entries, respondent_table)
    reading, weight_reason = with_weight_kind(reading, entries, respondent_table)
    unused = _unused(table, reading)
    overlooked.refuse_unheeded_availability(scene, reading, unused, entries)
    overlooked.refuse_unheeded_places(table, unused, entries)
    overlooked.refuse_unheeded_would_buy(scene, reading, unused, entries)
    overlooked.refuse_unheeded_key(table, reading, unused, entries)
    if proposal.strength < ProposalStrength.NAMED and not proposal.headers_say_ranks:
        unexplained = [column for column in unused if column.name not in proposal.claim]
        overlooked.refuse_unheeded_answers(table, unexplained, entries)
    question = reading.question or (proposal.names[0] if scene.options.question else None)
    entries = entries.noting(*proposal.notes, *_notes_on_ignored_options(scene, reading))
    return Settled(
        _listing_the_rest(table, replace(reading, question=question)), entries, weight_reason
    )


def from_reading(scene: Scene, reading: Reading, respondent_table: Table | None) -> Settled:
    """Parse a table by a saved reading, without guessing. Options only add or change fields."""
    table = scene.table
    options = scene.options
    reading = replace(
        reading, best=options.best or reading.best, local=options.local or reading.local
    )
    reading = _with_options(scene, _with_declared(scene, reading), respondent_table)
    entries = _parsed(table, reading)
    overlooked.refuse_unlisted(table, _unused(table, reading), reading)
    if respondent_table is not None and not reading.roles.keys() & {"respondent", "item"}:
        refuse_unclear_rows(table, respondent_table)
    reading, weight_reason = with_weight_kind(reading, entries, respondent_table)
    return Settled(_listing_the_rest(table, reading), entries, weight_reason)


def _with_declared(scene: Scene, reading: Reading) -> Reading:
    """Add the user's roles whose columns do not have one yet. They replace those of that name."""
    known = {*reading.columns, ABSENT}
    for role, names in scene.options.roles.items():
        if reading.roles.get(role) == names or (set(names) <= known and not scene.options.reading):
            continue
        tasks = [{key: own for key, own in task.items() if key != role} for task in reading.tasks]
        reading = replace(reading, tasks=tasks).with_roles({role: names})
    available = [name for name in scene.options.roles.get("available", ()) if name != ABSENT]
    return with_words(reading, availability_words(list(map(scene.table.named, available))))


def _with_options(scene: Scene, reading: Reading, respondent_table: Table | None) -> Reading:
    """Return the reading with the options applied, and with columns spelled as in the table."""
    table = scene.table
    options = scene.options
    for name in options.unused:
        is_attribute = any(column.name.startswith(name) for column in table.columns)
        if not (is_attribute or (respondent_table and respondent_table.called(name))):
            table.named(name)  # raises if there is no such column
    if reading.roles.keys() & {"rank", "task"}:
        if options.available:
            reading = with_available(reading, [table.named(options.available)])
        role = "attributes" if reading.layout == "products" else "varying"
        is_asked = options.varying or (options.price and role not in reading.roles)
        if is_asked and role not in options.roles:
            reading = reading.with_roles({role: scene.varying})
    elif options.available and "available" not in reading.roles:
        raise table.error(f"--available needs a column '{options.available}' for each option.")
    elif len(options.varying) > _count_families(reading):
        raise table.error("--varying needs a row for each item, or a column for each option.")
    reading = with_opt_out_option(scene, with_anchor(scene, reading).filled_from(options))
    spelled = {
        role: [
            matches[0].name if len(matches := table.called(name)) == 1 else name for name in names
        ]
        for role, names in reading.roles.items()
        if role in ("respondent", "weight", "covariates", "varying", "attributes")
    }
    return reading.with_roles(spelled)


def _with_label(table: Table, reading: Reading) -> Reading:
    items = [table.named(name) for name in reading.roles.get("item", ())]
    label = (
        label_of(items[0], _unused(table, reading))
        if len(items) == 1 and "label" not in reading.roles
        else None
    )
    return reading.with_roles({"label": [label.name]}) if label else reading


def _count_families(reading: Reading) -> int:
    return sum(role.startswith((VARYING, ATTRIBUTE)) for role in roles_by_task(reading)[0])


def _parsed(table: Table, reading: Reading) -> Entries:
    refuse_uncalculated(
        table, [column for name in reading.columns for column in table.called(name)]
    )
    return parse(table, reading)


def _unused(table: Table, reading: Reading) -> list[Column]:
    known = {
        column for name in (*reading.columns, *reading.unused) for column in table.called(name)
    }
    return [column for column in table.columns if column not in known]


def _listing_the_rest(table: Table, reading: Reading) -> Reading:
    rest = _unused(table, replace(reading, unused=()))
    return replace(reading, unused=[column.name for column in rest])


def _notes_on_ignored_options(scene: Scene, reading: Reading) -> list[str]:
    """Return a note for each option that has no effect on this file."""
    options = scene.options
    has_effect = {
        "best": reading.best or reading.results.keys() & {"first", "second", "worst"},
        "best_mark": "best" in reading.results,
        "local": reading.layout == "best-worst",
    }
    return [
        f"{flag_of(name)} has no effect on this file."
        for name, effect in has_effect.items()
        if getattr(options, name) and not effect
    ]
