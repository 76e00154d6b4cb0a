"""In every layout, a survey must give the same rankings or be refused."""

import os
from collections import Counter

import numpy as np
import pytest

from rankwright import RankwrightError, read_rankings
from rankwright.options import ReadOptions
from rankwright.readers.read import read_survey

from .writers import (
    WRITERS,
    draw_orders,
    in_other_words,
    orders_of,
    pick,
    save,
    tiers,
    top_three,
    with_unrelated_columns,
)

N_SURVEYS = int(os.environ.get("RANKWRIGHT_TEST_SURVEYS", 8))


def survey(writer, seed):
    rng = np.random.default_rng(seed)
    orders = draw_orders(rng, n_people=pick(rng, 8, 15, 40), n_items=rng.integers(4, 9))
    return writer(rng, orders), rng


def tally(orders):
    return Counter(map(tuple, orders))


@pytest.mark.parametrize("writer", WRITERS)
def test_a_clean_file_needs_no_layout(tmp_path, writer):
    for seed in range(N_SURVEYS):
        written, _ = survey(writer, seed)
        rankings = read_rankings(save(tmp_path / "survey.csv", written.rows), **written.options)
        assert orders_of(rankings) == list(map(tiers, written.orders))


def messy_surveys(path, writer, other_words):
    """Yield surveys that have unrelated columns added, and all their columns shuffled."""
    for seed in range(N_SURVEYS):
        written, rng = survey(writer, seed)
        written = in_other_words(rng, written) if other_words else written
        rows = with_unrelated_columns(rng, written)
        save(path, rows)
        used = np.hstack(list(written.reading["roles"].values()))
        yield (
            written,
            [name for name in rows[0] if name not in used],
        )


@pytest.mark.parametrize("other_words", [False, True])
@pytest.mark.parametrize("writer", WRITERS)
def test_with_its_reading_every_file_is_read_exactly(tmp_path, writer, other_words):
    path = tmp_path / "survey.csv"
    for written, strays in messy_surveys(path, writer, other_words):
        reading = written.reading | {"unused": strays}
        rankings = read_rankings(path, reading=reading, **written.options)
        assert orders_of(rankings) == list(map(tiers, written.orders))


@pytest.mark.parametrize(("other_words", "most_refused"), [(False, 0.1), (True, 0.6)])
def test_without_its_reading_a_file_is_read_exactly_or_refused(tmp_path, other_words, most_refused):
    """`pytest -s` prints the share that is refused."""
    path = tmp_path / "survey.csv"
    refused = Counter()
    misread = Counter()
    for writer in WRITERS:
        for written, _ in messy_surveys(path, writer, other_words):
            try:
                guessed = read_survey(path, ReadOptions(**written.options))
            except RankwrightError:
                refused[writer.__name__] += 1
                continue
            orders = orders_of(guessed.rankings)
            misread[writer.__name__] += tally(orders) != tally(map(tiers, written.orders))
            assert orders_of(read_rankings(path, reading=guessed.account.reading)) == orders
    n_files = N_SURVEYS * len(WRITERS)
    print(f"Other words: {other_words}. Refused {refused.total()} of {n_files}: {dict(refused)}")
    assert not +misread
    assert refused.total() < most_refused * n_files


def test_several_small_scales_do_not_pass_for_items_beside_a_top_three(tmp_path):
    for seed in range(N_SURVEYS):
        written, rng = survey(top_three, seed)
        header, *body = written.rows
        rows = [[*row, *rng.integers(1, [3, 4, 6])] for row in body]
        path = save(tmp_path / "survey.csv", [[*header, "aalto", "lapset", "arvio"], *rows])
        try:
            rankings = read_rankings(path, unranked="below")
        except RankwrightError as error:
            assert "unclear whether" in str(error)
        else:
            assert orders_of(rankings) == list(map(tiers, written.orders))
