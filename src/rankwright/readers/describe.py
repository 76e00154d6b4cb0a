"""These functions tell the user how a file was read, in sentences or as a table."""

from typing import Any

import numpy as np
import pandas as pd

from rankwright.errors import listing
from rankwright.fitting.design import is_quantity, levels_of
from rankwright.rankings.data import Rankings
from rankwright.readers.account import Absence, Account, Dropped
from rankwright.readers.doubts import Advice, Doubt

_UNRANKED = {
    "none absent": "Every ranking includes every item.",
    "below": "An item absent from a ranking is ranked below those in it.",
    "not-shown": "An item absent from a ranking was not shown.",
}
_KINDS = {
    "maxdiff": "Each MaxDiff task is a ranking: the best, then the rest tied, then the worst.",
    "pairs": "Each pair is a ranking of two.",
    "choices": "Each choice task is a ranking: the chosen item, then the rest tied.",
    "ballots": "Each ballot is a ranking.",
}


def describe(account: Account, in_private: bool = True) -> list[str]:
    """Return the account as sentences. They name rows and people only if `in_private` is true."""
    is_of_products = account.layout == "products"
    what = "tasks among products" if is_of_products else f"rankings of {account.items:,} items"
    lines = [
        f"Read as layout {account.layout}, from {account.format}. {account.sentence}".strip(),
        f"{account.rankings:,} {what} by {account.respondents:,} respondents.",
    ]
    if account.where:
        kept = (f"{name} is {listing(values)}" for name, values in account.where.items())
        lines.append(f"Only those were kept where {', and '.join(kept)}.")
    if in_private:
        lines.append(f"The first ranking (row {account.first_row}): {account.first_ranking}.")
    if not is_of_products:
        lines.append(_on_absent_items(account))
    if price := account.reading.get("price"):
        lines.append(f"Willingness to pay is in units of '{price}'.")
    lines += [f"The numbers of '{name}' are in {unit}." for name, unit in account.units.items()]
    if account.kind in _KINDS and not is_of_products:
        lines.append(_KINDS[account.kind])
    if account.id_column:
        lines.append(f"Respondents are named in column '{account.id_column}'.")
    if prompt := account.reading.get("roles", {}).get("prompt"):
        names = listing([prompt] if isinstance(prompt, str) else prompt)
        lines.append(f"The prompt that each answer was about is named in {names}.")
    lines += _on_weights(account)
    if account.with_ties and account.kind != "choices":
        lines.append(
            f"{account.with_ties:,} rankings have ties, which are fitted exactly, "
            "as the sum over their orders."
        )
    if account.draws:
        lines.append(f"{account.draws:,} pairs were drawn. A draw counts as half a win each.")
    if account.ignored_columns and (in_private or account.layout != "judge-columns"):
        lines.append(f"Columns not used: {listing(account.ignored_columns, 20)}.")
    lines += [_on_dropped(dropped, in_private) for dropped in account.dropped]
    lines += account.notes
    lines += account.private_notes if in_private else []
    if not account.dropped:
        lines.append("No ranking was dropped.")
    return lines


def needs_unranked(absence: Absence) -> Doubt:
    """Return the error that asks the user what an absent item means."""
    return Doubt(
        "some rankings leave items out, and the file does not say what that means. The rarest "
        f"item, '{absence.item}', is in {absence.count:,} of the rankings, and not in row "
        f"{absence.row}.",
        [
            Advice("If they rank below the rest", {"unranked": "below"}),
            Advice("If they were not offered", {"unranked": "not-shown"}),
        ],
    )


def _on_absent_items(account: Account) -> str:
    if account.absence and account.unranked == "unsaid":
        return f"Before it can be analysed: {needs_unranked(account.absence)}"
    return _UNRANKED[account.unranked]


def _on_weights(account: Account) -> list[str]:
    is_unweighted = account.total_weight == account.rankings == account.effective_size
    if is_unweighted and not account.weight_column:
        return []
    source = f"Column '{account.weight_column}' gives" if account.weight_column else "The rows have"
    opening = f"{source} weights that sum to {account.total_weight:,.10g}."
    if account.weight_kind == "frequency":
        return [
            f"{opening} They are read as frequencies, because {account.weight_reason}: 2 counts "
            f"as two people, and the effective size is {account.effective_size:,.10g}. "
            "If they are sampling weights, pass --weight-kind sampling."
        ]
    return [
        f"{opening} They are read as sampling weights, because {account.weight_reason}: their "
        f"scale does not matter, and the effective size is {account.effective_size:,.1f} "
        "respondents (Kish). If 2 counts as two people, pass --weight-kind frequency."
    ]


def _on_dropped(dropped: Dropped, in_private: bool) -> str:
    if not in_private or not dropped.rows:
        return f"Dropped {dropped.count:,} ({dropped.reason})."
    rows = ", ".join(map(str, dropped.rows[:10]))
    more = ", ..." if dropped.count > 10 else ""
    return f"Dropped {dropped.count:,} ({dropped.reason}): row {rows}{more}."


def describe_table(table: pd.DataFrame, what: str) -> list[str]:
    """Return a sentence for each column of a side table, with its range or its categories."""
    return [f"{what} '{name}': {_values(column)}." for name, column in table.items()]


def _values(column: "pd.Series[Any]") -> str:
    if is_quantity(column):
        return f"numbers from {column.min():.6g} to {column.max():.6g}, mean {column.mean():.6g}"
    return f"the categories {listing(levels_of(column))}"


def long_table(rankings: Rankings) -> pd.DataFrame:
    """Return the rankings as `ranking,item,rank`, with `weight` and `respondent` if needed."""
    owners = rankings.owners
    one_ranking_each = len(rankings.respondent_names) == len(rankings)
    people = np.array(rankings.respondent_names, dtype=object)[rankings.respondents[owners]]
    items = np.array(rankings.items, dtype=object)[rankings.listed]
    keys = people if one_ranking_each else owners + 1
    table = pd.DataFrame({"ranking": keys, "item": items, "rank": rankings.places})
    if (rankings.weights != 1).any():
        table["weight"] = rankings.weights[owners]
    # When this table is read again, whole weights count as sampling weights only if its rows name
    # respondents.
    if not one_ranking_each or rankings.weight_kind == "sampling":
        table["respondent"] = people
    return table
