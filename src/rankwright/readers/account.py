"""These classes hold a survey as it was read: its rankings, and an account of the reading."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import pandas as pd

from rankwright.arrays import Array
from rankwright.rankings.data import Rankings, WeightKind

Kind: TypeAlias = Literal["ranking", "maxdiff", "pairs", "choices", "ballots"]


@dataclass(frozen=True)
class Dropped:
    """This records the rankings that were left out for one reason, with the row of each."""

    reason: str
    count: int
    rows: list[int]


@dataclass(frozen=True)
class Absence:
    """This records the rarest item, how many rankings have it, and the first row that lacks it."""

    item: str
    count: int
    row: int


@dataclass(frozen=True)
class Account:
    """This records how a survey was read, including all that was changed or left out.

    Attributes:
        format: The format of the source, such as "text separated by commas".
        layout: The layout that the source was read as.
        reading: The `Reading` as plain data.
        sentence: One sentence that describes the reading.
        kind: What people were asked to do.
        rankings: The number of rankings kept.
        respondents: The number of respondents who gave those rankings.
        items: The number of items kept.
        total_weight: The sum of the kept rankings' weights.
        weight_kind: Whether the weights are frequencies or sampling weights.
        weight_reason: Why the weights were taken to be of that kind, worded to follow "because".
        effective_size: Kish's effective number of respondents, or the total weight if the weights
            are frequencies.
        with_ties: The number of rankings that have a tie, not counting draws.
        draws: The number of rankings that compare only two items and tie them.
        unranked: What an absent item means: "below", "not-shown", "none absent" or "unsaid".
        absence: An example of an absent item, or None if every ranking has every item.
        first_ranking: The first ranking in words.
        first_row: The row of the file that holds the first ranking.
        id_column: The column that names the respondents, if there is one.
        weight_column: The column of weights, if there is one.
        ignored_columns: The columns that were not used.
        dropped: The rankings left out, by reason.
        notes: Sentences about anything else that was changed.
        private_notes: Sentences that name people or their rows. Only `check` shows them.
        unusable_columns: The attributes and covariates that no model could use.
        question: The question's text if the file has it, and otherwise its name.
        skipped: The number of people in the file who ranked nothing.
        where: For each column that `--where` filtered on, the values that were kept.
        units: The unit of each varying column or covariate whose numbers have one, such as "€",
            "$/month" or "kg".
    """

    format: str
    layout: str
    reading: dict[str, Any]
    sentence: str
    kind: Kind
    rankings: int
    respondents: int
    items: int
    total_weight: float
    weight_kind: WeightKind
    weight_reason: str
    effective_size: float
    with_ties: int
    draws: int
    unranked: str
    absence: Absence | None
    first_ranking: str
    first_row: int
    id_column: str | None
    weight_column: str | None
    ignored_columns: list[str]
    dropped: list[Dropped]
    notes: list[str]
    private_notes: list[str]
    unusable_columns: list[str] = field(default_factory=list)
    question: str = ""
    skipped: int = 0
    where: dict[str, list[str]] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Responses:
    """This holds a survey's answers after they have been read and cleaned.

    Attributes:
        rankings: The usable rankings. Their items and respondents are named by strings.
        account: How the rankings were read.
        covariates: The `covariates` columns, with a row for each ranking.
        varying: The `varying` columns, with a row for each entry of `rankings.spelled_out()`.
        positions: The position on the screen of each entry of `rankings.spelled_out()`, from 0. It
            is empty if the file does not record positions.
        anchors: For an anchored MaxDiff, people's answers on which items they would take at all.
        price: The name of the varying column that is a price.
        opt_out: The item that stands for "none of these".
        labels: The text to show for each item, if the file gives one.
    """

    rankings: Rankings
    account: Account
    covariates: pd.DataFrame
    varying: pd.DataFrame
    positions: Array
    anchors: pd.DataFrame
    price: str | None
    opt_out: str | None
    labels: dict[str, str]
