"""The client's words for the codes in a survey. Results keep the codes; pages show the labels."""

from dataclasses import dataclass, field

from rankwright.readers.account import Account

# Between the names of two columns that are crossed, and between their values.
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


@dataclass(frozen=True)
class Labels:
    """Whatever has no label stands as it is.

    Attributes:
        items: By the item's name.
        others: By the name of a column, a value or a question, or by COLUMN=VALUE.
        wording: What the items at the top are the most of.
    """

    items: dict[str, str] = field(default_factory=dict)
    others: dict[str, str] = field(default_factory=dict)
    wording: str = "preferred"

    def item(self, name: str) -> str:
        return self.items.get(name, name)

    def name(self, name: str) -> str:
        """Of a column or a question."""
        return CROSS.join(self.others.get(part, part) for part in name.split(CROSS))

    def value(self, value: str, column: str) -> str:
        columns = column.split(CROSS)
        values = value.split(CROSS, len(columns) - 1)
        return CROSS.join(
            self.others.get(f"{column}={value}", self.others.get(value, value))
            for column, value in zip(columns, values, strict=False)
        )


def question_of(account: Account, labels: Labels) -> str:
    """Its label, by the name that picked it or by its text. Otherwise its text."""
    by_text = labels.others.get(account.question, account.question)
    return labels.others.get(account.reading.get("question", ""), by_text)


def base_of(account: Account, labels: Labels) -> str:
    """Whom the results describe, as in "412 respondents, where wave is spring"."""
    is_counted = account.weight_kind == "frequency" and account.total_weight != account.rankings
    count = account.total_weight if is_counted else account.respondents
    is_nameless = account.respondents == account.rankings and account.kind != "ranking"
    unit = UNITS[account.kind] if is_counted or is_nameless else "respondents"
    base = f"{count:,.0f} {unit.removesuffix('s') if count == 1 else unit}"
    conditions = [
        f"{labels.name(column)} is {' or '.join(labels.value(own, column) for own in values)}"
        for column, values in account.where.items()
    ]
    base += f", where {' and '.join(conditions)}" if conditions else ""
    return f"{base}, weighted" if account.weight_kind == "sampling" else base
