"""This module adds a tricot trial's trait, and its comparisons with the local variety."""

from dataclasses import replace

from rankwright.readers.doubts import Advice
from rankwright.readers.guess.headers import families
from rankwright.readers.guess.proposal import Proposal, Scene, roles, with_words, words_by_meaning
from rankwright.readers.picks import is_no_pick
from rankwright.readers.reading import Roles
from rankwright.readers.tables.table import Column, names_of
from rankwright.readers.words import BETTER, DRAW, LOCAL, WORSE, Words, tokens

_TRAIT = Words("char characteristic trait")


def as_trial(scene: Scene, proposal: Proposal, best: Column, trait: str) -> Proposal:
    """Name the proposal after its trait, and add any comparisons with the local variety."""
    trait = _name_of(scene, trait)
    proposal = replace(proposal, names=[trait or "best and worst", best.name])
    candidates = [family for family in families(scene.table.columns).values() if len(family) == 3]
    candidates = [family for family in candidates if all(map(holds_verdicts, family))]
    # Among several traits, comparisons that name no trait are about the overall one.
    of_trait = [
        family for family in candidates if set(tokens(trait)) <= set(tokens(family[0].header))
    ]
    of_trait = of_trait or (candidates if "overall" in trait else [])
    local = scene.options.local
    if local == "none" or not candidates:
        return proposal
    verdicts = (of_trait or candidates)[0]
    if len(of_trait) != 1:
        return proposal.noting(f"{names_of(verdicts)} are not about this trait, and are left out.")
    if not local and not LOCAL.occur_in(verdicts[0].header):
        advice = Advice("To count them as pairs with the local variety", {"local": "Local"})
        note = f"{names_of(verdicts)} compare each item with something that they do not name."
        return proposal.noting(f"{note} {advice}")
    reading = proposal.reading.with_roles(roles(against_local=verdicts))
    reading = replace(with_words(reading, verdict_words(verdicts)), local=local or "Local")
    return replace(proposal, reading=reading).noting(
        f"Each answer in {names_of(verdicts)} is a further pair with the item '{reading.local}'. "
        f"{Advice('To leave them out', {'local': 'none'})}"
    )


def verdict_words(columns: list[Column]) -> Roles:
    """Return the words in these columns that mean better, worse or the same."""
    return words_by_meaning(
        {text: _verdict(text) for column in columns for text in column.values[:20]}
    )


def holds_verdicts(column: Column) -> bool:
    """Return whether most filled cells say "better" or "worse"."""
    verdicts = (
        [_verdict(cell) for cell in column.sample() if cell] if len(column.values) < 9 else []
    )
    return 2 * sum(verdict in ("better", "worse") for verdict in verdicts) > len(verdicts)


def _name_of(scene: Scene, trait: str) -> str:
    """Return a trait's name. ClimMob numbers the traits, and names trait 2 in column `char_2`."""
    for column in scene.table.columns:
        *opening, number = tokens(column.header) or ("",)
        names = [value for value in column.values[:3] if value]
        if number == trait and _TRAIT.match("".join(opening)) and len(names) == 1:
            return str(names[0])
    return trait


def _verdict(text: str) -> str | None:
    if is_no_pick(text):
        return ""
    meanings = ((BETTER, "better"), (WORSE, "worse"), (DRAW, "draw"))
    return next((meaning for words, meaning in meanings if words.match(text)), None)
