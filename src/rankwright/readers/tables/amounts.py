"""This module parses numbers as people write them, such as "1.299 €" or "$9.99/month".

One cell can be ambiguous, so the column as a whole decides which mark is the decimal one.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from babel.numbers import NumberFormatError, is_currency, parse_decimal

from rankwright.arrays import Array
from rankwright.readers.words import Words

# The signs that any column of numbers may have. Other units need the reading's `quantities`.
SIGNS = "$€£¥%"
# The locales in which each decimal mark is parsed. India groups its digits as 1,29,999.
_LOCALES = {"point": ("en_US", "en_IN"), "comma": ("de_DE",)}
_AMOUNT = re.compile(
    r"(?P<sign>[-+]?)(?P<before>[^\d.,+-]{0,5}|[A-Za-z]{1,3}\. ?)(?P<inner_sign>[-+]?)"
    r"(?P<digits>(?:[0-9]|[.,](?=[0-9]))(?:[0-9.,]|['’ ](?=[0-9]))*(?:[eE][-+]?[0-9]{1,2})?)"
    r"(?:(?<=[.,])[-–])?(?P<after>\D{0,30})"  # a whole price may be written 999,-
)
_PLAIN = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_CURRENCY_WORDS = Words("kr rs fr sfr rp rm r")
_NO_UNIT = Words("st nd rd th d x")  # as in 2nd, 3D and 4x
_FREE = Words("free gratis gratuit kostenlos")


class Amount(NamedTuple):
    """This is a cell split into its number, still with its marks, and its unit."""

    digits: str
    unit: str = ""


def split_amount(text: str) -> Amount | None:
    """Split "$1,299/year" into "1,299" and "$/year". Return None if the text is no amount."""
    if _PLAIN.fullmatch(text):
        return Amount(text)
    plain = unicodedata.normalize("NFC", text[:80]).replace("−", "-").replace("\u202f", " ")
    plain = plain if plain.isascii() else "".join(map(_ascii_form, plain))
    if plain.startswith("(") and plain.endswith(")"):  # an accountant's negative number
        plain = f"-{plain[1:-1]}"
    match = _AMOUNT.fullmatch(plain)
    if match is None or not _is_unit(match["before"].strip(), match["after"].strip()):
        return None
    digits = match["sign"] + match["inner_sign"] + re.sub("['’ ]", "", match["digits"])
    return Amount(digits, (match["before"].strip() + match["after"]).strip())


def _ascii_form(character: str) -> str:
    """Return a full-width digit or sign in its usual form. The ² of m² stays as it is."""
    is_wide = unicodedata.east_asian_width(character) == "F"
    return unicodedata.normalize("NFKC", character) if is_wide else character


def _is_unit(before: str, after: str) -> bool:
    """Return whether the texts around a number are a unit, unlike those of "Plan 2" and "18+"."""
    is_money = _has_currency_sign(before) or is_currency(before) or _CURRENCY_WORDS.match(before)
    starts_well = after[:1].isalpha() or _has_currency_sign(after[:1]) or after[:1] in '/%°"'
    return (not before or is_money or before == "%") and starts_well and not _NO_UNIT.match(after)


def _has_currency_sign(text: str) -> bool:
    return any(unicodedata.category(character) == "Sc" for character in text)


def amounts_in(texts: Iterable[str]) -> list[Amount | None]:
    """Split each text. Among prices, "Free" is 0."""
    texts = list(texts)
    amounts = list(map(split_amount, texts))
    if None in amounts and any(amount and _has_currency_sign(amount.unit) for amount in amounts):
        pairs = zip(texts, amounts, strict=True)
        return [Amount("0") if _FREE.match(text) else amount for text, amount in pairs]
    return amounts


def unit_of(amounts: Sequence[Amount | None]) -> str:
    """Return the unit that most of the amounts have, in its longest spelling, or else ""."""
    spellings: dict[str, list[str]] = {}
    for amount in amounts:
        if amount and amount.unit:
            spellings.setdefault(_compared(amount.unit), []).append(amount.unit)
    if sum(map(len, spellings.values())) < 2 < len(amounts) and not spellings.keys() & set(SIGNS):
        return ""  # one stray word, as in "12 or so"
    commonest: list[str] = max(spellings.values(), key=len, default=[""])
    return max(commonest, key=len)


def is_in_unit(amount: Amount | None, unit: str) -> bool:
    """Return whether an amount has the unit. A sign may be left out, but not the k of 1.2k."""
    if amount is None:
        return False
    if not amount.unit:
        return unit in SIGNS or amount.digits == "0"
    return _compared(amount.unit) == _compared(unit)


def _compared(unit: str) -> str:
    return re.sub(r"(?<=\w\w)s$", "", unit.casefold().replace(" ", ""))  # 1 year, 2 years


def parse(digits: str, decimal: str) -> float | None:
    """Return the number if its marks are valid with a decimal "point" or "comma", or else None."""
    thousands = "," if decimal == "point" else "."
    if thousands not in digits:
        try:
            return float(digits.replace(",", "."))
        except ValueError:
            return None
    for locale in _LOCALES[decimal]:
        with suppress(NumberFormatError):
            return float(parse_decimal(digits.lstrip("+").rstrip(".,"), locale, strict=True))
    return None


def size_gap(marked: Array, unmarked: Array) -> float:
    """Return how many times larger the `unmarked` numbers are than the smallest `marked` one.

    If 1.299 is read as a decimal beside 999, the gap is 769, so its mark must be for thousands.
    """
    sizes = np.abs(unmarked[unmarked != 0])
    return float(np.median(sizes) / np.abs(marked).min()) if len(sizes) else 1.0
