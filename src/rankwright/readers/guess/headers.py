"""This module reads a place in a ranking, or a position in a task, from a column's header."""

import re
from functools import lru_cache
from typing import NamedTuple

from rankwright.readers.cells import CHOICE_WORDS, ORDINALS, PLACE_WORDS
from rankwright.readers.tables.table import Column
from rankwright.readers.words import slot_of

_FOREIGN_ORDINALS = (
    "erste erster premier première primer primera primero primeira prima primo eerste",
    "zweite zweiter deuxième seconde segunda segundo seconda secondo tweede",
    "dritte dritter troisième tercer tercera tercero terceira terza terzo derde",
    "vierte vierter quatrième cuarta cuarto quarta quarto vierde",
    "fünfte fünfter cinquième quinta quinto vijfde",
    "sechste sechster sixième sexta sexto sesta sesto zesde",
)
_PLACE_BY_WORD = {
    word: place
    for ordinals in (ORDINALS, _FOREIGN_ORDINALS)
    for place, words in enumerate(ordinals, 1)
    for word in words.split()
}
_NUMBER = r"\d{1,4}(?:st|nd|rd|th|ère|ème|er|re|e|º|ª|°)?|" + "|".join(_PLACE_BY_WORD)
_WORD_FIRST = rf"(?P<word>{PLACE_WORDS})[\s_.#-]*(?P<number>{_NUMBER})"
_NUMBER_FIRST = rf"第?(?P<number>{_NUMBER})[\s_.-]*(?P<word>{PLACE_WORDS})"
_PLACE_FORMS = [
    re.compile(r"(?P<before>.*?)(?<![^\W_])" + form, re.DOTALL)
    for form in (
        rf"{_NUMBER_FIRST}(?P<after>_0\d\d)",  # KoboToolbox numbers a name that it repeats
        rf"{_WORD_FIRST}(?P<after>\W*)",
        rf"{_NUMBER_FIRST}(?P<after>\W*)",
        # Voting machines go on with the contest: "1st Choice Mayor", "Choice 1 of 5 (024306)".
        rf"{_WORD_FIRST}(?P<after>[\W_].*)",
        rf"{_NUMBER_FIRST}(?P<after>[\W_].*)",
        rf"(?P<number>{_NUMBER})(?P<word>)(?P<after>\W*)",
    )
]


class Place(NamedTuple):
    """This is a header read as a place. It is not `sure` if it could also name an item."""

    question: str
    number: int
    sure: bool


@lru_cache(maxsize=20_000)
def place_of(header: str) -> Place | None:
    """Return the place that a header such as "Q1 [Rank 2]" or "2nd Choice Mayor" stands for."""
    plain = header.casefold()[-300:]
    match = next(filter(None, (form.fullmatch(plain) for form in _PLACE_FORMS)), None)
    if match is None:
        return None
    # A number in brackets at the end is the voting machine's own, and may differ by place.
    after = re.sub(r"\(\d+\)$", "", match["after"])
    around = [text.strip(" [](_-.:\n") for text in (match["before"], after)]
    question = " ".join(text for text in around if re.search(r"\w", text))
    number = match["number"]
    if number.isdigit() and not match["word"] and question:
        return None  # "Item 2" and "Q1_2" merely end in a number
    sure = not number.isdigit() or not re.fullmatch(f"{CHOICE_WORDS}|", match["word"])
    return Place(question, _PLACE_BY_WORD.get(number) or int(re.sub(r"\D", "", number)), sure)


def are_places(columns: list[Column]) -> bool:
    """Return whether every header surely names a place, as "Rank 1" does."""
    return all((place := place_of(column.label)) and place.sure for column in columns)


def families(columns: list[Column]) -> dict[str, list[Column]]:
    """Group columns whose headers differ only in a position, such as `price_1` and `price_2`.

    The groups are keyed by their stem, here "price", and each is sorted by position.
    """
    by_stem: dict[tuple[str, ...], dict[int, Column]] = {}
    for column in columns:
        if slot := slot_of(column.header):
            by_stem.setdefault(slot.stem, {}).setdefault(slot.position, column)
    return {
        " ".join(stem): [members[position] for position in sorted(members)]
        for stem, members in by_stem.items()
        if len(members) > 1 and min(members) <= 1 and max(members) - min(members) < len(members)
    }
