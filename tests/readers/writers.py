"""These functions write one made-up survey in every layout, with headers unlike the fixtures'."""

import csv
from dataclasses import dataclass, field, replace
from itertools import permutations

import numpy as np

ITEMS = ["Fig", "Kiwi", "Lime, ripe", "Pear", "Plum", "Crème", "Yuzu", "Sloe gin"]


@dataclass
class Written:
    """This holds a file's rows, the orders in them, their reading, and the options they need."""

    rows: list
    orders: list
    reading: dict
    options: dict = field(default_factory=dict)
    people: list | None = None  # each row's respondent, where one has several rows


def reading(layout, results=None, **roles):
    return {"layout": layout, "roles": roles, "results": results or {}}


def by_position(words):
    return {f"option{at}": [word] for at, word in enumerate(words, 1)}


def tiers(order):
    return [frozenset(place) if isinstance(place, list) else frozenset([place]) for place in order]


def orders_of(rankings):
    return [tiers(rankings.order(row)) for row in range(len(rankings))]


def save(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def draw_orders(rng, n_people, n_items):
    """Draw orders from a Plackett-Luce model, so that some items are seldom first."""
    utilities = np.linspace(2, 0, n_items) + rng.gumbel(size=(n_people, n_items))
    return [[ITEMS[at] for at in np.argsort(-row)] for row in utilities]


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def subsets(rng, orders, size):
    """Take some items from each order, and give them both best first and as they were shown."""
    for order in orders:
        shown = [order[at] for at in rng.permutation(len(order))[:size]]
        yield sorted(shown, key=order.index), shown


def long(rng, orders):
    header = pick(rng, ["ranking", "item", "rank"], ["Teilnehmer", "Produkt", "Rang"])
    body = [[n, item, at] for n, order in enumerate(orders) for at, item in enumerate(order, 1)]
    said = reading("long", ranking=header[0], item=header[1], rank=header[2])
    return Written([header, *body], orders, said, people=[row[0] for row in body])


def item_columns(rng, orders):
    items = sorted(orders[0])
    form = pick(rng, "{}", "Rank these [{}]")
    body = [[order.index(item) + 1 for item in items] for order in orders]
    header = [form.format(item) for item in items]
    return Written([header, *body], orders, reading("item-columns", items=header))


def top_three(rng, orders):
    items = sorted(orders[0])
    tops = [order[:3] for order in orders]
    body = [[top.index(item) + 1 if item in top else "" for item in items] for top in tops]
    return Written(
        [items, *body], tops, reading("item-columns", items=items), {"unranked": "below"}
    )


def tied_item_columns(rng, orders):
    items = sorted(orders[0])
    skips = rng.random() < 0.5
    body = []
    tied_orders = []
    for order in orders:
        places = [[item] for item in order]
        if rng.random() < 0.5:
            at = rng.integers(len(order) - 1)
            places[at : at + 2] = [order[at : at + 2]]
        ranks = {
            item: order.index(place[0]) + 1 if skips else at
            for at, place in enumerate(places, 1)
            for item in place
        }
        body.append([ranks[item] for item in items])
        tied_orders.append(places)
    return Written([items, *body], tied_orders, reading("item-columns", items=items))


def judge_columns(rng, orders):
    items = sorted(orders[0])
    judges = [pick(rng, "Judge", "Juez") + f" {n}" for n in range(len(orders))]
    body = [[item, *(order.index(item) + 1 for order in orders)] for item in items]
    return Written(
        [["Fruit", *judges], *body], orders, reading("judge-columns", item="Fruit", judges=judges)
    )


def place_columns(rng, orders):
    form = pick(rng, "Rank {}", "Q [Clasificación {}]", "{}. Platz", "Kysymys [Järjestys {}]")
    header = [form.format(at + 1) for at in range(len(orders[0]))]
    return Written([header, *orders], orders, reading("place-columns", places=header))


def lists(rng, orders):
    separator = pick(rng, ";", " > ", "|")
    said = reading("list", order="Your order") | {"separator": separator}
    return Written([["Your order"], *([separator.join(order)] for order in orders)], orders, said)


def ballots(rng, orders):
    header = [f"DEM Mayor Choice {at} of 3 Kings (024306)" for at in (1, 2, 3)]
    lengths = [1, *rng.integers(1, 4, len(orders) - 1)]
    tops = [order[:length] for order, length in zip(orders, lengths, strict=True)]
    said = reading("ballots", {"undervote": ["undervote"]}, places=header)
    return Written([header, *([*top, "undervote", "undervote"][:3] for top in tops)], tops, said)


def ballot_marks(rng, orders):
    ovals = [(item, place) for place in (1, 2, 3) for item in sorted(orders[0])]
    body = [[int(order[place - 1] == item) for item, place in ovals] for order in orders]
    header = [f"{item}({place})" for item, place in ovals]
    names, numbers = map(list, zip(*ovals, strict=True))
    said = reading(
        "ballots", {"marked": [1], "unmarked": [0]}, marks=header, names=names, numbers=numbers
    )
    return Written([header, *body], [order[:3] for order in orders], said)


def best_worst(rng, orders):
    tasks = list(subsets(rng, orders, 3))
    body = [[*shown, *("ABC"[shown.index(order[at])] for at in (0, 2))] for order, shown in tasks]
    header = ["variety_a", "variety_b", "variety_c", "yield_pos", "yield_neg"]
    said = reading(
        "best-worst", by_position("ABC"), shown=header[:3], best=header[3], worst=header[4]
    )
    return Written([header, *body], [order for order, _ in tasks], said)


def winner_loser(rng, orders):
    header = pick(rng, ["Gewinner", "Verlierer"], ["winner_name", "loser_name"], ["勝者", "敗者"])
    duels = [order for order, _ in subsets(rng, orders, 2)]
    return Written([header, *duels], duels, reading("pairs", winner=header[0], loser=header[1]))


def sides_and_winner(rng, orders):
    header, marks = pick(
        rng,
        (["model_a", "model_b", "winner"], ["model_a", "model_b"]),
        (["Joueur 1", "Joueur 2", "Gagnant"], None),
        (["HomeTeam", "AwayTeam", "FTR"], ["H", "A"]),
        (["item1", "item2", "preferred"], [1, 2]),
        (["red", "blue", "winner"], ["red", "blue"]),
        (["left", "right", "left_won"], [1, 0]),
        (["model_a", "model_b", "verdict"], ["A>B", "B>>A"]),
        (["team", "opponent", "result"], ["W", "L"]),
    )
    tasks = list(subsets(rng, orders, 2))
    body = [[*shown, (marks or shown)[shown.index(order[0])]] for order, shown in tasks]
    results = {"first": marks[:1], "second": marks[1:]} if marks else {}
    said = reading("pairs", results, first=header[0], second=header[1], result=header[2])
    return Written([header, *body], [order for order, _ in tasks], said)


def sides_and_scores(rng, orders):
    header = pick(
        rng, ["Heim", "Gast", "Tore Heim", "Tore Gast"], ["team1", "team2", "score1", "score2"]
    )
    body = []
    duels = []
    for order, shown in subsets(rng, orders, 2):
        low = rng.integers(3)
        high = low + rng.integers(0 if duels else 1, 3)
        body.append([*shown, *(high if side == order[0] else low for side in shown)])
        duels.append(order if high > low else [order])
    roles = dict(zip(["first", "second", "first_score", "second_score"], header, strict=True))
    return Written([header, *body], duels, reading("pairs", **roles))


def choices_in_rows(rng, orders):
    tasks = list(subsets(rng, orders, 3))
    by_name = rng.random() < 0.5
    body = [[*shown, order[0] if by_name else shown.index(order[0]) + 1] for order, shown in tasks]
    header = ["Option 1", "Option 2", "Option 3", "Selected"]
    said = reading("choices", by_position([1, 2, 3]), shown=header[:3], chosen="Selected")
    return Written([header, *body], [[order[0], order[1:]] for order, _ in tasks], said)


def marked_rows(rng, orders, header, marks, size):
    tasks = list(subsets(rng, orders, size))
    body = [
        [n // 2, n % 2, item, marks[order.index(item)]]
        for n, (order, shown) in enumerate(tasks)
        for item in shown
    ]
    return [header, *body], [order for order, _ in tasks], [row[0] for row in body]


def choices_long(rng, orders):
    header = pick(
        rng, ["person", "scenario", "brand", "y"], ["vastaaja", "tehtävä", "tuote", "valittu"]
    )
    marks = pick(rng, [1, 0, 0], ["TRUE", "FALSE", "FALSE"], ["x", "", ""], ["oui", "non", "non"])
    rows, tasks, people = marked_rows(rng, orders, header, marks, 3)
    results = {"best": marks[:1], "neither": list(filter(str, marks[1:2]))}
    said = reading("choices", results, task=header[:2], item=header[2], marks=header[3])
    return Written(rows, [[order[0], order[1:]] for order in tasks], said, people=people)


def maxdiff_long(rng, orders):
    marks = pick(rng, [1, 0, 0, -1], ["Best", "", "", "Worst"], ["mejor", "", "", "peor"])
    rows, tasks, people = marked_rows(rng, orders, ["resp", "set", "aspect", "bw"], marks, 4)
    results = {"best": marks[:1], "neither": list(filter(str, marks[1:2])), "worst": marks[3:]}
    said = reading("maxdiff", results, task=["resp", "set"], item="aspect", marks="bw")
    return Written(rows, [[order[0], order[1:3], order[3]] for order in tasks], said, people=people)


def maxdiff_in_rows(rng, orders):
    ends = pick(rng, ["Most important", "Least important"], ["meilleur", "pire"])
    tasks = list(subsets(rng, orders, 4))
    by_name = rng.random() < 0.5
    body = [
        [*shown, *(order[at] if by_name else "ABCD"[shown.index(order[at])] for at in (0, 3))]
        for order, shown in tasks
    ]
    header = [*(f"Feature {letter}" for letter in "ABCD"), *ends]
    said = reading("maxdiff", by_position("ABCD"), shown=header[:4], best=ends[0], worst=ends[1])
    return Written([header, *body], [[order[0], order[1:3], order[3]] for order, _ in tasks], said)


def maxdiff_grid(rng, orders):
    items = sorted(orders[0])
    tasks = [order for order, _ in subsets(rng, orders, 4)]
    marks = [1, 0, 0, -1]
    body = [
        [marks[order.index(item)] if item in order else "" for item in items] for order in tasks
    ]
    results = {"best": [1], "neither": [0], "worst": [-1]}
    said = reading("maxdiff", results, names=items, marks=items)
    return Written([items, *body], [[order[0], order[1:3], order[3]] for order in tasks], said)


def wide_choices(rng, orders):
    items = sorted(orders[0])
    form = pick(rng, "price.{}", "{}_cost")
    header = [*map(form.format, items), "choice"]
    body = [[*rng.uniform(1, 40, len(items)).round(2), order[0]] for order in orders]
    said = reading("choices", names=items, chosen="choice")
    return Written([header, *body], [[order[0], order[1:]] for order in orders], said)


def numbered_picks(rng, orders):
    tasks = list(subsets(rng, orders, 3))
    on_every_row = rng.random() < 0.5
    body = [
        [n, at, item, shown.index(order[0]) + 1 if on_every_row or at == 1 else ""]
        for n, (order, shown) in enumerate(tasks)
        for at, item in enumerate(shown, 1)
    ]
    said = reading("choices", task="task", option="concept", item="item", chosen="response")
    choices = [[order[0], order[1:]] for order, _ in tasks]
    header = ["task", "concept", "item", "response"]
    return Written([header, *body], choices, said, people=[row[0] for row in body])


def available_options(rng, orders):
    tasks = [order for order, _ in subsets(rng, orders, 3)]
    yes, no = pick(rng, [1, 0], ["yes", "no"])
    body = [
        [n, item, yes if item in task else no, int(item == task[0])]
        for n, task in enumerate(tasks)
        for item in sorted(orders[0])
    ]
    results = {"best": [1], "neither": [0], "available": [yes], "unavailable": [no]}
    said = reading("choices", results, task="task", item="item", available="avail", marks="chosen")
    choices = [[task[0], task[1:]] for task in tasks]
    header = ["task", "item", "avail", "chosen"]
    return Written([header, *body], choices, said, people=[row[0] for row in body])


WRITERS = [
    *(long, item_columns, top_three, tied_item_columns, judge_columns, place_columns, lists),
    *(ballots, ballot_marks, best_worst, winner_loser, sides_and_winner, sides_and_scores),
    *(choices_in_rows, choices_long, maxdiff_long, maxdiff_in_rows, maxdiff_grid),
    *(wide_choices, numbered_picks, available_options),
]


def in_other_words(rng, written):
    """Replace the results, or the headers that do not name items, by made-up words."""
    header, *body = written.rows
    said = written.reading
    syllables = ["ka", "lo", "mu", "vi", "ze", "ru", "po", "ny"]
    made_up = iter(map("".join, rng.permutation(list(permutations(syllables, 3)))))
    words = {}
    headers = {}
    # A word for an undervote that nobody knows is a candidate like any other.
    if said["layout"] != "ballots" and rng.random() < 0.5:
        words = {word: next(made_up) for own in said["results"].values() for word in own}
    elif not said["roles"].keys() & {"items", "judges", "names"}:
        headers = {name: next(made_up) for name in header}
    answers = {"result", "chosen", "best", "worst", "marks", "available"}
    coded = {name for role in answers for name in np.ravel(said["roles"].get(role, []))}
    body = [
        [
            words.get(cell, cell) if name in coded else cell
            for name, cell in zip(header, row, strict=True)
        ]
        for row in body
    ]
    roles = {
        role: [headers.get(name, name) for name in np.ravel(names).tolist()]
        for role, names in said["roles"].items()
    }
    results = {key: [words.get(word, word) for word in own] for key, own in said["results"].items()}
    rows = [[headers.get(name, name) for name in header], *body]
    return replace(written, rows=rows, reading=said | {"roles": roles, "results": results})


def with_unrelated_columns(rng, written):
    """Add unrelated columns, such as an id and a date, and shuffle all the columns."""
    header, *body = written.rows
    people = written.people or range(len(body))
    count = max(people) + 1
    days = rng.integers(1, 29, count)
    unrelated = {
        pick(rng, "record", "Nro"): np.arange(count) + pick(rng, 1, 1000),
        pick(rng, "age", "ikä"): rng.integers(18, 80, count),
        pick(rng, "score", "tyytyväisyys"): rng.integers(1, pick(rng, 6, 11, 101), count),
        pick(rng, "date", "pvm"): [f"2024-05-{day:02}" for day in days],
    }
    lookalikes = {
        "wave": rng.integers(1, 3, count),
        "uusi": rng.integers(0, 2, count),
        "klo": [f"{minutes // 60}:{minutes % 60:02}" for minutes in rng.integers(1440, size=count)],
        "kausi": ["2023-24"] * count,
        "town": rng.choice(["North Bay", "South Bay", "Hill"], count),
    }
    unrelated.update((name, values) for name, values in lookalikes.items() if rng.random() < 0.3)
    rows = [[*header, *unrelated]]
    for row, person in zip(body, people, strict=True):
        rows.append([*row, *(values[person] for values in unrelated.values())])
    shuffled = rng.permutation(len(rows[0]))
    return [[row[at] for at in shuffled] for row in rows]
