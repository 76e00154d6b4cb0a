"""This module holds the labels for a survey's codes. Results keep the codes; pages show labels."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from rankwright.readers.account import Account

# This joins the names of two crossed columns, and also their values.
CROSS = " × "
# What stands in for rare values, and for an answer that one person typed.
OTHER = "(other)"
UNITS = {
    "ranking": "rankings",
    "maxdiff": "best-and-worst tasks",
    "pairs": "paired comparisons",
    "choices": "choice tasks",
    "ballots": "ballots",
}
# The units that may end a header, as in range_km. Any that is also a common word is left out.
_SYMBOLS = "km cm mm ft kg mg lb oz ml mph mpg MB GB TB Mbps GHz Hz kW kWh mAh dB CHF $ € £ ¥ %"
_UNITS_IN_HEADERS = {symbol.casefold(): symbol for symbol in _SYMBOLS.split()}
_UNITS_IN_HEADERS |= {"usd": "$", "eur": "€", "gbp": "£", "pct": "%"}
_HEADER_WITH_UNIT = re.compile(r"(.+?)(?:[_ ]in)?(?:[_ ]([^\W_]+)| ?[(\[](\S+)[)\]])")
_UNDERSCORE_BETWEEN_WORDS = re.compile(r"(?<=[^\W\d_]{2})_(?=[^\W\d_]{2})")


class WordsAndUnit(NamedTuple):
    words: str
    unit: str


def split_unit(header: str) -> WordsAndUnit:
    """Split a header such as "top_speed_mph" or "Price (€)" into ordinary words and a unit."""
    match = _HEADER_WITH_UNIT.fullmatch(header)
    unit = _UNITS_IN_HEADERS.get((match[2] or match[3]).casefold(), "") if match else ""
    words = match[1] if match and unit else header
    return WordsAndUnit(_UNDERSCORE_BETWEEN_WORDS.sub(" ", words), unit)


@dataclass(frozen=True)
class Labels:
    """This maps codes to labels. An item or a value without a label is shown as it is.

    Attributes:
        items: The items' labels, by their names.
        others: The other labels, by the name of a column, a value or a question, or by
            COLUMN=VALUE.
        wording: The adjective for the top items, as in "the most important".
    """

    items: dict[str, str] = field(default_factory=dict)
    others: dict[str, str] = field(default_factory=dict)
    wording: str = "preferred"

    def item(self, name: str) -> str:
        return self.items.get(name, name)

    def name(self, name: str) -> str:
        """Return the label of a column, or else its header in words, as in "range (km)"."""
        unit = "" if name in self.others or CROSS in name else split_unit(name).unit
        return self.noun(name) + (f" ({unit})" if unit else "")

    def noun(self, name: str) -> str:
        """Return what a sentence calls a column. The unit is left to the amounts."""
        parts = name.split(CROSS)
        return CROSS.join(self.others.get(part) or split_unit(part).words for part in parts)

    def value(self, value: str, column: str) -> str:
        columns = column.split(CROSS)
        values = value.split(CROSS, len(columns) - 1)
        return CROSS.join(
            self.others.get(f"{column}={value}", self.others.get(value, value))
            for column, value in zip(columns, values, strict=False)
        )


def question_of(account: Account, labels: Labels) -> str:
    """Return the question's label, or its text if it has none.

    The label is looked up by the name that `--question` gave, and then by the text.
    """
    by_text = labels.others.get(account.question, account.question)
    return labels.others.get(account.reading.get("question", ""), by_text)


def base_of(account: Account, labels: Labels) -> str:
    """Return whom the results describe, as in "412 respondents, where wave is spring"."""
    is_counted = account.weight_kind == "frequency" and account.total_weight != account.rankings
    count = account.total_weight if is_counted else account.respondents
    is_anonymous = account.respondents == account.rankings and account.kind != "ranking"
    unit = UNITS[account.kind] if is_counted or is_anonymous else "respondents"
    base = f"{count:,.0f} {unit.removesuffix('s') if count == 1 else unit}"
    conditions = [
        f"{labels.name(column)} is {' or '.join(labels.value(value, column) for value in values)}"
        for column, values in account.where.items()
    ]
    base += f", where {' and '.join(conditions)}" if conditions else ""
    return f"{base}, weighted" if account.weight_kind == "sampling" else base
