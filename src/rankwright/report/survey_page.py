"""The analyst's report. It only draws what the steps have found."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd
from markupsafe import Markup

from rankwright import __version__
from rankwright.fitting.covariance import Z_95
from rankwright.readers.account import Account
from rankwright.readers.describe import describe
from rankwright.report.group_views import ORIGINS, group_views, segment_plot, segment_views
from rankwright.report.interval_plots import IntervalPlot, interval_plot, range_plot
from rankwright.report.market_page import market_views
from rankwright.report.pages import render
from rankwright.survey.answers import QUESTIONS, Answers
from rankwright.survey.export import tables_to_pass_on
from rankwright.survey.findings.decisions import in_top
from rankwright.survey.findings.listing import has_menus, list_findings, scale_of
from rankwright.survey.findings.people import tastes_in_words
from rankwright.survey.findings.wording import Finding, amount, on_scale
from rankwright.survey.gate import passes
from rankwright.survey.labels import UNITS, Labels, base_of, question_of
from rankwright.survey.study import question_titles

# The first screen has the answer, and whatever would make it wrong to quote alone.
ON_GROUPS = (
    "item differs",
    "more items differ",
    "groups differ",
    "groups alike",
    "groups untested",
)
ON_THE_ORDER = (
    *("winner", "no clear winner", "majority winner", "disputed winner", "no preference", "last"),
    *("first preferences", "pairwise winner", "no pairwise winner", "runoff", "cycle", "anchor"),
    *("adjusted winner", "no clear adjusted winner", "groups", "too little seen", "pull"),
    *("position", "position confounded", "one respondent", "few respondents"),
)
ON_METHODS = ("better method", "no better method")
AXES = {"share": "Share of 100, with its likely range", "rating": "Rating, with its likely range"}
CHANGES = {
    "share": "The difference in share, in per cent, beyond the typical item's",
    "rating": "The difference in rating, beyond the typical item's",
}
MOST_PLOTTED = 25
MOST_IN_MATRIX = 10
MOST_EFFECTS = 24
MOST_ROUNDS = 10


class _Effects(NamedTuple):
    """The effects that are shown, and how many there are."""

    plot: IntervalPlot
    total: int


class _Rounds(NamedTuple):
    """Each item's votes by round, None once it is out."""

    numbers: list[int]
    votes: dict[Any, list[float | None]]
    winners: list[str]


def survey_page(answers: Answers, title: str, seed: int) -> str:
    views = survey_views(answers)
    return render("survey.html", title=title, seed=seed, version=__version__, **views)


def study_page(study: Mapping[str, Answers], title: str, seed: int) -> str:
    """For several questions, by their folders. Only a question's own page has a live simulator."""
    parts = []
    titles = question_titles(list(study.values()))
    for number, (folder, answers) in enumerate(study.items(), 1):
        views = survey_views(answers) | {"script": None}
        body = render("survey_body.html", **views)
        # Users' quotation marks are escaped, so these are our own anchors.
        body = re.sub(r'( id="| href="#)', rf"\1q{number}-", body)
        parts.append({"title": titles[number - 1], "folder": folder, "views": views, "body": body})
    return render("study.html", title=title, parts=parts, seed=seed, version=__version__)


def survey_views(answers: Answers) -> dict[str, Any]:
    """All that the page and the charts show, with every name as its label."""
    account = answers.reading
    labels = answers.survey.labels
    tables = tables_to_pass_on(answers)
    tests = tables["tests"].assign(column=tables["tests"]["column"].map(labels.name, "ignore"))
    base = base_of(account, labels)
    is_counted = account.weight_kind == "frequency" and account.total_weight != account.rankings
    return {
        "answers": answers,
        "tables": tables,
        "question": question_of(account, labels),
        "base": base,
        "caption": Markup("<caption>Base: {}</caption>").format(base) if account.where else "",
        "extent": _extent(account, is_counted),
        "skipped": f"{account.skipped:,} skipped it." if account.skipped and not is_counted else "",
        "tests": {model: part.to_dict("records") for model, part in tests.groupby("model")},
        "reading": describe(replace(account, notes=answers.notes), in_private=False),
        "amount": amount,
        "passes": passes,
        **_findings(answers),
        **_sections(answers),
        **({} if answers.survey.has_products else _item_views(answers, tables)),
        **(market_views(answers, tables) if answers.partworths else {}),
    }


def _extent(account: Account, is_counted: bool) -> str:
    what = "among products" if account.layout == "products" else f"of {account.items:,} items"
    if is_counted or (account.respondents == account.rankings and account.kind != "ranking"):
        return f"They are {what}."
    return f"They gave {account.rankings:,} {UNITS[account.kind]} {what}."


def _findings(answers: Answers) -> dict[str, list[Finding]]:
    """Whoever asks for groups wants to know first how they differ."""
    findings = list_findings(answers)
    if answers.survey.has_products:
        return {"findings": findings, "more_findings": [], "on_methods": []}

    def is_first(finding: Finding) -> bool:
        return finding.kind in (*ON_GROUPS, *ON_THE_ORDER) and not finding.about.get("is_named")

    first = sorted(filter(is_first, findings), key=lambda finding: finding.kind not in ON_GROUPS)
    others = [finding for finding in findings if not is_first(finding)]
    others.sort(key=lambda finding: finding.kind == "preference")  # the most technical goes last
    return {
        "findings": first,
        "more_findings": [finding for finding in others if finding.kind not in ON_METHODS],
        "on_methods": [finding for finding in others if finding.kind in ON_METHODS],
    }


def _sections(answers: Answers) -> dict[str, list[str | None]]:
    """An election is decided by its count, so there the counts come first."""
    sections = [question.section for question in answers.asked if question.section]
    if answers.survey.has_products:
        return {"first_sections": [], "sections": [*sections, "survey_market_methods.html"]}
    counts = ["counts"] if answers.reading.kind == "ballots" else []
    first = [QUESTIONS[name].section for name in (*counts, "groups", "consensus")]
    return {"first_sections": first, "sections": [own for own in sections if own not in first]}


def _item_views(answers: Answers, tables: dict[str, pd.DataFrame]) -> dict[str, Any]:
    labels = answers.survey.labels
    scale = scale_of(answers)

    def labelled(table: pd.DataFrame) -> pd.DataFrame:
        names = table.columns.intersection(["item", "other"])
        return table.assign(**{name: table[name].map(labels.item, "ignore") for name in names})

    is_rare = tables["items"]["item"].isin(answers.consensus.too_little_seen)
    items = labelled(tables["items"]).assign(is_rare=is_rare)
    items = items.sort_values("is_rare", kind="stable", ignore_index=True)
    best_first = items["item"].tolist()
    anchored = labelled(tables["anchored"]) if "anchored" in tables else None
    by_adjusted = items.sort_values(
        items.columns.intersection(["group", "adjusted_place"]).tolist()
    )
    return {
        "wording": labels.wording,
        "scale": scale,
        "axis": AXES[scale],
        "change": CHANGES[scale],
        "items": _on_scale(items, scale),
        "adjusted": _on_scale(by_adjusted, "share", "adjusted_")
        if answers.adjusted.columns
        else None,
        "held_equal": " and ".join(map(labels.name, answers.adjusted.columns)),
        "anchored": None
        if anchored is None
        else interval_plot(anchored, anchored["score"], Z_95 * anchored["se"]),
        "most_plotted": MOST_PLOTTED,
        "menus": _menus(answers),
        "wanted": in_top(answers.offers),
        "groups": group_views(answers, tables, best_first),
        "segments": segment_views(answers, tastes_in_words(answers.segments, answers.consensus)),
        "segment_plot": segment_plot(answers, best_first),
        "counts": labelled(tables["counts"]).to_dict("records"),
        "rounds": _rounds(answers),
        "leaders": items["item"][:MOST_IN_MATRIX].tolist(),
        "duels": labelled(tables["pairs"]).set_index(["item", "other"]).to_dict("index"),
        "attributes": _effects(answers.attributes.effects, labels),
        "covariates": _effects(labelled(answers.covariates.effects), labels),
        "new_items": labelled(answers.attributes.new_items).to_dict("records"),
        "methods": _methods(tables["methods"]),
    }


def _on_scale(items: pd.DataFrame, scale: str, prefix: str = "") -> IntervalPlot:
    ends = [items[f"{prefix}{scale}{end}"].mask(items["is_rare"]) for end in ("", "_low", "_high")]
    cells = ["" if pd.isna(value) else on_scale(value, scale) for value in ends[0]]
    return range_plot(items.assign(cell=cells), *ends, origin=ORIGINS[scale])


def _menus(answers: Answers) -> IntervalPlot | None:
    """Each size's best menu, and under it the best-liked items if they are others."""
    lines = []
    for offer in answers.offers.by_size if has_menus(answers) else []:
        lines.append({**vars(offer.best), "is_best": True, "is_exact": offer.is_exact})
        if offer.best_liked.items != offer.best.items:
            lines.append({**vars(offer.best_liked), "is_best": False, "is_exact": True})
    if not lines:
        return None
    names = [list(map(answers.survey.labels.item, line["items"])) for line in lines]
    table = pd.DataFrame(lines).assign(names=pd.Series(names))
    return range_plot(table, *(100 * table[column] for column in ("reach", "low", "high")))


def _rounds(answers: Answers) -> _Rounds | None:
    """The first round and the last ones, with those who stayed longest on top."""
    runoff = answers.counts.runoff
    label = answers.survey.labels.item
    if runoff is None:
        return None
    votes = runoff.rounds.pivot(index="item", columns="round", values="votes")
    votes = votes.sort_values(list(reversed(votes.columns)), ascending=False)
    numbers = sorted({1, *map(int, votes.columns[1 - MOST_ROUNDS :])})
    shown = votes[numbers].astype(object).where(votes.notna(), None)
    by_item = {label(str(item)): row.tolist() for item, row in shown.iterrows()}
    return _Rounds(numbers, by_item, list(map(label, runoff.winners)))


def _effects(effects: pd.DataFrame, labels: Labels) -> _Effects | None:
    """The clearest effects, in the sequence of the columns and of their categories."""
    if effects.empty:
        return None
    clarity = (effects["estimate"] / effects["se"].clip(lower=1e-300)).abs()
    shown = effects.loc[clarity.nlargest(MOST_EFFECTS).index].sort_index()
    # Per standard deviation, so that unlike units share an axis.
    values = shown["estimate"] * shown["scale"]
    margins = Z_95 * shown["se"] * shown["scale"]
    rows = shown.astype(object).where(shown.notna(), None)
    if labels.others:
        rows = rows.apply(_labelled_term, axis=1, args=(labels,))
    return _Effects(interval_plot(rows, values, margins), len(effects))


def _labelled_term(effect: "pd.Series[Any]", labels: Labels) -> "pd.Series[Any]":
    labelled = effect.copy()
    column = effect["column"]
    labelled["term"] = labels.name(column)
    if effect["level"] is not None:
        labelled["term"] += f": {labels.value(str(effect['level']), column)}"
    if effect["reference"] is not None:
        labelled["reference"] = labels.value(str(effect["reference"]), column)
    return labelled


def _methods(table: pd.DataFrame) -> IntervalPlot | None:
    if table.empty:
        return None
    return interval_plot(table, 100 * table["difference"], 100 * (table["high"] - table["low"]) / 2)
