"""This module recognises tasks in a row whose items are in the headers or in a design file."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rankwright.errors import listing
from rankwright.readers.cells import folded
from rankwright.readers.doubts import Advice
from rankwright.readers.guess.offers import ShownItems
from rankwright.readers.guess.pick_columns import picks_in
from rankwright.readers.guess.proposal import Proposal, ProposalStrength, Scene, roles, with_words
from rankwright.readers.guess.row_tasks import TaskColumns, proposal_of
from rankwright.readers.reading import Reading, Roles
from rankwright.readers.tables.design import shown_in
from rankwright.readers.tables.table import Column, names_of
from rankwright.readers.words import Words, names_bad_end

_DUEL = re.compile(
    r"(?i)(?P<question>.*[:?] )?(?P<first>.+?)[ _](?:vs\.?|versus|or|oder|ou)[ _](?P<second>.+?)\??"
)
_SAWTOOTH_END = re.compile(r"(?i)(?P<question>.+)_(?P<task>\d+)_(?P<end>[bw])")
_EXERCISE = re.compile("(?i)maxdiff|cbc")
_MOST_OPTIONS = 100
_MOST_ANSWERS = 8


def duels_in_headers(scene: Scene) -> list[Proposal]:
    """Propose a table with a column for each duel, such as "Tea vs Coffee"."""
    tasks = [task for column in scene.free if (task := _duel(scene, column))]
    sides = [side.name for task in tasks for side in task.offer.slots]
    # A lone "Rent or own?" is a covariate. Duels among some items name each more than once.
    tasks = [task for task in tasks if any(sides.count(slot.name) > 1 for slot in task.offer.slots)]
    if len(tasks) < 2:
        return []
    proposal = replace(proposal_of(scene, tasks, "pairs"), strength=ProposalStrength.FITS)
    if scene.options.layout or not proposal.reading.results.keys() & {"first", "second"}:
        return [proposal]
    doubt = f"{names_of(task.ends[0] for task in tasks)} look like duels."
    advice = Advice("If 1 or A means that the first named won", {"layout": "pairs"})
    return [replace(proposal, strength=ProposalStrength.NAMED).doubting(doubt, advice)]


def _duel(scene: Scene, column: Column) -> TaskColumns | None:
    match = _DUEL.fullmatch(column.label[-300:]) if len(column.values) <= _MOST_ANSWERS else None
    if match is None or column.is_empty:
        return None
    offer = ShownItems.fixed(
        [side.strip() for side in match.group("first", "second")], len(scene.table)
    )
    picks = picks_in(column, offer, scene)
    if picks.fit < 0.8 and set(picks.meanings.values()) - {"", "draw"}:
        return None
    asks_for_loser = names_bad_end(f"{column.question} {match['question'] or ''}")
    return TaskColumns(offer, worst=column) if asks_for_loser else TaskColumns(offer, best=column)


def sawtooth(scene: Scene) -> list[Proposal]:
    """Propose answers such as MD_1_b and MD_1_w, whose items were added from the design file."""
    questions: dict[str, dict[int, dict[str, Column]]] = {}
    for column in scene.free:
        if match := _SAWTOOTH_END.fullmatch(column.header):
            ends = questions.setdefault(match["question"], {}).setdefault(int(match["task"]), {})
            ends["best" if match["end"] in "bB" else "worst"] = column
    proposals = []
    for question, tasks in questions.items():
        if len(tasks) < 2 or not all(len(ends) == 2 for ends in tasks.values()):
            continue
        answers = [column for ends in tasks.values() for column in ends.values()]
        proposal = Proposal(Reading("maxdiff"), ProposalStrength.NAMED, [question], answers)
        given = [{"shown": _designed(scene, task), **roles(**ends)} for task, ends in tasks.items()]
        lacking = [task for task in tasks if not _designed(scene, task)]
        doubt = (
            f"the design has no task {listing(lacking)}."
            if scene.options.design is not None
            else f"{names_of(answers[:4])} look like Sawtooth's best and worst, but the items "
            "shown are in its design file. Export that, and name it with --design FILE."
        )
        proposals.append(
            proposal.doubting(doubt) if lacking else among_designed(scene, proposal, given)
        )
    return proposals


def among_designed(scene: Scene, proposal: Proposal, tasks: Sequence[Roles]) -> Proposal:
    """Give a proposal the reading of tasks whose `shown` items were added from a design file.

    The picks are positions, unless they name the items, as Sawtooth's do by their numbers.
    """
    first = tasks[0]
    ways = []
    for task in tasks:
        slots = list(map(scene.table.named, task["shown"]))
        offer = ShownItems(slots, roles(shown=slots), numbered=True)
        picks = [name for role in task if role not in ("shown", "ranks") for name in task[role]]
        is_by_number = offer.is_numeric and all(map(_SAWTOOTH_END.fullmatch, picks))
        if not is_by_number:
            ways += [picks_in(scene.table.named(name), offer, scene) for name in picks]
    usual = "pairs" if len(first["shown"]) == 2 else "choices"
    layouts = {"ranks": "item-columns", "places": "place-columns", "worst": "maxdiff"}
    layout = next((layouts[role] for role in layouts if role in first), usual)
    reading = Reading(layout, roles(version=version_column(scene)), tasks if len(tasks) > 1 else ())
    reading = reading if len(tasks) > 1 else reading.with_roles(first)
    proposal = replace(proposal, reading=with_words(reading, *(way.words for way in ways)))
    doubted = next((way for way in ways if way.doubt), None)
    return proposal.doubting(doubted.doubt, *doubted.advice) if doubted else proposal


def version_column(scene: Scene) -> Column | None:
    """Return the column with the design's version, such as sys_MaxDiffVersion_NAME.

    Sawtooth writes one for each exercise.
    """
    candidates = [
        column
        for column in scene.table.columns
        if Words("version cbcversion").occur_in(column.header)
    ]
    candidates = [column for column in candidates if column.is_numeric]
    wanted = folded(scene.options.question or "")
    matching = [
        column for column in candidates if wanted and folded(column.header).endswith(wanted)
    ]
    matching = (
        matching
        or [column for column in candidates if _EXERCISE.search(column.header)]
        or candidates
    )
    return matching[0] if len(matching) == 1 else None


def _designed(scene: Scene, task: int) -> list[str]:
    names = (shown_in(task, position) for position in range(1, _MOST_OPTIONS))
    known = {column.name for column in scene.table.columns}
    return [name for name in names if name in known]
