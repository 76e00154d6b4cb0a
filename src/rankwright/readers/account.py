"""What reading a survey gives: the rankings, and an account of how they were read."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import pandas as pd

from rankwright.arrays import Array
from rankwright.rankings.data import Rankings, WeightKind

Kind: TypeAlias = Literal["ranking", "maxdiff", "pairs", "choices", "ballots"]


@dataclass(frozen=True)
class Dropped:
    """Rankings left out for one reason, with the row of each."""

    reason: str
    count: int
    rows: list[int]


@dataclass(frozen=True)
class Absence:
    """The rarest item, how many rankings hold it, and the first row that does not."""

    item: str
    count: int
    row: int


@dataclass(frozen=True)
class Account:
    """How a survey was read, with all that was changed or left out.

    Attributes:
        format: The form of the source, such as "text separated by commas".
        layout: The layout that it was read as.
        reading: The `Reading`, as plain data; `sentence` says it in words.
        kind: What people were asked to do.
        rankings: How many rankings were kept; likewise `respondents` and `items`.
        total_weight: The sum of the kept rankings' weights.
        weight_kind: Whether the weights are frequencies or sampling weights.
        weight_reason: Why they were taken so, as a clause.
        effective_size: Kish's effective number of respondents; of frequencies, the total weight.
        with_ties: How many rankings hold a tie, not counting draws.
        draws: How many are a draw between the only two items compared.
        unranked: What an absent item means: "below", "not-shown", "none absent" or "unsaid".
        absence: Where an item is absent, if one is.
        first_ranking: The first ranking in words; it stands in `first_row`.
        id_column: The column that names the respondents, if one does; likewise `weight_column`.
        ignored_columns: The columns that played no part.
        dropped: The rankings left out, by reason.
        notes: Sentences on whatever else was changed.
        private_notes: Sentences that name people or their rows. They are for `check` alone.
        unusable_columns: The attributes and covariates that no model could use.
        question: Its text, if the file has that, or else its name.
        skipped: How many people in the file ranked nothing.
        where: For each column that picked the respondents, the values that it had to have.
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


@dataclass(frozen=True)
class Responses:
    """A survey as read.

    Attributes:
        rankings: The usable rankings. Items and respondents are named by text.
        account: How they were read.
        covariates: The `covariates` columns, with a row for each ranking.
        varying: The `varying` columns, with a row for each entry of `rankings.spelled_out()`.
        positions: Each such entry's place on the screen, from 0, if the file records it.
        anchors: For an anchored MaxDiff, the answers on which items people would take at all.
        price: The varying column that is a price.
        opt_out: The item that stands for "none of these".
        labels: How the file says that its items are to be shown.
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
