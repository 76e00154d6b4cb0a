"""These tests check the two kinds of noise that the first paper and users' experiments share."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rankwright import Rankings
from rankwright.experiments.order_noise import change_attributes, swap_neighbours
from rankwright.papers.kamishima2007.generator import generate_examples
from rankwright.papers.kamishima2007.grid import ExampleSetGrid


def examples(seed, n_attributes, n_values, length, n_orders):
    sizes = {"n_attributes": [n_attributes], "n_values": [n_values], "n_weight_sets": 1}
    (block,) = generate_examples(
        seed, ExampleSetGrid(**sizes, lengths=[length], n_orders=[n_orders]), range(1)
    )
    return block.rankings, block.items


def test_each_kind_of_noise_has_its_level():
    rankings, items = examples(0, 5, 4, 2, 4000)
    rng = np.random.default_rng(0)
    swapped, _ = swap_neighbours(rankings, items, 0.1, rng)
    assert (swapped.listed != rankings.listed).mean() == pytest.approx(0.1, abs=0.015)
    changed, table = change_attributes(rankings, items, 0.1, rng)
    differs = table.to_numpy()[changed.listed] != items.to_numpy()[rankings.listed]
    assert differs.mean(axis=0) == pytest.approx([0.1] * 5, abs=0.015)


@given(st.integers(0, 10**6))
def test_a_changed_object_is_the_object_with_its_attributes_unless_its_order_has_that(seed):
    rankings, items = examples(seed, 2, 3, 4, 12)
    changed, table = change_attributes(rankings, items, 0.4, np.random.default_rng(seed))
    pd.testing.assert_frame_equal(table[: len(items)], items, check_index_type=False)
    kinds = [tuple(row) for row in table.to_numpy()]
    for order in changed.listed.reshape(12, 4):
        assert len(set(order)) == 4
        for item in order:
            is_first_of_its_kind = kinds.index(kinds[item]) == item
            has_a_twin = [kinds[other] for other in order].count(kinds[item]) > 1
            assert is_first_of_its_kind or has_a_twin


def test_a_changed_item_takes_no_identity_that_its_attributes_do_not_single_out():
    items = pd.DataFrame({"colour": ["red", "red", "blue", "blue"]}, index=list("abcd"))
    rankings = Rankings.from_orders([list("ac"), list("db")] * 10, items=list("abcd"))
    changed, _ = change_attributes(rankings, items, 1.0, np.random.default_rng(0))
    assert changed.listed.min() >= len(items)
