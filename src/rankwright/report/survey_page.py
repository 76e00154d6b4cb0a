"""The analyst's report. It only draws what the steps have found."""

from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from rankwright import __version__
from rankwright.fitting.covariance import Z_95
from rankwright.readers.describe import describe
from rankwright.report.interval_plots import IntervalPlot, interval_plot, range_plot
from rankwright.report.market_page import market_views
from rankwright.report.pages import render
from rankwright.report.side_by_side import SideBySide, side_by_side
from rankwright.survey.answers import QUESTIONS, Answers
from rankwright.survey.consensus.runoff import Runoff
from rankwright.survey.export import tables_to_pass_on
from rankwright.survey.findings.decisions import in_top
from rankwright.survey.findings.listing import has_menus, list_findings
from rankwright.survey.findings.people import clear_leanings, rule_in_words, trait_in_words
from rankwright.survey.findings.wording import Text, amount
from rankwright.survey.gate import passes
from rankwright.survey.segments.segmentation import Segment

ON_METHODS = ("better method", "no better method")
MOST_PLOTTED = 25
MOST_IN_MATRIX = 10
MOST_EFFECTS = 24
MOST_ROUNDS = 10


class _Effects(NamedTuple):
    """The effects that are shown, and how many there are."""

    plot: IntervalPlot
    total: int


class _SegmentView(NamedTuple):
    segment: Segment
    order: list[str]
    keenest: str | None
    coolest: str | None
    traits: list[Text]
    rules: list[Text]


class _Rounds(NamedTuple):
    """Each item's votes by round, None once it is out."""

    numbers: list[int]
    votes: dict[Any, list[float | None]]


def survey_page(answers: Answers, title: str, seed: int) -> str:
    tables = tables_to_pass_on(answers)
    findings = list_findings(answers)
    return render(
        "survey.html",
        title=title,
        sections=_sections(answers),
        tables=tables,
        answers=answers,
        findings=[finding for finding in findings if finding.kind not in ON_METHODS],
        on_methods=[finding for finding in findings if finding.kind in ON_METHODS],
        tests={model: part.to_dict("records") for model, part in tables["tests"].groupby("model")},
        reading=describe(replace(answers.reading, notes=answers.notes), in_private=False),
        amount=amount,
        passes=passes,
        seed=seed,
        version=__version__,
        **({} if answers.survey.has_products else _item_views(answers, tables)),
        **(market_views(answers, tables) if answers.partworths else {}),
    )


def _item_views(answers: Answers, tables: dict[str, pd.DataFrame]) -> dict[str, Any]:
    rare = tables["items"]["item"].isin(answers.consensus.too_little_seen)
    items = pd.concat([tables["items"][~rare], tables["items"][rare]], ignore_index=True)
    best_first = items["item"].tolist()
    anchored = tables.get("anchored")
    return {
        "items": interval_plot(items, items["score"], Z_95 * items["se"]),
        "anchored": None
        if anchored is None
        else interval_plot(anchored, anchored["score"], Z_95 * anchored["se"]),
        "most_plotted": MOST_PLOTTED,
        "menus": _menus(answers),
        "wanted": in_top(answers.offers),
        "groups": _groups(tables["groups"], best_first),
        "group_sizes": {(one.column, one.name): one.respondents for one in answers.groups.groups},
        "segment_plot": _segment_plot(tables["segment_scores"], best_first),
        "adjusted": _adjusted(items) if answers.adjusted.columns else None,
        "counts": tables["counts"].to_dict("records"),
        "rounds": _rounds(answers.counts.runoff),
        "leaders": items["item"][:MOST_IN_MATRIX].tolist(),
        "duels": tables["pairs"].set_index(["item", "other"]).to_dict("index"),
        "attributes": _effects(answers.attributes.effects),
        "covariates": _effects(answers.covariates.effects),
        "new_items": answers.attributes.new_items.to_dict("records"),
        "segments": _segments(answers, tables["segment_scores"]),
        "methods": _methods(tables["methods"]),
    }


def _sections(answers: Answers) -> list[str]:
    """An election is decided by its count, so there the counts come first."""
    sections = [question.section for question in answers.asked if question.section]
    first = QUESTIONS["counts"].section if answers.reading.kind == "ballots" else None
    return sorted(sections, key=lambda section: section != first)


def _menus(answers: Answers) -> IntervalPlot | None:
    """Each size's best menu, and under it the best-liked items if they are others."""
    lines = []
    for offer in answers.offers.by_size if has_menus(answers) else []:
        lines.append({**vars(offer.best), "is_best": True, "is_exact": offer.is_exact})
        if offer.best_liked.items != offer.best.items:
            lines.append({**vars(offer.best_liked), "is_best": False, "is_exact": True})
    if not lines:
        return None
    table = pd.DataFrame(lines).rename(columns={"items": "names"})
    return range_plot(table, *(100 * table[column] for column in ("reach", "low", "high")))


def _groups(table: pd.DataFrame, best_first: list[str]) -> dict[Any, SideBySide]:
    named = table.rename(columns={"group": "series", "respondents": "size"})
    by_column = named.groupby("column", sort=False)
    return {column: side_by_side(lines, best_first) for column, lines in by_column}


def _segment_plot(table: pd.DataFrame, best_first: list[str]) -> SideBySide:
    lines = table.assign(
        series=table["segment"].map("Segment {}".format), size=table["share"], se=0
    )
    return side_by_side(lines, best_first)


def _adjusted(items: pd.DataFrame) -> IntervalPlot:
    table = items.sort_values(["group", "adjusted_place"], kind="stable")
    return interval_plot(table, table["adjusted_score"], Z_95 * table["adjusted_se"])


def _rounds(runoff: Runoff | None) -> _Rounds | None:
    """The first round and the last ones, with those who stayed longest on top."""
    if runoff is None:
        return None
    votes = runoff.rounds.pivot(index="item", columns="round", values="votes")
    votes = votes.sort_values(list(reversed(votes.columns)), ascending=False)
    numbers = sorted({1, *map(int, votes.columns[1 - MOST_ROUNDS :])})
    shown = votes[numbers].astype(object).where(votes.notna(), None)
    return _Rounds(numbers, {item: row.tolist() for item, row in shown.iterrows()})


def _effects(effects: pd.DataFrame) -> _Effects | None:
    """The clearest effects, in the sequence of the columns and of their categories."""
    if effects.empty:
        return None
    clarity = (effects["estimate"] / effects["se"].clip(lower=1e-300)).abs()
    shown = effects.loc[clarity.nlargest(MOST_EFFECTS).index].sort_index()
    # Per standard deviation, so that unlike units share an axis.
    values = shown["estimate"] * shown["scale"]
    margins = Z_95 * shown["se"] * shown["scale"]
    rows = shown.astype(object).where(shown.notna(), None)
    return _Effects(interval_plot(rows, values, margins), len(effects))


def _methods(table: pd.DataFrame) -> IntervalPlot | None:
    if table.empty:
        return None
    return interval_plot(table, 100 * table["difference"], 100 * (table["high"] - table["low"]) / 2)


def _segments(answers: Answers, scores: pd.DataFrame) -> list[_SegmentView]:
    items = answers.consensus.items
    rules = answers.segments.rules
    leanings = clear_leanings(answers.segments, answers.consensus)
    views = []
    for number, segment in enumerate(answers.segments.segments, 1):
        own = scores[scores["segment"] == number]
        lean = leanings[number - 1]
        view = _SegmentView(
            segment=segment,
            order=own["item"].tolist(),
            keenest=items["item"].iloc[int(lean.argmax())] if lean.max() > 0 else None,
            coolest=items["item"].iloc[int(lean.argmin())] if lean.min() < 0 else None,
            traits=list(map(trait_in_words, segment.profile[:3])),
            rules=[rule_in_words(rule) for rule in rules if rule.segment == number],
        )
        views.append(view)
    return views
