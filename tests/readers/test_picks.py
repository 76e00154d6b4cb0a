"""A spelling of a pick is understood alike in every layout that has picks.

Each function in the lists of forms writes the same tasks in one form. It takes the header of the
picks, and a function that spells them.
"""

import pytest

from rankwright import RankwrightError, read_rankings
from rankwright.options import ReadOptions
from rankwright.readers.read import read_survey

from .writers import orders_of

TREES = ["Ash", "Elm", "Fir", "Oak", "Yew"]
PICKS = [0, 1, 1, 0, 1, 0, 0, 1, 1, 1, 0, 0]  # the position picked in each task, from 0
TASKS = range(len(PICKS))


def shown(task, width):
    return [TREES[(task + position) % len(TREES)] for position in range(width)]


def product(task, position):
    return [TREES[(task + position) // 2 % 2], 10 + 5 * ((task + 2 * position) % 5)]


def duels(header, spell):
    return [["model_a", "model_b", header], *([*shown(task, 2), spell(task)] for task in TASKS)]


def choices_in_a_row(header, spell):
    rows = ([*shown(task, 3), spell(task)] for task in TASKS)
    return [["item1", "item2", "item3", header], *rows]


def maxdiff_in_a_row(header, spell):
    rows = ([*shown(task, 4), spell(task), spell(task, 2)] for task in TASKS)
    return [["item1", "item2", "item3", "item4", "best", "worst"], *rows]


def tricot(header, spell):
    rows = ([*shown(task, 3), spell(task), spell(task, 2)] for task in TASKS)
    return [["item_a", "item_b", "item_c", "best", "worst"], *rows]


def products_in_a_row(header, spell):
    rows = ([*product(task, 0), *product(task, 1), spell(task)] for task in TASKS)
    return [["brand_1", "price_1", "brand_2", "price_2", header], *rows]


def choices_by_row(header, spell):
    rows = (
        [task + 1, item, position + 1, spell(task, row=position)]
        for task in TASKS
        for position, item in enumerate(shown(task, 3))
    )
    return [["task", "item", "alt", header], *rows]


def products_by_row(header, spell):
    rows = (
        [task + 1, position + 1, *product(task, position), spell(task, row=position)]
        for task in TASKS
        for position in range(2)
    )
    return [["task", "alt", "brand", "price", header], *rows]


def one_side_of_duels(header, spell):
    return duels(f"a_{header}", lambda task: spell(task, row=0))


BY_ROW = [choices_by_row, products_by_row]
NAME_FORMS = [duels, choices_in_a_row, maxdiff_in_a_row, tricot, choices_by_row]
POSITION_FORMS = [*NAME_FORMS, products_in_a_row, products_by_row]
MARK_FORMS = [one_side_of_duels, *BY_ROW]


def by_position(words):
    return lambda task, position=None, row=None: words[position or PICKS[task]]


def by_name(respell):
    return lambda task, position=None, row=None: respell(shown(task, 3)[position or PICKS[task]])


@pytest.fixture
def assert_read(write):
    """Check that the first few tasks are read with the right picks, also by the saved reading."""

    def check(rows, n_answered=None, **options):
        path = write("".join(",".join(map(str, row)) + "\n" for row in rows))
        responses = read_survey(path, ReadOptions(**options))
        if responses.account.layout == "products":
            expected = [{f"option {pick + 1}"} for pick in PICKS]
        else:
            expected = [{shown(task, 2)[PICKS[task]]} for task in TASKS]
        orders = orders_of(responses.rankings)
        assert [set(order[0]) for order in orders] == expected[:n_answered]
        assert orders_of(read_rankings(path, reading=responses.account.reading)) == orders

    return check


@pytest.mark.parametrize("form", POSITION_FORMS)
@pytest.mark.parametrize(
    "words",
    [
        "1,2,3",
        "1.0,2.0,3.0",
        "A,B,C",
        "a,b,c",
        "Option 1,Option 2,Option 3",
        "option_a,option_b,option_c",
        "Choice 1,Choice 2,Choice 3",
    ],
)
def test_a_position_is_spelled_alike_in_every_layout(assert_read, form, words):
    assert_read(form("choice", by_position(words.split(","))))


@pytest.mark.parametrize("form", NAME_FORMS)
@pytest.mark.parametrize("respell", [str, str.upper, "{}.".format])
def test_a_name_is_spelled_alike_in_every_layout(assert_read, form, respell):
    assert_read(form("choice", by_name(respell)))


@pytest.mark.parametrize("form", MARK_FORMS)
@pytest.mark.parametrize(
    "words", ["1,0", "1.0,0.0", "yes,no", "TRUE,FALSE", "ja,nein", "✓,0", "W,L", "won,lost"]
)
def test_a_mark_is_spelled_alike_in_every_layout(assert_read, form, words):
    picked, passed_over = words.split(",")
    assert_read(form("result", lambda task, row: picked if row == PICKS[task] else passed_over))


@pytest.mark.parametrize("form", POSITION_FORMS)
@pytest.mark.parametrize("word", ["", "NA", "skipped", "not observed", "99", "-99", "*"])
def test_no_answer_is_spelled_alike_in_every_layout(assert_read, form, word):
    def spell(task, position=None, row=None):
        return word if task == TASKS[-1] else "ABC"[position or PICKS[task]]

    assert_read(form("choice", spell), n_answered=len(PICKS) - 1, no_pick="skipped")


@pytest.mark.parametrize("form", [duels, choices_in_a_row, products_in_a_row, *BY_ROW])
@pytest.mark.parametrize("header", ["chosen", "selected", "winner", "best", "answer", "gewählt"])
def test_the_usual_headers_of_a_pick_are_known_in_every_layout(assert_read, form, header):
    assert_read(form(header, by_position("123")))


def test_names_that_are_equal_as_numbers_stay_apart(saved):
    text = "task,item,choice / 1,3.1,3.10 / 1,3.10,3.10 / 1,3.9,3.10 / 2,3.1,3.1 / 2,3.10,3.1"
    reading = {"layout": "choices", "roles": {"task": "task", "item": "item", "chosen": "choice"}}
    orders = orders_of(read_rankings(saved(text), reading=reading))
    assert [set(order[0]) for order in orders] == [{"3.10"}, {"3.1"}]


def test_a_letter_that_is_an_items_name_is_not_a_position(saved):
    text = "task,item,choice / 1,B,B / 1,A,B / 2,A,B / 2,B,B / 3,B,A / 3,A,A"
    assert [set(order[0]) for order in orders_of(read_rankings(saved(text)))] == list(
        map(set, "BBA")
    )


@pytest.mark.parametrize(
    "text",
    [
        "task,alt,item,choice / 1,1,Ash,B / 1,0,Elm,B / 2,0,Ash,A / 2,1,Elm,A",
        "task,item,choice / 1,B,Option B / 1,A,Option B / 2,A,Option A / 2,B,Option A",
        "match,team,winner / 1,Ash,home / 1,Elm,home / 2,Ash,away / 2,Elm,away",
        "left,right,left_won / Ash,Elm,✓ / Elm,Fir, / Fir,Ash,✓",
    ],
)
def test_a_pick_that_could_mean_something_else_is_refused(saved, text):
    with pytest.raises(RankwrightError):
        read_rankings(saved(text))
