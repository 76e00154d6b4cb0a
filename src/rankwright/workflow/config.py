"""The workflow's settings: the defaults, overlaid with the user's and checked by the schema."""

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
    *FILE_OPTIONS,
}


def load_settings(folder: Path, given: dict[str, Any]) -> dict[str, Any]:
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
    settings: dict[str, Any] = _typed(_overlaid(defaults, given), schema)
    with mistakes_in("Config"):
        check(settings, schema)
    return settings


def read_config(path: Path) -> dict[str, Any]:
    """A user's config file, its paths made absolute for a run in another folder."""
    try:
        config = yaml.safe_load(path.read_bytes()) or {}
        surveys = (config.get("surveys") or {}).values()
        for holder in (config, config.get("benchmark") or {}, *surveys):
            for key in holder.keys() & _PATH_KEYS:
                if holder[key] and not isinstance(holder[key], dict):
                    holder[key] = str(Path(holder[key]).absolute())
        for name, experiment in (config.get("experiments") or {}).items():
            config["experiments"][name] = _anchored(experiment)
    except (yaml.YAMLError, AttributeError, TypeError) as error:
        raise RankwrightError(f"{path} is not a YAML mapping of settings: {error}") from None
    return dict(config)


def _anchored(experiment: Any) -> Any:
    """An experiment's file, or the folder that its paths start from, as an absolute path."""
    if isinstance(experiment, str):
        return str(Path(experiment).absolute())
    return {**experiment, "folder": str(Path(experiment.get("folder", "")).absolute())}


def _schema_of(option: Option) -> dict[str, Any]:
    if option.is_list:
        return {"type": "array", "items": {"type": "string"}}
    if option.takes == "switch":
        return {"type": ["boolean", "null"]}
    if option.takes == "number":
        bounds = {"minimum": min(option.choices), "maximum": max(option.choices)}
        return {"type": ["integer", "null"], **bounds}
    if option.choices:
        return {"enum": [*option.choices, None]}
    return {"type": ["string", "null"]}


def _overlaid(defaults: Any, given: Any) -> Any:
    if not (isinstance(defaults, dict) and isinstance(given, dict)):
        return given
    return defaults | {key: _overlaid(defaults.get(key), value) for key, value in given.items()}


def _typed(value: Any, schema: Any) -> Any:
    """Snakemake leaves nested --config values as text, and makes numbers of top-level ones."""
    if not isinstance(schema, dict):
        return value
    if isinstance(value, dict):
        known, other = schema.get("properties", {}), schema.get("additionalProperties")
        return {key: _typed(item, known.get(key, other)) for key, item in value.items()}
    if isinstance(value, list):
        return [_typed(item, schema.get("items")) for item in value]
    wants_text = "string" in schema.get("type", "string")
    if isinstance(value, str) and (not wants_text or value == "null"):
        with suppress(yaml.YAMLError):
            return yaml.safe_load(value)
    return str(value) if wants_text and isinstance(value, int | float) else value
