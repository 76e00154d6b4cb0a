"""This module writes the sentences on items that always or never won."""

from collections.abc import Iterator

import pandas as pd

from rankwright.survey.findings.wording import Finding, Text, item_names, name, say
from rankwright.survey.privacy.results import OrderFacts, Results

MOST_RECORDS = 4
# What an item did, by the side on which its score is `unbounded`.
RECORDS = {"below": "never beat", "above": "never lost to"}


def on_unbounded_scores(order: OrderFacts) -> Iterator[Finding]:
    if not order.has_weak_prior:
        return
    links = order.links
    text = Text()
    if links.never_won:
        text += say("{items} never beat another item. ", items=item_names(links.never_won, 20))
    if links.never_lost:
        text += say("{items} never lost to another item. ", items=item_names(links.never_lost, 20))
    for group in links.one_sided[:5]:
        text += say(
            "{items} always beat, or always lost to, the other items. ", items=item_names(group)
        )
    text += say(
        "The rankings cannot show how far behind or ahead such an item is, so its likely range is "
        "open at one end. To give it a figure, the model pulls every item toward the average."
    )
    yield Finding("weak prior", text)


def on_close_rivals(
    order: OrderFacts,
    rivals: list[str],
    but: str = ", but is not clearly ahead of ",
    otherwise: str = ".",
) -> Text:
    """Return the end of a sentence on a leader, which names the items that could still be first.

    An item that never won is no close rival. If it cannot be ruled out, that is for lack of data.
    """
    never_won = [item for item in rivals if item in order.links.never_won]
    close = [item for item in rivals if item not in never_won]
    text = say(otherwise)
    if close:
        text = say(but + "{close}.", close=item_names(close, joint="or"))
    if never_won:
        template = (
            " {items} never beat another item, but there are too few answers to rule {it} out."
        )
        text += say(
            template, items=item_names(never_won), it="it" if len(never_won) == 1 else "them"
        )
    return text


def on_unbounded_in_groups(results: Results, rows: pd.DataFrame) -> Iterator[Finding]:
    """Name the items that always or never won in a group, given one column's rows of groups.csv."""
    if "unbounded" not in rows:
        return
    column = rows["column"].iloc[0]
    overall = results.table("items").set_index("item")["unbounded"]
    records = []
    for (group, side), items in rows.groupby(["group", "unbounded"], sort=False):
        is_news = (overall[items["item"]] != side).any()
        # An item has no mean rank if so few members saw it that its record would be their answers.
        if side in RECORDS and is_news and items["mean_rank"].notna().all():
            record = say(
                "Where {column} is {group}, {items} {did} the other items. ",
                items=item_names(items["item"]),
                did=RECORDS[str(side)],
                column=name(column),
                group=name(str(group), column),
            )
            records.append(record)
    if records:
        text = sum(records[:MOST_RECORDS], Text()) + say(
            "The rankings cannot show how far behind or ahead such an item is in that group, so "
            "its likely range there is open at one end."
        )
        yield Finding("unbounded in a group", text, {"column": column})
