"""This module defines model.json, which places new items and predicts new respondents' orders."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cattrs import BaseValidationError, transform_error

from rankwright import __version__
from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.files import Location, read_json, write_json
from rankwright.fitting.design import Term
from rankwright.survey.storage import plain, typed

FORMAT = "rankwright-model"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class SideTableModel:
    """This is the base of the models that predict from a table of items or of respondents.

    Attributes:
        terms: How the table's columns become the model's standardised inputs.
        categories: The levels of each categorical column.
        pooled: The columns that had further levels, which were too rare to be named.
    """

    terms: list[Term]
    categories: dict[str, list[str]]
    pooled: list[str] = field(default_factory=list, kw_only=True)


@dataclass(frozen=True)
class AttributeModel(SideTableModel):
    """This predicts an item's score as its terms times `coefficients`.

    Attributes:
        covariance: The coefficients' covariance that comes from sampling respondents.
        scores: The scores that the attributes predict for the ranked items.
        unexplained_variance: The variance of an item's true score about that prediction.
        leverage: The matrix (XᵀX)⁻¹. Times that variance, it is the coefficients' covariance that
            comes from sampling items.
    """

    coefficients: Array
    covariance: Array
    scores: Array
    unexplained_variance: float
    leverage: Array


@dataclass(frozen=True)
class CovariateModel(SideTableModel):
    """This predicts a respondent's scores from their covariates.

    `coefficients` has a row for the baseline and for each term, and a column for each item.
    """

    coefficients: Array


@dataclass(frozen=True)
class SegmentModel(SideTableModel):
    """This puts a respondent in the segment of the nearest prototype.

    Attributes:
        prototypes: One row for each prototype and one column for each term.
        stretch: The factor by which each term is multiplied before distances are measured.
        segments: The number of each prototype's segment.
    """

    prototypes: Array
    stretch: Array
    segments: Array


@dataclass(frozen=True)
class Model:
    """This holds the consensus, and any further models. `groups` are numbered from 1."""

    items: list[str]
    scores: Array
    se: Array
    groups: Array
    attributes: AttributeModel | None
    covariates: CovariateModel | None
    segments: SegmentModel | None


def save_model(path: Location, model: Model) -> None:
    header = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "written_by": f"rankwright {__version__}",
    }
    write_json(path, header | plain(model))


def load_model(location: Location) -> Model:
    """Load a model.json, given the file or the folder that holds it."""
    path = Path(location)
    try:
        stored = read_json(path / "model.json" if path.is_dir() else path)
    except (ValueError, RecursionError) as error:
        raise RankwrightError(f"{path} is not a model.json, or is damaged: {error}.") from None
    _check_format(stored, path)
    try:
        return typed(stored, Model)
    except BaseValidationError as error:
        fault, *_ = transform_error(error)
        raise RankwrightError(f"{path} is damaged: {fault}.") from None


def _check_format(stored: Any, path: Path) -> None:
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise RankwrightError(f"{path} is not a model.json written by `rankwright analyze`.")
    if stored.get("format_version") != FORMAT_VERSION:
        raise RankwrightError(
            f"{path} has format version {stored.get('format_version')}, written by "
            f"{stored.get('written_by')}. This is rankwright {__version__}, which reads version "
            f"{FORMAT_VERSION}: upgrade it."
        )
