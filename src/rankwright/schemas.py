"""This module checks a config or an experiment against its schema, and names the first mistake."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import jsonschema

from rankwright.errors import RankwrightError
from rankwright.options import hint

_KINDS = {
    "array": "a list, such as [a, b]",
    "object": "keys with values, such as {a: 1}",
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "null": "nothing",
}


class KeyMistake(RankwrightError):
    """Reports a mistake at one key, such as `methods[2].grid.k`. Lists are counted from 1."""

    def __init__(self, path: Sequence[str | int], message: str) -> None:
        steps = [f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in path]
        key = "".join(steps).removeprefix(".")
        super().__init__(f"key '{key}': {message}" if key else message)


@contextmanager
def mistakes_in(source: object) -> Iterator[None]:
    """Add the name of the file or experiment to any `KeyMistake` raised in the block."""
    try:
        yield
    except KeyMistake as mistake:
        raise RankwrightError(f"{source}: {mistake}") from None


def check(content: Any, schema: Mapping[str, Any], *path: str | int) -> None:
    """Raise a `KeyMistake` unless `content` fits the schema. `path` is the key that holds it."""
    error = next(jsonschema.Draft202012Validator(schema).iter_errors(content), None)
    if error is None:
        return
    where = [*path, *error.absolute_path]
    if error.validator == "additionalProperties":
        known = list(error.schema["properties"])
        unknown = next(str(key) for key in error.instance if key not in known)
        raise KeyMistake([*where, unknown], f"there is no such key. {hint(unknown, known)}")
    if error.validator == "required":
        absent = next(key for key in error.validator_value if key not in error.instance)
        raise KeyMistake([*where, absent], "it is missing.")
    if error.validator == "type":
        raise KeyMistake(where, _wrong_kind(error.validator_value, error.instance))
    raise KeyMistake(where, f"{error.message[:200]}.")


def _wrong_kind(wanted: str | list[str], given: Any) -> str:
    kinds = [wanted] if isinstance(wanted, str) else wanted
    if isinstance(given, bool) and "string" in kinds:
        return "YAML reads yes, no, on and off as true or false. Put the name in quotes."
    shown = "nothing" if given is None else repr(given)[:60]
    return f"expected {' or '.join(_KINDS[kind] for kind in kinds)}, but found {shown}."
