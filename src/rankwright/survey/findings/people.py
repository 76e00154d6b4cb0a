"""This module writes the sentences on the respondents: who they are, and whether they differ."""

from collections.abc import Iterator

from rankwright.readers.account import Account
from rankwright.survey.comparison import BASELINE
from rankwright.survey.findings.wording import Finding, Text, amount, item_name, name, say
from rankwright.survey.privacy.results import Results

FEW_RESPONDENTS = 10


def on_variety(results: Results) -> Iterator[Finding]:
    """Yield the findings on careless people, divisive items, and whether tastes differ."""
    people, account = results.people, results.reading
    if people.n_careless:
        template = (
            "{count:,} of the {total:,} respondents seem to have answered at random. They are in "
            "no segment, but count in the other results. The option --drop-careless removes them."
        )
        yield Finding("careless", say(template, count=people.n_careless, total=account.respondents))
    yield from _on_divisive_item(results)
    test = people.split_half
    if test and test.is_shown:
        yield Finding("people differ", _on_differences(results))
    elif people.divisive:
        return
    elif test and not results.pull:
        text = say(
            "There is no clear sign that people differ in taste: knowing some of a person's "
            "answers did not help to predict the rest. So do not act on differences between "
            "individuals."
        )
        yield Finding("people alike", text)
    elif not test and account.respondents > 1 and not results.is_contest:
        text = say("Too little is known of each person to test whether people differ in taste.")
        yield Finding("differences untested", text)


def _on_differences(results: Results) -> Text:
    held_out = results.held_out
    plain = held_out.one_taste_hit_rate if held_out else None
    if held_out is None or plain is None or round(held_out.hit_rate, 2) <= round(plain, 2):
        return say(
            "People differ in taste: knowing some of a person's answers helps to predict the rest."
        )
    template = (
        "People differ in taste: knowing someone's other answers raises correct predictions of "
        "their first choice from {plain:.0%} to {own:.0%}. Guessing gets {chance:.0%} right."
    )
    return say(template, plain=plain, own=held_out.hit_rate, chance=held_out.chance)


def _on_divisive_item(results: Results) -> Iterator[Finding]:
    account = results.reading
    count = account.total_weight if account.weight_kind == "frequency" else account.rankings
    for divisive in results.people.divisive[:1]:
        text = say(
            "Opinion on {item} is divided: of {count} rankings, {first:.0%} put it first, and "
            "{last:.0%} {where}.",
            item=item_name(divisive.item),
            count=amount(count),
            first=divisive.first,
            last=divisive.left_out or divisive.last,
            where="leave it out" if divisive.left_out else "last",
        )
        yield Finding("divisive", text, {"item": divisive.item})


def on_methods(results: Results) -> Iterator[Finding]:
    """Yield the finding on whether any method predicts better than the consensus."""
    methods = results.table("methods")
    if methods.empty:
        return
    consensus_loss = methods.set_index("method")["loss"][BASELINE]
    if methods["clear"].any():
        best = methods[methods["clear"]].iloc[0]
        text = say(
            "The method {method} predicts a new respondent's answers better than the overall order "
            "does. It puts {loss:.1%} of the pairs of items in the wrong order, against "
            "{plain:.1%}.",
            method=name(best["method"]),
            loss=best["loss"],
            plain=consensus_loss,
        )
        yield Finding("better method", text, {"uses": best["uses"]})
    else:
        template = (
            "No method clearly predicts a new respondent's answers better than the overall order "
            "does. That puts {plain:.1%} of the pairs of items in the wrong order, and guessing "
            "would get half of them wrong."
        )
        yield Finding("no better method", say(template, plain=consensus_loss))


def on_the_sample(account: Account) -> Iterator[Finding]:
    """Yield the findings on weights, very few respondents, and dropped rankings."""
    if account.weight_kind == "sampling":
        text = say(
            "The answers are weighted (by sampling weights). That makes the {count:,} respondents "
            "as informative as {size:,.0f} unweighted ones, and every likely range allows for it.",
            count=account.respondents,
            size=account.effective_size,
        )
        yield Finding("sampling weights", text)
    elif account.total_weight != account.rankings:
        text = say(
            "The weights are read as frequencies, so the {count:,} rows count as {total} answers.",
            count=account.rankings,
            total=amount(account.total_weight),
        )
        yield Finding("frequency weights", text)
    if account.respondents == 1 < account.rankings:
        text = say("One respondent gave every ranking, so the findings describe that person alone.")
        yield Finding("one respondent", text)
    elif account.respondents < min(FEW_RESPONDENTS, account.rankings):
        text = say(
            "Only {count} people answered. However many answers they gave, that says little about "
            "anyone else, so the likely ranges are wide.",
            count=account.respondents,
        )
        yield Finding("few respondents", text)
    if account.dropped:
        count = sum(line.count for line in account.dropped)
        reasons = "; ".join(f"{line.reason}: {line.count:,}" for line in account.dropped)
        text = say("Rankings left out: {count:,} ({reasons}).", count=count, reasons=reasons)
        yield Finding("dropped", text)
