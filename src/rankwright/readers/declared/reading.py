"""This module completes declared roles to a reading: its layout, and what its words mean."""

from dataclasses import replace

import numpy as np

from rankwright.readers.cells import word_of
from rankwright.readers.declared.columns import proposals_from_columns
from rankwright.readers.declared.roles import agrees, decisive, with_usual_headers
from rankwright.readers.doubts import Advice
from rankwright.readers.guess import duels, orders, product_columns, row_answers, tricot
from rankwright.readers.guess.choose import proposals_for
from rankwright.readers.guess.codes import numbers_by_group
from rankwright.readers.guess.evidence import RankPatterns
from rankwright.readers.guess.headers import families
from rankwright.readers.guess.item_choice import rank_patterns_in
from rankwright.readers.guess.offers import ShownItems, share_names
from rankwright.readers.guess.option_columns import with_option_columns
from rankwright.readers.guess.pick_columns import PickMeanings, marks_in, picks_in
from rankwright.readers.guess.products import with_kinds
from rankwright.readers.guess.proposal import Proposal, ProposalStrength, Scene, with_words
from rankwright.readers.guess.row_groups import respondent_of
from rankwright.readers.layouts.forms import FORMS, roles_by_task
from rankwright.readers.layouts.groups import groups_of
from rankwright.readers.layouts.task_rows import ROW_IN_TASK
from rankwright.readers.layouts.tasks import ATTRIBUTE, slots_of
from rankwright.readers.layouts.view import View
from rankwright.readers.picks import is_no_pick, plain_mark_of
from rankwright.readers.reading import ABSENT, Reading, Roles
from rankwright.readers.tables.table import names_of

_PICKS = ("result", "chosen", "best", "places", "worst")


def proposals_with_roles(scene: Scene, has_header: bool) -> tuple[Scene, list[Proposal]]:
    """Return the readings that agree with the declared roles, and the scene that they refer to.

    If the roles make a whole reading, it is the only one. Otherwise the rest is guessed.
    """
    options = scene.options
    if options.columns:
        return scene, proposals_from_columns(scene)
    if not decisive(options.roles):
        return scene, proposals_for(scene, has_header)
    roles = _as_meant(scene, options.roles)
    forms = [form for form in FORMS if form.fits(roles)]
    lacks_options = options.design is not None and "places" in roles and "shown" not in roles
    if not forms or lacks_options:
        layout = options.layout or ("products" if "attributes" in roles else None)
        scene = Scene(with_usual_headers(scene.table, roles), replace(options, layout=layout))
        proposals = proposals_for(scene, has_header)
        return scene, [proposal for proposal in proposals if agrees(proposal.reading, roles)]
    layouts = forms[0].layouts.split()
    proposal = _with_meanings(scene, Reading(layouts[0], roles))
    reading = replace(proposal.reading, layout=_layout(scene, proposal.reading, layouts))
    return scene, [replace(proposal, reading=reading)]


def _as_meant(scene: Scene, roles: Roles) -> Roles:
    """Let `chosen` name a column of marks, `result` one of chances, and `task` a ranking's key."""

    def is_lone(role: str) -> bool:
        return len(roles.get(role, ())) == 1

    view = View(scene.table, Reading(""), roles)
    renamed = {}
    if "task" in roles and is_lone("chosen") and _holds_ticks(view):
        renamed["chosen"] = "marks"
    if "first" in roles and is_lone("result") and duels.holds_chances(view.column("result")):
        renamed["result"] = "chance"
    if "rank" in roles and "ranking" not in roles:
        renamed["task"] = "ranking"
    return {renamed.get(role, role): names for role, names in roles.items()}


def _holds_ticks(view: View) -> bool:
    marks = {plain_mark_of(text) for text in view.column("chosen").values[:9] if text}
    return marks <= {"best", "neither"} and not view.roles.keys() & {"best", "worst"}


def _layout(scene: Scene, reading: Reading, layouts: list[str]) -> str:
    """Choose among the layouts that share a form. Ballots are recognised later."""
    asked = scene.options.layout
    if asked and asked not in layouts and layouts != ["products"]:
        raise scene.table.error(f"these roles are not those of layout {asked}. Leave out --layout.")
    if asked in layouts and asked != "ballots":
        return str(asked)
    task = roles_by_task(reading)[0]
    has_worst = "worst" in {*task, *reading.results}
    is_duel = "first" in task or (len(task.get("shown", ())) == 2 and not has_worst)
    usual = ["pairs"] * is_duel + ["maxdiff"] * has_worst + ["choices"]
    return next((layout for layout in usual if layout in layouts), layouts[0])


def _with_meanings(scene: Scene, reading: Reading) -> Proposal:
    reading = _with_kinds(scene, reading) if reading.layout == "products" else reading
    reading = _with_respondent(scene, reading)
    view = View(scene.table, reading, reading.roles)
    proposal = Proposal(reading, ProposalStrength.DESCRIBED, ["the roles"])
    if "task" in view:
        return _of_rows(scene, proposal, view)
    if view.roles.keys() & {"rank", "ranks", "items"}:
        return _unless_ratings(scene, proposal, view)
    if "order" in view:
        separator = orders.separator_in(view.column("order"))
        return replace(proposal, reading=replace(reading, separator=separator))
    if "numbers" in view:
        return _adding(proposal, {"marked": ["1", "x"], "unmarked": ["0"]})
    if reading.layout == "products":
        return _of_products(scene, proposal)
    if view.roles.keys() & {"first", "shown", "names", "winner"}:
        return _of_tasks(scene, proposal, view)
    return proposal


def _adding(
    proposal: Proposal, words: Roles, way: PickMeanings | row_answers.PickedRows | None = None
) -> Proposal:
    """Add the words' meanings, and any doubt about the `way` in which they were understood."""
    proposal = replace(proposal, reading=with_words(proposal.reading, words))
    return proposal.doubting(way.doubt, *way.advice) if way and way.doubt else proposal


def _with_respondent(scene: Scene, reading: Reading) -> Reading:
    """Add the respondent where a task spans rows, since each person's tasks may count from 1."""
    view = View(scene.table, reading, reading.roles)
    keys = view.columns("task", "ranking")
    if not keys:
        return reading
    others = [column for column in scene.table.columns if column.name in reading.columns]
    others = [column for column in others if column not in keys]
    person = scene.respondent(others)
    # A key that differs in every row, such as `id`, numbers the rows and not the people.
    if person and not scene.options.id and 2 * len(person.values) > len(scene.table):
        person = None
    person = person or (respondent_of(scene, keys, groups_of(keys)) if keys[1:] else None)
    return reading.with_roles({"respondent": [person.name] if person else []})


def _with_kinds(scene: Scene, reading: Reading) -> Reading:
    attributes = {name: [name] for name in reading.roles.get("attributes", ())}
    for role, names in reading.roles.items():
        if role.startswith(ATTRIBUTE):
            attributes[role.removeprefix(ATTRIBUTE)] = [name for name in names if name != ABSENT]
    columns = {name: list(map(scene.table.named, names)) for name, names in attributes.items()}
    return with_kinds(scene, reading, columns)


def _unless_ratings(scene: Scene, proposal: Proposal, view: View) -> Proposal:
    """Ask which end is best, unless the numbers are ranks."""
    columns = view.columns("rank", "ranks", "items")
    if scene.options.best or not all(column.is_numeric for column in columns):
        return proposal
    if "rank" in view:
        keys = view.columns("respondent", "ranking")
        numbers = numbers_by_group(columns[0], groups_of(keys))
        patterns = RankPatterns(np.where(numbers > 0, numbers, np.nan))
    else:
        patterns = rank_patterns_in(columns, None)
    if patterns.is_ranked or patterns.is_part_of_ranking:
        return proposal
    return proposal.doubting(
        f"{names_of(columns)} hold ratings, points or other numbers, not ranks.",
        Advice("If the highest is best", {"best": "highest"}),
        Advice("If the lowest is", {"best": "lowest"}),
    )


def _of_rows(scene: Scene, proposal: Proposal, view: View) -> Proposal:
    """Understand the answer of a task that has a row for each option."""
    scene = replace(scene, options=replace(scene.options, layout=proposal.reading.layout))
    if "marks" in view or "best_marks" in view:
        first, *others = view.columns("marks", "best_marks", "worst_marks")
        marks = row_answers.in_two(scene, first, others[0]) if others else None
        marks = marks or row_answers.in_one(scene, first)
        return _adding(proposal, marks.words, marks) if marks else proposal
    keys = view.columns("respondent", "task")
    for pick in view.columns(*_PICKS):
        by_name = "item" in view and share_names([pick, view.joined("item")])
        blanks = [text for text in pick.values[:99] if is_no_pick(text)]
        answers = row_answers.numbered_answers(scene, pick, groups_of(keys), is_named=True)
        answer = next((answer for answer in answers if "option" in answer.roles), None)
        proposal = _adding(proposal, answer.words if answer and not by_name else {"": blanks})
        if not by_name and "option" not in view:
            numbering = answer.roles["option"] if answer else [ROW_IN_TASK]
            proposal = replace(proposal, reading=proposal.reading.with_roles({"option": numbering}))
    return proposal


def _of_products(scene: Scene, proposal: Proposal) -> Proposal:
    """Understand the picks among products that lie in one row."""
    reading = proposal.reading
    views = [View(scene.table, reading, roles) for roles in roles_by_task(reading)]
    described = [names for role, names in views[0].roles.items() if role.startswith(ATTRIBUTE)]
    fullest = min(described, key=lambda names: names.count(ABSENT))
    family = [None if name == ABSENT else scene.table.named(name) for name in fullest]
    picks = [column for view in views for column in view.columns(*_PICKS)]
    return replace(proposal, reading=product_columns.with_picks(scene, reading, family, picks))


def _of_tasks(scene: Scene, proposal: Proposal, view: View) -> Proposal:
    """Understand the answer of a task or duel that lies in one row."""
    reading = proposal.reading
    if len(view.columns("shown")) == 1:
        reading = replace(reading, separator=ShownItems.listed(view.column("shown")).separator)
    if "score" in view:
        reading = with_words(reading, {"": list(filter(is_no_pick, view.column("score").values))})
    if "score" in view or "first_score" in view:
        reading = replace(reading, best=scene.options.best or "highest")
    proposal = replace(proposal, reading=reading)
    if "marks" in view and (marks := marks_in(view.columns("marks"), scene)):
        proposal = _adding(proposal, marks.words, marks)
    proposal = _adding(proposal, tricot.verdict_words(view.columns("against_local")))
    for column in view.columns("drawn"):
        proposal = _adding(proposal, duels.drawn_words(column))
    for roles in roles_by_task(reading):
        task = View(scene.table, reading, roles)
        for pick in task.columns(*_PICKS):
            if "names" in task:  # a number could stand for any of the names
                names = set(map(word_of, roles["names"]))
                others = [text for text in pick.values[:99] if word_of(text) not in names]
                proposal = _adding(proposal, {"": list(filter(is_no_pick, others))})
            else:
                offer = replace(ShownItems.of(slots_of(task)), roles=roles)
                picks = picks_in(pick, offer, scene, scene.options.layout == "best-worst")
                proposal = _adding(proposal, picks.words, picks)
    if "names" in view or "winner" in view:
        return proposal
    return with_option_columns(scene, proposal, families(scene.table.columns))
