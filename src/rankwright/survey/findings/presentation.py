"""This module names and scales a survey's terms for a client, as items or as product features.

The sentences and plots on groups, covariates and segments are written once, using this.

A *term* is one thing with an estimate: an item, a level of an attribute, or a quantity.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rankwright.fitting.attribute import Attribute
from rankwright.fitting.covariance import Z_95
from rankwright.survey.consensus.scale import MEAN_RATING, RATING_PER_SCORE, shares_of
from rankwright.survey.findings import segment_tastes
from rankwright.survey.findings.amounts import MEASURES, shown_value
from rankwright.survey.findings.wording import (
    Text,
    feature_name,
    item_name,
    listed,
)
from rankwright.survey.labels import Labels
from rankwright.survey.privacy.results import Results


class Presentation(ABC):
    """This supplies the words and the scale of one survey.

    The methods that return *points* give a table for plotting, with the columns `value`, `low` and
    `high`.
    """

    noun: ClassVar[str]
    """What one term is called."""
    verb: ClassVar[str]
    """What respondents do."""
    answers_noun: ClassVar[str]
    """What may differ with a covariate."""
    groups_table: ClassVar[str]
    segments_table: ClassVar[str]
    first_questions: ClassVar[tuple[str, ...]]
    """The questions whose sections open the page."""

    def __init__(self, results: Results) -> None:
        self.results = results

    @property
    @abstractmethod
    def scale(self) -> str:
        """The figure that a client reads: "share", "rating" or "part-worth"."""

    @property
    def measure(self) -> str:
        """What a chart calls that figure."""
        return MEASURES[self.scale]

    @property
    def origin(self) -> float:
        """Where the line of a plot's axis stands."""
        return MEAN_RATING if self.scale == "rating" else 0

    @property
    @abstractmethod
    def sequence(self) -> list[str]:
        """The terms' names, in the order in which the page lists them."""

    @property
    def judged(self) -> list[str]:
        """The terms that a sentence may name."""
        return self.sequence

    @abstractmethod
    def name(self, term: str) -> Text:
        """Return a term's name, for a sentence."""

    def names(self, terms: Iterable[str], most: int) -> Text:
        return listed([self.name(term) for term in terms], most)

    @abstractmethod
    def label(self, term: str) -> str:
        """Return a term's label, for a row of a plot."""

    def span(self, term: str | None) -> float:
        """Return by how much a plot multiplies a term's estimates."""
        return 1.0

    def without_mirrors(self, terms: list[str]) -> list[str]:
        """Drop each term that only says the opposite of an earlier one."""
        return terms

    @abstractmethod
    def stands(self, term: str, is_higher: bool, adverb: str = "") -> str:
        """Return the words for a term that has a higher or a lower estimate than elsewhere."""

    @abstractmethod
    def group_points(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Return the points of those rows of the groups' table that have a value on the scale."""

    @abstractmethod
    def segment_points(self) -> pd.DataFrame:
        """Return the points of the segments' table."""

    @abstractmethod
    def difference_points(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Return the points of some rows of differences.csv."""

    @abstractmethod
    def segment_tastes(self) -> list[Text]:
        """Return what each segment likes, as words that go on from the segment's name."""


class ItemPresentation(Presentation):
    noun = "item"
    verb = "rank"
    answers_noun = "rankings"
    groups_table = "groups"
    segments_table = "segment_scores"
    first_questions = ("scenario", "groups", "consensus")

    @property
    def scale(self) -> str:
        return "rating" if self.results.reading.kind == "pairs" else "share"

    @property
    def sequence(self) -> list[str]:
        is_rare = self.results.order.too_little_seen.__contains__
        return sorted(self.results.table("items")["item"], key=is_rare)

    @property
    def judged(self) -> list[str]:
        unjudged = {*self.results.order.too_little_seen, self.results.design.opt_out}
        return [item for item in self.sequence if item not in unjudged]

    def name(self, term: str) -> Text:
        return item_name(term)

    def label(self, term: str) -> str:
        return self.results.labels.item(term)

    def stands(self, term: str, is_higher: bool, adverb: str = "") -> str:
        wording = self.results.labels.wording
        if wording == Labels.wording:
            return f"ranks {adverb}{'higher' if is_higher else 'lower'}"
        return f"is {adverb}{'more' if is_higher else 'less'} {wording}"

    def group_points(self, rows: pd.DataFrame) -> pd.DataFrame:
        scale = self.scale
        rows = rows.dropna(subset=scale)
        return rows.assign(value=rows[scale], low=rows[f"{scale}_low"], high=rows[f"{scale}_high"])

    def segment_points(self) -> pd.DataFrame:
        """Return each segment's shares of the items that all saw, where there are such items."""
        rows = self.results.table(self.segments_table)
        rows = rows[rows["item"].isin(segment_tastes.compared_items(self.results))]
        linked_sets = rows.groupby(["segment", "group"]).ngroup().to_numpy()
        shares = shares_of(rows["score"].to_numpy(), linked_sets, np.ones(len(rows)))
        return rows.assign(value=shares, low=np.nan, high=np.nan)

    def difference_points(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Return the differences in points of rating, or in per cent of the share."""
        ends = _interval(rows["difference"], rows["se"])
        is_rating = self.scale == "rating"
        ends = RATING_PER_SCORE * ends if is_rating else 100 * (np.e**ends - 1)
        return rows.join(ends)

    def segment_tastes(self) -> list[Text]:
        return segment_tastes.by_items(self.results)


class ProductPresentation(Presentation):
    noun = "feature"
    verb = "choose"
    answers_noun = "tastes"
    groups_table = "group_partworths"
    segments_table = "segment_partworths"
    first_questions = ("scenario", "partworths", "groups")

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        assert results.market is not None
        coding = results.market.coding
        terms = coding.terms()
        # The worth of "none of these" is on another scale, and is left out.
        self._features: dict[str, tuple[Attribute, str | None]] = {
            term: (coding.attribute(attribute), level)
            for term, attribute, level in terms[: len(terms) - coding.has_opt_out].to_numpy()
        }

    @property
    def scale(self) -> str:
        return "part-worth"

    @property
    def sequence(self) -> list[str]:
        return list(self._features)

    def name(self, term: str) -> Text:
        return feature_name(*self._features[term])

    def label(self, term: str) -> str:
        attribute, level = self._features[term]
        if level is None:
            return self.change_label(attribute, attribute.values[-1], attribute.values[0])
        return self.option_label(attribute, level)

    def option_label(self, attribute: Attribute, value: Any) -> str:
        """Return a label such as "range: 110 km"."""
        return f"{self.results.labels.noun(attribute.name)}: {self._shown(attribute, value)}"

    def change_label(self, attribute: Attribute, new: Any, old: Any) -> str:
        """Return a label such as "range: 110 km instead of 50 km"."""
        return f"{self.option_label(attribute, new)} instead of {self._shown(attribute, old)}"

    def _shown(self, attribute: Attribute, value: Any) -> str:
        if attribute.levels:
            return self.results.labels.value(value, attribute.name)
        if attribute.is_flag:
            return "yes" if value else "no"
        return shown_value(self.results, attribute.name, value)

    def span(self, term: str | None) -> float:
        """Return the range of a quantity, which is plotted from its lowest value to its highest."""
        attribute, level = self._features[str(term)]
        return float(np.ptp(attribute.values)) if level is None else 1.0

    def without_mirrors(self, terms: list[str]) -> list[str]:
        kept: dict[str, str] = {}
        for term in terms:
            attribute, _ = self._features[term]
            kept.setdefault(attribute.name if len(attribute.levels) == 2 else term, term)
        return list(kept.values())

    def stands(self, term: str, is_higher: bool, adverb: str = "") -> str:
        _, level = self._features[term]
        mean = self.results.table("partworths").set_index("item")["mean"][term]
        if level is None and mean < 0:
            return f"is {adverb}{'less' if is_higher else 'more'} off-putting"
        return f"is {adverb}{'more' if is_higher else 'less'} attractive"

    def group_points(self, rows: pd.DataFrame) -> pd.DataFrame:
        return self.points(rows, "mean")

    def segment_points(self) -> pd.DataFrame:
        return self.points(self.results.table(self.segments_table), "value")

    def difference_points(self, rows: pd.DataFrame) -> pd.DataFrame:
        return self.points(rows, "difference")

    def points(self, rows: pd.DataFrame, column: str) -> pd.DataFrame:
        """Return the points of a column of part-worths."""
        rows = rows[rows["item"].isin(self._features)]
        ends = _interval(rows[column], rows["se"]).mul(rows["item"].map(self.span), axis=0)
        return rows.drop(columns="value", errors="ignore").join(ends)

    def segment_tastes(self) -> list[Text]:
        return segment_tastes.by_features(self.results, self._features)


def presentation_of(results: Results) -> Presentation:
    has_products = "products" in results.design.kinds
    return ProductPresentation(results) if has_products else ItemPresentation(results)


def _interval(values: "pd.Series[float]", errors: "pd.Series[float]") -> pd.DataFrame:
    return pd.DataFrame(
        {"value": values, "low": values - Z_95 * errors, "high": values + Z_95 * errors}
    )
