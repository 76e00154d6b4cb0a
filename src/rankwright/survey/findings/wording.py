"""This module defines a finding, and the pieces of text that findings are written with."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from string import Formatter
from typing import Any, Literal, NamedTuple

import numpy as np

from rankwright.fitting.attribute import Attribute
from rankwright.survey.labels import Labels


class Piece(NamedTuple):
    """This is a run of words that all have the same role in a sentence.

    Attributes:
        role: An "item" or any other "name" comes from the user, may have a label, and is set apart
            on a page. "evidence" is statistical detail, which only summary.json and Python give.
        column: If the piece is the name of a value, the column that has that value.
    """

    text: str
    role: Literal["words", "item", "name", "evidence"] = "words"
    column: str | None = None

    @property
    def is_name(self) -> bool:
        return self.role in ("item", "name")

    def labelled(self, labels: Labels) -> Piece:
        if self.role == "item":
            return self._replace(text=labels.item(self.text))
        if self.column is not None:
            return self._replace(text=labels.value(self.text, self.column))
        return self._replace(text=labels.noun(self.text)) if self.role == "name" else self


@dataclass(frozen=True)
class Text:
    pieces: tuple[Piece, ...] = ()

    def __add__(self, other: Text) -> Text:
        return Text(self.pieces + other.pieces)

    def __str__(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    def labelled(self, labels: Labels) -> Text:
        return Text(tuple(piece.labelled(labels) for piece in self.pieces))

    def after(self, words: str) -> Text:
        """Put some words in front. The text then goes on in lower case, unless with a name."""
        first, *rest = (piece for piece in self.pieces if piece.text)
        if not first.is_name:
            first = first._replace(text=first.text[0].lower() + first.text[1:])
        return Text((Piece(words), first, *rest))

    def without_evidence(self) -> Text:
        return Text(tuple(piece for piece in self.pieces if piece.role != "evidence"))

    def split_first_sentence(self) -> tuple[Text, Text]:
        """Cut the text in two. A full stop in a name of the user's ends no sentence."""
        # The same text with each name blotted out, so that positions in the two agree.
        ours = "".join("x" * len(each.text) if each.is_name else each.text for each in self.pieces)
        stop = re.search(r"\. (?=[A-Zx])", ours)
        end = stop.start() + 1 if stop else len(ours)
        return self._part(0, end), self._part(end + 1, len(ours))

    def _part(self, start: int, end: int) -> Text:
        pieces, offset = [], 0
        for piece in self.pieces:
            if text := piece.text[max(start - offset, 0) : max(end - offset, 0)]:
                pieces.append(piece._replace(text=text))
            offset += len(piece.text)
        return Text(tuple(pieces))


@dataclass(frozen=True)
class Finding:
    """This is one statement of the report.

    Its first sentence must be true by itself, because that sentence may be the title of a slide.

    Attributes:
        kind: The sort of statement, such as "winner", for programs to match on.
        about: What the statement is about, such as the winning item, for programs to check.
    """

    kind: str
    text: Text
    about: Mapping[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return str(self.text)


def say(template: str, **values: object) -> Text:
    """Fill a template as `str.format` does, except that a `Text` value keeps its pieces."""
    pieces: list[Piece] = []
    for literal, key, form, _ in Formatter().parse(template):
        pieces.append(Piece(literal))
        if key is not None:
            value = values[key]
            pieces += (
                value.pieces if isinstance(value, Text) else [Piece(format(value, form or ""))]
            )
    return Text(tuple(pieces))


def name(text: object, of: str | None = None) -> Text:
    """Return the name of a column, or of a value in the column `of`."""
    return Text((Piece(str(text), "name", of),))


def item_name(text: object) -> Text:
    return Text((Piece(str(text), "item"),))


def feature_name(attribute: Attribute, level: str | None) -> Text:
    """Return "the city frame", "the lights feature" or "a higher price".

    A column's name may be any kind of word, singular or plural. These forms suit them all.
    """
    column = name(attribute.name)
    if level is not None:
        return say("the {level} {column}", level=name(level, attribute.name), column=column)
    return say("the {column} feature" if attribute.is_flag else "a higher {column}", column=column)


def names(
    texts: Iterable[object], most: int = 6, joint: str = "and", of: str | None = None
) -> Text:
    """Return names as a list in a sentence, such as "A, B and C", showing at most `most`."""
    return listed([name(text, of) for text in texts], most, joint)


def item_names(texts: Iterable[object], most: int = 6, joint: str = "and") -> Text:
    return listed(list(map(item_name, texts)), most, joint)


def listed(parts: list[Text], most: int, joint: str = "and") -> Text:
    """Join the parts, as in "A, B and C", or "A, B and 7 more"."""
    if len(parts) > most:
        parts[most - 1 :] = [say("{count} more", count=len(parts) - most + 1)]
    return joined(parts, joint)


def joined(parts: list[Text], joint: str = "and") -> Text:
    text = parts[0]
    for position, part in enumerate(parts[1:], 2):
        text += say(f" {joint} " if position == len(parts) else ", ") + part
    return text


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def evidence(p: float) -> Text:
    return Text((Piece(f" ({p_value(p)})", "evidence"),))


def likely(low: str, high: str) -> str:
    """Return the words for a 95% interval, given its two ends as text."""
    return f"likely range {low} to {high}"


def likely_share(low: float, high: float) -> str:
    return likely(f"{low:.0%}", f"{high:.0%}")


def amount(count: float) -> str:
    """Format a count, which weights may have made fractional."""
    return f"{count:,.1f}".removesuffix(".0")


def figures(value: float) -> str:
    """Format a quantity to three significant figures, which suits units of any size."""
    return np.format_float_positional(value, 3, fractional=False, trim="-").replace("-", "−")


def number(value: float) -> str:
    """Format a value that the survey showed, without rounding it."""
    return f"{value:,.10g}".replace("-", "−")
