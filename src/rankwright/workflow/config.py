"""This module merges the user's settings into the defaults, and checks them by the schema."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from rankwright.errors import RankwrightError
from rankwright.options import FILE_OPTIONS, Option, SurveyOptions
from rankwright.registry import DATASETS, LABEL_RANKING, ORDERING
from rankwright.schemas import check, mistakes_in

_PATH_KEYS = {
    "sushi",
    "kebi",
    "downloads",
    "file",
    "maxdiff",
    "conjoint",
    "baseline",
    "effects",
    "pilot",
    *FILE_OPTIONS,
}


def load_settings(folder: Path, given: dict[str, Any]) -> dict[str, Any]:
    """Return the defaults in `folder`, overridden by the `given` settings and checked."""
    schema = yaml.safe_load((folder / "config.schema.yaml").read_bytes())
    for part, registry in (("ordering", ORDERING), ("label_ranking", LABEL_RANKING)):
        schema["properties"][part]["properties"]["methods"]["items"] = {"enum": list(registry)}
    label_ranking_keys = schema["properties"]["label_ranking"]["properties"]
    label_ranking_keys["datasets"]["items"] = {"enum": list(DATASETS)}
    survey_keys = schema["properties"]["surveys"]["additionalProperties"]["properties"]
    for name, option in SurveyOptions.declared().items():
        survey_keys[name] = _schema_of(option)
    survey_keys["reading"]["type"].append("object")
    survey_keys["question"]["type"].append("array")
    survey_keys["question"] |= {"items": {"type": "string"}, "minItems": 1, "uniqueItems": True}
    defaults = yaml.safe_load((folder / "config.yaml").read_bytes())
    settings: dict[str, Any] = _with_schema_types(_merged(defaults, given), schema)
    with mistakes_in("Config"):
        check(settings, schema)
    return settings


def read_config(path: Path) -> dict[str, Any]:
    """Read a user's config file, and make its paths absolute for a run in another folder."""
    try:
        config = yaml.safe_load(path.read_bytes()) or {}
        surveys = (config.get("surveys") or {}).values()
        plans = (config.get("power") or {}).values()
        for section in (config, config.get("benchmark") or {}, *surveys, *plans):
            for key in section.keys() & _PATH_KEYS:
                if section[key] and not isinstance(section[key], dict):
                    section[key] = str(Path(section[key]).absolute())
        for name, experiment in (config.get("experiments") or {}).items():
            config["experiments"][name] = _with_absolute_path(experiment)
    except (yaml.YAMLError, AttributeError, TypeError) as error:
        raise RankwrightError(f"{path} is not a YAML mapping of settings: {error}") from None
    return dict(config)


def _with_absolute_path(experiment: Any) -> Any:
    """Make an experiment's file absolute, or else the folder that its paths start from."""
    if isinstance(experiment, str):
        return str(Path(experiment).absolute())
    return {**experiment, "folder": str(Path(experiment.get("folder", "")).absolute())}


def _schema_of(option: Option) -> dict[str, Any]:
    if option.is_list:
        return {"type": "array", "items": {"type": "string"}}
    if option.takes == "mapping":
        columns = {"type": ["string", "array"], "items": {"type": "string"}}
        return {"type": "object", "additionalProperties": columns}
    if option.takes == "switch":
        return {"type": ["boolean", "null"]}
    if option.takes == "number":
        bounds = {"minimum": min(option.choices), "maximum": max(option.choices)}
        return {"type": ["integer", "null"], **bounds}
    if option.choices:
        return {"enum": [*option.choices, None]}
    return {"type": ["string", "null"]}


def _merged(defaults: Any, given: Any) -> Any:
    if not (isinstance(defaults, dict) and isinstance(given, dict)):
        return given
    return defaults | {key: _merged(defaults.get(key), value) for key, value in given.items()}


def _with_schema_types(value: Any, schema: Any) -> Any:
    """Convert values to the types that the schema expects.

    Snakemake leaves nested --config values as text, and turns top-level ones into numbers.
    """
    if not isinstance(schema, dict):
        return value
    if isinstance(value, dict):
        known, other = schema.get("properties", {}), schema.get("additionalProperties")
        return {key: _with_schema_types(item, known.get(key, other)) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_schema_types(item, schema.get("items")) for item in value]
    wants_text = "string" in schema.get("type", "string")
    if isinstance(value, str) and (not wants_text or value == "null"):
        with suppress(yaml.YAMLError):
            return yaml.safe_load(value)
    return str(value) if wants_text and isinstance(value, int | float) else value
