"""This module finds the zeros that mean "does not apply".

An electricity tariff has either a fixed rate, such as 7 or 9 cents, or time-of-day rates, and then
the file has 0 for the fixed rate. Taken as a price, that zero would compare time-of-day rates with
free electricity.
"""

import numpy as np
import pandas as pd

from rankwright.fitting.coding import Coding


def without_placeholder_zeros(varying: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Blank a quantity's far-off zeros if the other attributes alone say which products have them.

    The answers then cannot tell the zero's effect from that of those attributes. So nothing is
    lost, and their part-worths compare with a product that has the quantity's average value.
    """
    products = varying[varying.notna().any(axis=1)]
    coding = Coding.of(products)
    for attribute in coding.attributes:
        name, values = attribute.name, attribute.values
        if len(values) < 3 or 0 not in (values[0], values[-1]):
            continue
        sizes = np.abs([value for value in values if value])
        # A zero that continues the series, as in 0, 10, 20, is real: a free plan's price, say.
        if sizes.min() <= np.abs(np.diff(sizes)).max():
            continue
        others = np.column_stack([np.ones(len(products)), coding.without(name).design(products)])
        is_zero = (products[name] == 0).to_numpy(float, na_value=0)
        weights = np.linalg.lstsq(others.T @ others, others.T @ is_zero)[0]
        if np.allclose(others @ weights, is_zero, atol=1e-4):
            varying = varying.assign(**{name: varying[name].where(varying[name] != 0)})
            notes.append(
                f"'{name}' is 0 on just those products to which other attributes say that it does "
                "not apply. They are compared with products that have its average value, "
                f"{varying[name].mean():.3g}."
            )
    return varying
