"""The keys of an experiment, as schemas."""

from collections.abc import Mapping, Sequence
from typing import Any

from rankwright.options import ReadOptions

_TEXT = {"type": "string", "minLength": 1}
_NAME = {"type": ["string", "integer"], "minLength": 1, "maxLength": 200}
_NAMES = {"type": "array", "items": _NAME, "uniqueItems": True}
_SOME = {"type": "array", "minItems": 1}
_RATES = {**_SOME, "uniqueItems": True, "items": {"type": "number", "minimum": 0, "maximum": 0.9}}
_ARGUMENTS = {"type": "object", "propertyNames": {"type": "string"}}


def _keys(required: Sequence[str], properties: Mapping[str, Any]) -> dict[str, Any]:
    # An unknown key comes first, since it is often the required one misspelt.
    return {
        "type": "object",
        "additionalProperties": False,
        "required": list(required),
        "properties": properties,
    }


EXPERIMENT = _keys(
    ["datasets", "methods"],
    {
        "title": _NAME,
        "folder": _TEXT,
        "task": {"enum": ["label-ranking", "ordering"]},
        "split": {"enum": ["folds", "leave-one-out", "unseen-items"]},
        "noise": _keys([], {"swap": _RATES, "attribute": _RATES}),
        "control": _NAME,
        "datasets": {**_SOME, "items": {"type": ["string", "object"]}},
        "methods": {**_SOME, "items": {"type": ["string", "object"]}},
        "repeats": {"type": "integer", "minimum": 1, "maximum": 100},
        "folds": {"type": "integer", "minimum": 2, "maximum": 100},
        "inner_folds": {"type": "integer", "minimum": 2, "maximum": 100},
        "missing": _RATES,
    },
)
LABEL_FILE = _keys(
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
    },
)
SURVEY_FILE = _keys(
    ["file", "items"],
    {
        name: _NAMES if option.is_list else {"enum": list(option.choices)} if option.choices else {}
        for name, option in ReadOptions.declared().items()
    }
    | {"name": _NAME, "file": _TEXT, "items": _TEXT, "reading": _TEXT, "design": _TEXT},
)
METHOD = _keys(
    [],
    {
        "name": _NAME,
        "method": _TEXT,
        "class": _TEXT,
        "estimator": {},
        "inputs": {"type": "array", "items": _TEXT},
        "scale": {"type": "boolean"},
        "options": _ARGUMENTS,
        "grid": {**_ARGUMENTS, "additionalProperties": _SOME},
    },
)
