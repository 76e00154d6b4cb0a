"""This module lists the forms that each layout can take, and parses a table in one of them."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, cast

from rankwright.errors import RankwrightError, listing
from rankwright.readers.account import Kind
from rankwright.readers.entries import Entries, stack
from rankwright.readers.layouts import duels, orders, ranks, task_rows, tasks
from rankwright.readers.layouts.attributes import LEVELS
from rankwright.readers.layouts.view import View
from rankwright.readers.layouts.would_buy import with_would_buy
from rankwright.readers.reading import Reading, Roles
from rankwright.readers.tables.table import Table

TASK_LAYOUTS = ("pairs", "choices", "maxdiff")
EVERYWHERE = {"respondent", "weight", "covariates", "anchor", "label", "prompt"}
_PICKS = "result|chosen|best|worst"


class Form(NamedTuple):
    """A form is one set of roles from which a layout can be parsed.

    Attributes:
        layouts: The layouts that can take this form, separated by spaces.
        needs: The roles that it requires. "a|b" means either or both.
        allows: The roles that are optional.
        parse: The parser.
        sentence: A description for the user, with a {} for the columns of each required role.
    """

    layouts: str
    needs: str
    allows: str
    parse: Callable[[View], Entries]
    sentence: str

    def fits(self, roles: Roles) -> bool:
        given = {role.split(" ")[0] for role in roles} - EVERYWHERE
        known = set(f"{self.needs} {self.allows}".replace("|", " ").split())
        return given <= known and all(given & set(need.split("|")) for need in self.needs.split())


FORMS = (
    Form(
        "long ballots",
        "ranking item rank",
        "question available varying levels",
        ranks.long,
        "The rows with the same {} are a ranking, with the items in {} and their numbers in {}",
    ),
    Form(
        "item-columns ballots",
        "items",
        "names shown",
        ranks.item_columns,
        "Each row is a ranking, with the items' numbers in {}",
    ),
    Form(
        "judge-columns",
        "item judges",
        "",
        ranks.judges_ranks,
        "Each row is an item, named in {}, with one judge's numbers in each of {}",
    ),
    Form(
        "judge-columns",
        "place judges",
        "",
        ranks.judges_orders,
        "Each row is a place, given in {}, with one judge's items in each of {}",
    ),
    Form(
        "place-columns ballots",
        "places",
        "",
        orders.place_columns,
        "Each row is a ranking, with the items place by place in {}",
    ),
    Form("list ballots", "order", "", orders.listed, "Each row is a ranking, listed in {}"),
    Form(
        "ballots",
        "marks names numbers",
        "",
        orders.ballot_marks,
        "Each row is a ballot, with a mark for a candidate at a place in {}",
    ),
    Form(
        "pairs choices maxdiff",
        f"first second {_PICKS}",
        "drawn available varying would_buy",
        tasks.picks,
        "Each row is a duel between {} and {}, decided by {}",
    ),
    Form(
        "pairs",
        "winner loser",
        "drawn varying",
        duels.winner_and_loser,
        "Each row is a duel that {} won and {} lost",
    ),
    Form(
        "pairs",
        "first second score",
        "available varying",
        duels.scorelines,
        "Each row is a duel between {} and {}, with their score in {}",
    ),
    Form(
        "pairs",
        "first second chance",
        "available varying",
        duels.chances,
        "Each row is a duel between {} and {}, won by the side that {} makes the likelier",
    ),
    Form(
        "pairs",
        "first second first_score second_score",
        "available varying",
        duels.scores,
        "Each row is a duel between {} and {}, who scored {} and {}",
    ),
    Form(
        "pairs",
        "first second first_wins second_wins",
        "draws available varying",
        duels.win_counts,
        "Each row counts the wins of {} and of {} over each other, in {} and {}",
    ),
    Form(
        "pairs",
        "item opponents",
        "",
        duels.square,
        "Each cell counts the wins of its row's item, named in {}, over one of {}",
    ),
    Form(
        "pairs choices maxdiff best-worst",
        f"shown|names {_PICKS}",
        "available varying levels version against_local would_buy",
        tasks.picks,
        "A task offered {}, and has its answer in {}",
    ),
    Form(
        "place-columns",
        "shown|names places",
        "best worst available varying levels version",
        tasks.picks,
        "A task offered {}, and has its picks place by place in {}",
    ),
    Form(
        "item-columns",
        "shown ranks",
        "version",
        tasks.ranked,
        "A task offered {}, with their numbers in {}",
    ),
    Form(
        "choices maxdiff",
        "shown|names marks",
        "display_order varying",
        tasks.marks,
        "A task is among {}, and has its marks in {}",
    ),
    Form(
        "choices maxdiff",
        "task item marks",
        "available varying levels position opt_out would_buy",
        task_rows.marked,
        "The rows with the same {} are a task, with the items in {} and the marks in {}",
    ),
    Form(
        "maxdiff",
        "task item best_marks worst_marks",
        "available varying levels position opt_out",
        task_rows.marked,
        "The rows with the same {} are a task, with the items in {} and the marks in {} and {}",
    ),
    Form(
        "choices maxdiff",
        "task item chosen|best|worst",
        "option available varying levels position opt_out would_buy",
        task_rows.named,
        "The rows with the same {} are a task, with the items in {} and the pick in {}",
    ),
    Form(
        "choices",
        "task item counts",
        "available varying levels position opt_out",
        task_rows.counted,
        "The rows with the same {} are a task, with the items in {} and how many chose each in {}",
    ),
    *(
        Form(
            "products",
            f"{key} attributes|levels {answer}",
            "option position available opt_out question " + further,
            parser,
            "The rows with the same {} are a task among products, which {} describe, with the "
            "answer in " + " and ".join("{}" for _ in answer.split()),
        )
        for key, answer, further, parser in (
            ("task", "marks", "would_buy", task_rows.marked),
            ("task", "best_marks worst_marks", "", task_rows.marked),
            ("task", "chosen|best|worst", "would_buy", task_rows.named),
            ("task", "counts", "", task_rows.counted),
            ("ranking", "rank", "", ranks.long),
        )
    ),
    Form(
        "products",
        "attribute chosen|best|places|worst",
        "levels available version would_buy",
        tasks.among_products,
        "A task offered products, which {} describe, and has its answer in {}",
    ),
    Form(
        "products",
        "attribute ranks",
        "levels available version",
        tasks.among_products,
        "A task offered products, which {} describe, with their numbers in {}",
    ),
)


def roles_by_task(reading: Reading) -> list[Roles]:
    """Return all the roles of each task in a row, including those that the tasks share.

    Several columns for one pick, such as two verdicts, are as many tasks. The columns of the items
    shown and of their attributes are then listed task by task.
    """
    shared = reading.roles
    n_picks = max(len(shared.get(role, ())) for role in _PICKS.split("|"))
    own_roles = reading.tasks or [{}] * (1 if "task" in shared else max(1, n_picks))
    divided = {*_PICKS.split("|"), "would_buy"} if len(own_roles) > 1 else set()
    if divided and not reading.tasks and not shared.keys() & {"first", "second"}:
        divided |= {"shown", "attribute", "levels", "varying", "available"}
    every_task = [{**shared, **task} for task in own_roles]
    for role, names in shared.items():
        size, rest = divmod(len(names), len(every_task))
        if role.split(" ")[0] in divided and not (rest and reading.tasks):
            if rest:
                raise RankwrightError(
                    f"The role '{role}' needs as many columns for each of {len(every_task)} tasks."
                )
            for number, task in enumerate(every_task):
                task[role] = own_roles[number].get(role, names[number * size : (number + 1) * size])
    return list(every_task)


def form_of(reading: Reading) -> Form:
    """Return the form that fits all the reading's tasks, or raise an error that lists the forms."""
    forms = [form for form in FORMS if reading.layout in form.layouts.split()]
    every_task = roles_by_task(reading)
    for form in forms:
        if all(map(form.fits, every_task)):
            return form
    offered = "; or ".join(
        form.needs.replace(" ", ", ").replace("|", " or ")
        + (f" (and if need be {', '.join(form.allows.split())})" if form.allows else "")
        for form in forms
    )
    given = dict.fromkeys(role for roles in every_task for role in roles)
    raise RankwrightError(
        f"Layout {reading.layout} cannot be read from the roles {listing(given, 20) or 'none'}. "
        f"It takes {offered or 'none'}."
    )


def parse(table: Table, reading: Reading) -> Entries:
    """Parse the table as the reading says, into one entry for each item of each ranking."""
    form = form_of(reading)
    reading.refuse_two_meanings()
    views = [View(table, reading, roles) for roles in roles_by_task(reading)]
    if len({"would_buy" in view for view in views}) > 1:
        raise table.error("either every task of a reading has the role 'would_buy', or none.")
    by_task = [with_would_buy(view, form.parse(view)) for view in views]
    if len(by_task) > 1 and by_task[0].entry_rows is not None:
        raise table.error("a reading has 'tasks' only where each task lies in one row.")
    if len({tuple(column.name for column in entries.varying) for entries in by_task}) > 1:
        raise table.error("every task of a reading needs the same varying columns.")
    return replace(stack(by_task), kind=_kind_of(reading))


def _kind_of(reading: Reading) -> Kind:
    roles = roles_by_task(reading)[0]
    if reading.layout == "products" and not roles.keys() & {"rank", "ranks", "places"}:
        return "maxdiff" if "worst" in {*roles, *reading.results} else "choices"
    return cast(Kind, reading.layout) if reading.layout in (*TASK_LAYOUTS, "ballots") else "ranking"


def in_words(reading: Reading) -> str:
    """Return one sentence on how the rankings are found in the table."""
    form = form_of(reading)
    roles = roles_by_task(reading)[0]
    described = [role.partition(" ")[2] for role in roles if role.startswith(tasks.ATTRIBUTE)]
    coded = [role.partition(" ")[2] for role in roles if role.startswith(LEVELS)]
    roles = {**roles, "attribute": described, "levels": coded}
    columns = [
        listing((name for role in need.split("|") for name in roles.get(role, ())), 3)
        for need in form.needs.split()
    ]
    if "judges" in roles:  # the report must not name the judges
        columns[-1] = f"{len(roles['judges'])} columns"
    clauses = [form.sentence.format(*columns)]
    if (n_tasks := len(roles_by_task(reading))) > 1:
        clauses.append(f"each row has {n_tasks} such tasks")
    if "worst" in roles and not roles.keys() & {"result", "chosen", "best", "places"}:
        clauses.append("it names the worst")
    if (
        reading.best
        or roles.keys() & {"rank", "ranks", "items"}
        or form.parse is ranks.judges_ranks
    ):
        ends = {None: "1", "zero": "0"}
        clauses.append(f"{ends.get(reading.best) or f'the {reading.best}'} is best")
    clauses += [
        f"{listing(words, 3)} {'mean' if len(words) > 1 else 'means'} {meaning}"
        for meaning, words in list(reading.results.items())[:4]
    ]
    return "; ".join(clauses) + "."
