"""This module finds columns that describe each option, such as its availability or price."""

from dataclasses import replace

from rankwright.readers.cells import folded, word_of
from rankwright.readers.guess.proposal import Proposal, Scene, roles, with_words, words_by_meaning
from rankwright.readers.layouts.tasks import VARYING
from rankwright.readers.reading import Reading, Roles
from rankwright.readers.tables.table import Column
from rankwright.readers.words import AVAILABLE, NEGATION, NO, UNAVAILABLE, YES, tokens


def with_option_columns(
    scene: Scene, proposal: Proposal, families: dict[str, list[Column]]
) -> Proposal:
    """Add roles for the columns that give each option's varying values or availability.

    `families` maps a stem such as "price" to its column for each option. A family gets a role if
    the user named it, or if its headers say that it is about availability.
    """
    options = scene.options
    reading = proposal.reading
    shown = reading.roles.get("shown") or reading.roles.get("names") or "ab"
    varying = {tokens(name) for name in scene.varying}
    for stem, family in families.items():
        if len(family) != len(shown) or family[0].name in (*reading.columns, *options.unused):
            continue
        if tokens(stem) in varying:
            reading = reading.with_roles(roles(**{VARYING + stem: family}))
        elif tokens(stem) == tokens(options.available or "") or all(map(says_availability, family)):
            reading = with_available(reading, family)
    return replace(proposal, reading=reading)


def says_availability(column: Column) -> bool:
    """Return whether the column is a yes-or-no flag under a header such as `available`.

    The header alone is not enough, because `shown` may also list items or positions.
    """
    is_named = len(tokens(column.header)) <= 4 and (AVAILABLE | UNAVAILABLE).occur_in(column.header)
    if not is_named or len(column.values) > 4:
        return False
    return bool(availability_words([column])) and "2" not in column.values


def with_available(reading: Reading, columns: list[Column]) -> Reading:
    """Return the reading with these columns as availability, and the meanings of their words."""
    return with_words(reading.with_roles(roles(available=columns)), availability_words(columns))


def availability_words(columns: list[Column]) -> Roles:
    """Return the words in these columns that mean available, and those that do not."""
    header = columns[0].header if columns else ""
    is_denied = UNAVAILABLE.occur_in(header) or NEGATION.occur_in(header)
    yes, no = ("unavailable", "available") if is_denied else ("available", "unavailable")

    def meaning(text: str) -> str | None:
        if word_of(text) == "1" or YES.match(text):
            return yes
        if word_of(text) == "0" or NO.match(text):
            return no
        if UNAVAILABLE.match(text):
            return "unavailable"
        return "available" if AVAILABLE.match(folded(text)) else None

    return words_by_meaning(
        {text: meaning(text) for column in columns for text in column.values[:20]}
    )
