"""These functions clean the text of a single cell, compare names, and parse ranks."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from rankwright.rankings.names import name_as_text

MISSING = {"", "na", "n/a", "#n/a", "n.a.", "nan", "null", "none", "-", "--", "–", "—", ".", "?"}
UNRANKED = MISSING | {
    *("not ranked", "unranked", "not applicable", "no answer", "not shown", "no opinion"),
    *("skipped", "undervote", "don't know", "keine angabe", "keine antwort", "sans opinion"),
    *("sans réponse", "sin opinión", "sin respuesta"),
}
NO_ITEM_HERE = UNRANKED | {"no preference", "-99"}  # Qualtrics writes −99 for no answer
PLAIN_MARKS = str.maketrans("–—−‘’“”", "---''\"\"")

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\ufeff\u2060\x1a"))
_IGNORED_ENDING = re.compile(r"(?<=\w)\.$|(?<=\d)\.0$")
_PLAIN_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d\d?)?")
_EXCEL_TEXT = re.compile(r'="(?P<text>[^"]*)"')
ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth"),
    *("seventh", "eighth", "ninth", "tenth", "eleventh", "twelfth"),
)
# "Choice 2" is also what survey tools call an item that was given no name.
CHOICE_WORDS = "choice|choix|wahl|opción|scelta|escolha|opção|keuze"
PLACE_WORDS = (
    "rank(?:ed|ing)?|place|position|pos|preference|pref|priority|platz|rang|rangfolge|priorität"
    "|classement|préférence|priorité|rango|puesto|lugar|posición|clasificación|preferencia"
    "|prioridad|posizione|classifica|posição|classificação|plaats|positie|rangering|plats|sija"
    f"|miejsce|pozycja|pořadí|sıra|ранг|место|順位|排名|순위|位|{CHOICE_WORDS}"
)
_RANK = re.compile(
    rf"(?:(?:{PLACE_WORDS}|no\.)\s*|#|第)?"
    r"(?P<number>[-+]?\d{1,9}(?:[.,]\d+)?(?:e[-+]?\d\d?)?)"
    r"(?:(?:st|nd|rd|th)\b\D*"  # 2nd best
    rf"|(?:\.|er|re|ère|ème)?\s*(?:{PLACE_WORDS})?"  # 2. Platz
    r"|\s*[-–(=:.]\s*[^\W\d]\D*)"  # 1 - best
)


def text_of(value: object) -> str:
    """Return a value from a workbook or from Python as a cell's text.

    For example, 2.0 becomes "2", and the list ["a", ["b", "c"]] becomes the order "a;b = c;".
    """
    if isinstance(value, list | np.ndarray):
        places = [place if isinstance(place, list | tuple | set) else [place] for place in value]
        return ";".join(" = ".join(map(text_of, tied)) for tied in places) + ";"
    return "" if value is None else name_as_text(value)


def cleaned(text: str) -> str:
    """Return the text without outer spaces, invisible characters, or a formula's escape.

    Spreadsheets escape a text such as =a by putting an apostrophe before it.
    """
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_INVISIBLE).replace("\xa0", " ")
        if text.isdecimal():  # full-width digits
            text = unicodedata.normalize("NFKC", text)
    text = text.replace("\r\n", "\n").strip().rstrip("\x1a")
    if match := _EXCEL_TEXT.fullmatch(text):  # Dominion's exports write numbers as ="12"
        return match["text"]
    return text[1:] if text[:2] in ("'=", "'+", "'-", "'@") else text


def are_clean(texts: Iterable[str]) -> bool:
    """Return True if a quick test shows that `cleaned` would change none of the texts."""
    joined = "\0".join(["", *texts, ""])
    has_outer_space = "\0 " in joined or " \0" in joined
    is_printable = joined.isascii() and joined.replace("\0", "").isprintable()
    return is_printable and not has_outer_space and "\0'" not in joined and "\0=" not in joined


def folded(text: str) -> str:
    """Return a name in the form used for comparing, which ignores case, spacing and quote style."""
    plain = unicodedata.normalize("NFKC", text).translate(PLAIN_MARKS).casefold()
    return _IGNORED_ENDING.sub("", " ".join(plain.split()))


@lru_cache(maxsize=20_000)
def word_of(text: str) -> str:
    """Return a word in the form used for comparing. "1.0", "+1" and "1E+00" all become "1"."""
    plain = folded(text).lstrip("'")
    return f"{float(plain.replace(',', '.')):.12g}" if _PLAIN_NUMBER.fullmatch(plain) else plain


def is_missing(text: str) -> bool:
    return text.casefold() in MISSING


def parse_rank(text: str) -> float | None:
    """Return the number in "2", "2nd choice" or "Rank 2", NaN for no answer, or else None."""
    return _parse_rank(text[:200])


@lru_cache(maxsize=20_000)
def _parse_rank(text: str) -> float | None:
    plain = unicodedata.normalize("NFKC", text).translate(PLAIN_MARKS).casefold()
    plain = " ".join(plain.lstrip("'").split())
    if plain in UNRANKED:
        return float("nan")
    if match := _RANK.fullmatch(plain):
        return float(match["number"].replace(",", "."))
    word, _, rest = plain.partition(" ")
    if word in ORDINALS and re.fullmatch(f"(?:{PLACE_WORDS})?", rest):
        return ORDINALS.index(word) + 1
    return None
