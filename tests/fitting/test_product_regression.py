"""The regression on products, which never forms its design matrix, against one that does."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rankwright import Rankings
from rankwright.fitting.product_regression import ProductRegression
from rankwright.fitting.regression import Regression


@settings(max_examples=10)
@given(seed=st.integers(0, 999), n_features=st.integers(1, 3), n_varying=st.integers(0, 2))
def test_it_equals_a_logit_with_every_interaction_written_out(seed, n_features, n_varying):
    rng = np.random.default_rng(seed)
    orders = [[0, list(range(1, rng.integers(2, 5)))] for _ in range(20)]
    tasks = Rankings.from_orders(orders, weights=rng.random(20), respondents=np.arange(20) // 2)
    attributes, varying = (rng.normal(size=(len(tasks.listed), n)) for n in (3, n_varying))
    features = np.column_stack([np.ones(20), rng.normal(size=(20, n_features - 1))])
    ours = ProductRegression(tasks, features, varying, attributes)
    crossed = [feature[tasks.owners, None] * attributes for feature in features.T]
    plain = Regression(tasks, np.empty((20, 0)), np.column_stack([*crossed, varying]))

    point = rng.normal(size=ours.size)
    assert ours(point).value == pytest.approx(plain(point).value)
    assert ours(point).gradient == pytest.approx(plain(point).gradient)
    assert ours.information(point) == pytest.approx(plain.information(point))
    by_entry = plain.entry_gradients(plain.utilities(point))
    assert ours.times_design(by_entry).toarray() == pytest.approx(
        plain.times_design(by_entry).toarray()
    )
