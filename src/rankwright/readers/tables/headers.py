"""This module finds a grid's header rows, and reads what they say about each column."""

import re
from collections import Counter
from dataclasses import replace
from os.path import commonprefix
from typing import TypeAlias

from rankwright.arrays import Array
from rankwright.readers.cells import PLAIN_MARKS, folded, parse_rank
from rankwright.readers.tables.grid import Header
from rankwright.readers.words import Words

Rows: TypeAlias = list[list[str]]

_SURVEYMONKEY_FILLERS = Words("response openendedresponse")
_DOMINION_KEY = Words("cvrnumber")
_ESS_KEY = Words("castvoterecord")


def header_rows(top: Rows, numbers: Array) -> range:
    """Return which of the `top` rows are the header. `numbers` are their numbers in the file."""
    for index, row in enumerate(top[:8]):
        if index > 1 and _DOMINION_KEY.match(row[0]) and not top[index - 1][0]:
            return range(index - 2, index + 1)
        if _ESS_KEY.match(row[0]) and all(row[1:2]):  # ES&S leaves a contest's later headers blank
            return range(index, index + 1)
    start = _first_full_row(top, numbers)
    if _is_qualtrics(top[start:]):
        return range(start, start + (3 if _has_import_ids(top[start:]) else 2))
    if not all(top[start][1:]) and _names_numbers(top[start + 1 :]):
        start += 1  # a row of group names, above the names of the columns
    if start and _is_two_row_header(top[start - 1], top[start]):
        return range(start - 1, start + 1)
    if start + 1 < len(top) and _is_two_row_header(top[start], top[start + 1]):
        return range(start, start + 2)
    return range(start, start + 1)


def headers_in(rows: Rows) -> list[Header]:
    """Return each column's header, given the header rows."""
    if len(rows) == 1:
        return _with_one_spelling([plain_header(name) for name in rows[0]])
    upper, lower, *_ = rows
    if _is_qualtrics(rows):
        return coded_headers(upper, lower)
    if len(rows) == 3:
        return list(map(_dominion_header, *rows))
    return _two_row_headers(upper, lower)


def _with_one_spelling(headers: list[Header]) -> list[Header]:
    """Give each question one spelling, in case it was retyped above some of its items."""
    first: dict[str, str] = {}
    return [
        replace(header, question=first.setdefault(folded(header.question), header.question))
        for header in headers
    ]


def _first_full_row(top: Rows, numbers: Array) -> int:
    """Return the index of the first row of the usual width. The rows above it are a title."""
    reach = [max(position for position, cell in enumerate(row) if cell) for row in top]
    reaches = Counter(reach[len(top) // 3 :])
    usual = max(reaches, key=reaches.__getitem__)
    wide = [
        index
        for index, row in enumerate(top)
        if reach[index] >= usual and (usual == 0 or sum(map(bool, row)) > 1)
    ]
    start = wide[0] if wide else 0
    # In a narrow table a title can be as wide as the rest. An empty row after it gives it away.
    for index in wide[1:4]:
        follows_gap = numbers[index] > numbers[index - 1] + 1
        if follows_gap and _names_numbers(top[index:]) and not _is_qualtrics(top[start:]):
            start = index
    return start


def _names_numbers(rows: Rows) -> bool:
    """Return whether the first row is all text, and some column below it is all numbers."""
    if len(rows) < 2 or any(parse_rank(cell) is not None for cell in rows[0]):
        return False
    below = [[parse_rank(cell) for cell in cells if cell] for cells in zip(*rows[1:], strict=True)]
    return any(values and None not in values for values in below)


def _has_import_ids(rows: Rows) -> bool:
    return len(rows) > 2 and any("importid" in cell.casefold() for cell in rows[2])


def _is_qualtrics(rows: Rows) -> bool:
    """Return whether codes such as Q2_7 are above texts such as "Rank these - Tea"."""
    if len(rows) < 2:
        return False
    codes, texts, *_ = rows
    pairs = zip(codes, texts, strict=True)
    item_texts = [text for code, text in pairs if re.fullmatch(r"(?i)q[\w.]+[_ ]\d+", code)]
    is_current = sum(" - " in text for text in item_texts) > 1
    # The legacy export joins question and item by a bare hyphen, which an answer may hold too.
    questions = Counter(text.partition("-")[0] for text in item_texts if "-" in text)
    is_legacy = any(" " in question and count > 1 for question, count in questions.items())
    has_legacy_key = any(text.casefold() == "responseid" for text in texts)
    return _has_import_ids(rows) or is_current or is_legacy or (has_legacy_key and "V1" in codes)


def _is_two_row_header(upper: list[str], lower: list[str]) -> bool:
    """Return whether one row names questions and the next their items, as in SurveyMonkey."""
    only_lower = [low for up, low in zip(upper, lower, strict=True) if low and not up]
    names_items = any(parse_rank(cell) is None for cell in only_lower)
    return names_items and bool(upper[0]) and not lower[0] and sum(map(bool, upper)) > 1


def plain_header(name: str) -> Header:
    """Return a one-row header. A name such as "Question [Tea]" gives a question and a label."""
    question, bracket, label = name.partition("[")
    if bracket and question and label.endswith("]") and len(label) > 1:
        return Header(name, label[:-1].strip(), question.strip())
    return Header(name, name)


def _dominion_header(contest: str, candidate: str, name_or_party: str) -> Header:
    if not candidate:
        return plain_header(name_or_party)
    question = contest.partition(" (Number of")[0]
    return Header(f"{question} [{candidate}]", candidate, question)


def _two_row_headers(upper: list[str], lower: list[str]) -> list[Header]:
    headers = []
    question = ""
    for above, label in zip(upper, lower, strict=True):
        question = above or question
        if not label or _SURVEYMONKEY_FILLERS.match(label):
            headers.append(plain_header(above))
        else:
            headers.append(Header(f"{question} [{label}]", label, question))
    return headers


def coded_headers(codes: list[str], texts: list[str]) -> list[Header]:
    """Return headers from Qualtrics' codes and texts.

    Q2_7 is an item of question Q2. The text that all of Q2's items start with is the question, and
    the rest of each text is the item's label.
    """
    headers = [
        Header(text if re.fullmatch(r"V\d+", code) else code, text)  # V1 is the legacy ResponseID
        for code, text in zip(codes, texts, strict=True)
    ]
    members: dict[str, list[int]] = {}
    for index, code in enumerate(codes):
        match = re.fullmatch(r"(?P<question>.+)[_ ]\d+(?:_RANK)?", code)
        if match and not match["question"].upper().endswith("_DO"):
            members.setdefault(match["question"], []).append(index)
    for code, columns in members.items():
        opening = _shared_opening([texts[index] for index in columns])
        question = " ".join(opening.rstrip("- ").split()) or code
        for index in columns:
            label = texts[index][len(opening) :].strip()
            headers[index] = replace(headers[index], label=label, question=question, code=code)
    return headers


def _shared_opening(texts: list[str]) -> str:
    """Return the start that the texts share, through the dash between question and item."""
    shared = commonprefix([text.translate(PLAIN_MARKS) for text in texts])  # noqa: RUF071
    dash = " - " if " - " in shared else "-"
    question, separator, _ = shared.rpartition(dash)
    return question + separator
