"""This module writes the findings that are plain counts, in the words of each kind of survey."""

from collections.abc import Iterator

import pandas as pd

from rankwright.survey.consensus.runoff import Runoff
from rankwright.survey.findings.wording import (
    Finding,
    Text,
    amount,
    item_name,
    item_names,
    say,
)
from rankwright.survey.privacy.results import Results


def on_counts(results: Results, leader: str) -> Iterator[Finding]:
    """Give the record of the item with the highest score, or the counts of an election."""
    kind = results.reading.kind
    table = results.table("counts").set_index("item")
    record = {column: amount(table[column][leader]) for column in table.columns}
    caveat = " Go by the chart: unlike this count, it is corrected for screen position."

    def told(template: str) -> Text:
        template += caveat if results.design.holds_positions else ""
        return say(template, item=item_name(leader), **record)

    if kind == "maxdiff":
        template = (
            "{item} was shown {shown} times, and was picked as best {best} times and as worst "
            "{worst} times."
        )
        yield Finding("best and worst", told(template))
    elif kind == "pairs":
        template = "{item} won {wins}, drew {draws} and lost {losses} of its {shown} comparisons."
        yield Finding("record", told(template))
    elif kind == "choices":
        template = "{item} was chosen in {best} of the {shown} tasks that offered it."
        yield Finding("choices", told(template))
    elif kind == "ballots":
        yield _on_first_preferences(table)
        yield _on_pairwise_winner(results.order.beats_all)
        if results.order.runoff is not None:
            yield _on_runoff(results.order.runoff)


def _on_first_preferences(table: pd.DataFrame) -> Finding:
    most = table["best"].max()
    text = say(
        "{items} got the most first-choice votes: {most} of {ballots} ballots.",
        items=item_names(table.index[table["best"] == most]),
        most=amount(most),
        ballots=amount(table["shown"].max()),
    )
    return Finding("first preferences", text)


def _on_pairwise_winner(winner: str | None) -> Finding:
    if winner is None:
        text = say("No candidate would win a one-on-one contest against each of the others.")
        return Finding("no pairwise winner", text)
    template = "On these ballots, {item} would win a one-on-one contest against any other."
    return Finding("pairwise winner", say(template, item=item_name(winner)))


def _on_runoff(runoff: Runoff) -> Finding:
    last_round = runoff.rounds[runoff.rounds["round"] == runoff.rounds["round"].max()]
    outcome = "{items} wins the instant runoff"
    if len(runoff.winners) > 1:
        outcome = "{items} end the instant runoff level"
    text = say(
        outcome + " in round {round}, with {votes} of the {live} ballots still in the count.",
        items=item_names(runoff.winners),
        round=last_round["round"].max(),
        votes=amount(last_round["votes"].max()),
        live=amount(last_round["votes"].sum()),
    )
    text += say(
        " In a runoff, the last candidate drops out each round, and those ballots pass to their "
        "next choice."
    )
    if runoff.exhausted:
        text += say(" Another {count} ballots had no choice left.", count=amount(runoff.exhausted))
    if runoff.by_lot:
        text += say(" A tie for last had to be broken, and another rule could change the result.")
    return Finding("runoff", text)
