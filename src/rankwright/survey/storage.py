"""This module stores a survey and its results as files, so that each step can be its own job."""

import json
from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from cattrs import BaseValidationError, Converter

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.files import Location, read_arrays, write_arrays
from rankwright.survey.data import Survey

T = TypeVar("T")


def _converter(store: Callable[[Array], Any], restore: Callable[[Any], Array]) -> Converter:
    """Return a converter between typed results and JSON, given how to store an array."""
    converter = Converter()
    converter.register_unstructure_hook_func(lambda kind: kind in (Array, np.ndarray), store)
    converter.register_structure_hook_func(
        lambda kind: kind == Array, lambda stored, _: restore(stored)
    )
    converter.register_unstructure_hook(pd.DataFrame, partial(_stored_table, store))
    converter.register_structure_hook(
        pd.DataFrame, lambda stored, _: _restored_table(restore, stored)
    )
    converter.register_structure_hook_func(lambda kind: kind is Hashable, lambda stored, _: stored)
    return converter


def _stored_table(store: Callable[[Array], Any], table: pd.DataFrame) -> dict[str, Any]:
    columns: dict[Any, dict[str, Any]] = {}
    for name, column in table.items():
        if pd.api.types.is_numeric_dtype(column):
            columns[name] = {"values": store(column.to_numpy())}
        else:
            coded = pd.Categorical(column)
            columns[name] = {
                "values": store(coded.codes),
                "levels": coded.categories.tolist(),
                # This says that it was a Categorical, whose order of levels must be kept.
                "own_sequence": isinstance(column.dtype, pd.CategoricalDtype),
            }
    is_plain = table.index.equals(pd.RangeIndex(len(table)))
    return {"index": None if is_plain else table.index.tolist(), "columns": columns}


def _restored_table(restore: Callable[[Any], Array], stored: dict[str, Any]) -> pd.DataFrame:
    columns: dict[str, Any] = {}
    for name, column in stored["columns"].items():
        values = restore(column["values"])
        if "levels" not in column:
            columns[name] = values
        elif column["own_sequence"]:
            columns[name] = pd.Categorical.from_codes(values.astype(int), column["levels"])
        else:
            columns[name] = np.array([*column["levels"], None], dtype=object)[values.astype(int)]
    return pd.DataFrame(columns, stored["index"])


_AS_LISTS = _converter(np.ndarray.tolist, np.array)


def plain(result: object) -> Any:
    """Convert a typed result to dicts, lists, text and numbers."""
    return _AS_LISTS.unstructure(result)


def typed(stored: Any, kind: type[T]) -> T:
    """Convert what `plain` returned back to its type."""
    return _AS_LISTS.structure(stored, kind)


def save_result(path: Location, result: object) -> None:
    """Save a result as NumPy arrays, with a JSON description that refers to them by name."""
    arrays: dict[str, Array] = {}

    def store(array: Array) -> str:
        name = str(len(arrays))
        arrays[name] = array
        return name

    description = json.dumps(
        _converter(store, np.array).unstructure(result), default=np.generic.item
    )
    write_arrays(path, arrays | {"description": np.frombuffer(description.encode(), np.uint8)})


def load_result(path: Location, kind: type[T]) -> T:
    """Load what `save_result` wrote, as the type `kind`."""
    arrays = read_arrays(path)
    description = json.loads(arrays["description"].tobytes())
    if description is None:  # this step of the analysis does not apply to the survey
        return cast(T, None)
    return _converter(np.ndarray.tolist, arrays.__getitem__).structure(description, kind)


def load_user_file(location: Location, name: str, kind: type[T], newest: int, hint: str) -> T:
    """Load a result file that users keep, with errors that tell them what to do.

    Args:
        location: The file, or the folder that holds it.
        name: The file's name in such a folder.
        newest: The newest format version that can be read.
        hint: The advice to give if the folder has an analysis, but not this file.
    """
    path = Path(location)
    path = path / name if path.is_dir() else path
    if not path.exists() or not path.stat().st_size:
        advice = (
            hint
            if path.with_name("summary.json").exists()
            else "Run `rankwright analyze` into that folder."
        )
        raise RankwrightError(f"There is no {path}. {advice}")
    try:
        if json.loads(read_arrays(path)["description"].tobytes())["format_version"] > newest:
            raise RankwrightError(f"{path} is from a later rankwright: upgrade it.")
        return load_result(path, kind)
    except RankwrightError:
        raise
    except (ValueError, KeyError, TypeError, EOFError, BadZipFile, BaseValidationError):
        raise RankwrightError(f"{path} is damaged, or is not the {name} of a survey.") from None


def load_survey(path: Location) -> Survey:
    return load_result(path, Survey)
