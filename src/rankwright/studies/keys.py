"""These JSON schemas list the keys that an experiment may have."""

from collections.abc import Mapping, Sequence
from typing import Any

from rankwright.options import DECIMAL_MARKS, ReadOptions

_TEXT = {"type": "string", "minLength": 1}
_NAME = {"type": ["string", "integer"], "minLength": 1, "maxLength": 200}
_NAMES = {"type": "array", "items": _NAME, "uniqueItems": True}
_NONEMPTY_LIST = {"type": "array", "minItems": 1}
_RATES = {
    **_NONEMPTY_LIST,
    "uniqueItems": True,
    "items": {"type": "number", "minimum": 0, "maximum": 0.9},
}
_ARGUMENTS = {"type": "object", "propertyNames": {"type": "string"}}


def _object_schema(required: Sequence[str], properties: Mapping[str, Any]) -> dict[str, Any]:
    # An unknown key is reported before a missing one, since it is often that key misspelt.
    return {
        "type": "object",
        "additionalProperties": False,
        "required": list(required),
        "properties": properties,
    }


EXPERIMENT = _object_schema(
    ["datasets", "methods"],
    {
        "title": _NAME,
        "folder": _TEXT,
        "task": {"enum": ["label-ranking", "ordering"]},
        "split": {"enum": ["folds", "leave-one-out", "unseen-items"]},
        "noise": _object_schema([], {"swap": _RATES, "attribute": _RATES}),
        "control": _NAME,
        "datasets": {**_NONEMPTY_LIST, "items": {"type": ["string", "object"]}},
        "methods": {**_NONEMPTY_LIST, "items": {"type": ["string", "object"]}},
        "repeats": {"type": "integer", "minimum": 1, "maximum": 100},
        "folds": {"type": "integer", "minimum": 2, "maximum": 100},
        "inner_folds": {"type": "integer", "minimum": 2, "maximum": 100},
        "missing": _RATES,
    },
)
LABEL_FILE = _object_schema(
    ["file", "labels"],
    {
        "name": _NAME,
        "file": _TEXT,
        "labels": {**_NAMES, "minItems": 2},
        "ignore": _NAMES,
        "categorical": _NAMES,
        "unranked": {"enum": ["not-shown", "below"]},
        "sheet": _NAME,
        "encoding": _TEXT,
        "decimal": {"enum": list(DECIMAL_MARKS)},
    },
)
SURVEY_FILE = _object_schema(
    ["file", "items"],
    {
        name: _NAMES if option.is_list else {"enum": list(option.choices)} if option.choices else {}
        for name, option in ReadOptions.declared().items()
    }
    | {"name": _NAME, "file": _TEXT, "items": _TEXT, "reading": _TEXT, "design": _TEXT},
)
METHOD = _object_schema(
    [],
    {
        "name": _NAME,
        "method": _TEXT,
        "class": _TEXT,
        "estimator": {},
        "inputs": {"type": "array", "items": _TEXT},
        "scale": {"type": "boolean"},
        "options": _ARGUMENTS,
        "grid": {**_ARGUMENTS, "additionalProperties": _NONEMPTY_LIST},
    },
)
