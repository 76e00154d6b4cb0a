"""This module judges what the slides claim for their method, MM-PL."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.papers.grbovic2012.clusters import order_text
from rankwright.papers.grbovic2012.datasets import REAL, SYNTHETIC
from rankwright.papers.grbovic2012.generator import CENTRAL_ORDERS
from rankwright.papers.grbovic2012.losses import LossTable, loss_tables
from rankwright.papers.verdicts import claim

THEIR_METHOD = "MM-PL"
SIMULATED_DRAWS = 4000


def claims(
    losses: pd.DataFrame, centres: pd.DataFrame, published: pd.DataFrame, seed: int
) -> Iterator[pd.DataFrame]:
    """Yield those claims that the methods and data sets of this run can decide."""
    yield from _recovers_central_orders(centres)
    rng = stream(seed, "simulated draws")
    tables = list(_among_their_methods(loss_tables(losses), published))
    clustering = [table for table in tables if table.task == "clustering"]
    text = "MM-PL has the lowest mean loss in clustering, however many labels are missing"
    yield from _leads_in_all(text, "mean loss", clustering, np.asarray, rng)
    incomplete = [table for table in tables if table.task == "prediction" and table.missing > 0]
    text = "MM-PL has the best average rank in prediction when labels are missing"
    yield from _leads_in_all(text, "average rank", incomplete, _ranks, rng)


def _recovers_central_orders(centres: pd.DataFrame) -> Iterator[pd.DataFrame]:
    true_orders = {order_text(order) for order in CENTRAL_ORDERS}
    fits = centres[(centres["method"] == THEIR_METHOD) & centres["dataset"].isin(SYNTHETIC)]
    if len(fits):
        recovered = fits["orders"].map(lambda orders: len(true_orders & set(orders.split())))
        fewest = recovered.groupby(fits["repeat"]).min().to_numpy()
        text = "MM-PL recovers the three central orders of the synthetic sets"
        evidence = "the fewest of them that it recovers, on any set and at any missing rate"
        yield claim(text, fewest == len(true_orders), evidence, fewest, len(fewest))


def _among_their_methods(
    tables: Iterator[LossTable], published: pd.DataFrame
) -> Iterator[LossTable]:
    """Yield each table that has all the slides' methods and real sets, restricted to those."""
    for table in tables:
        methods = list(table.printed(published)["method"].unique())
        every_method = bool(methods) and set(methods) <= set(table.losses.columns)
        if every_method and set(REAL) <= set(table.losses.index):
            yield table._replace(losses=table.losses.loc[REAL, methods])


def _ranks(losses: Array) -> Array:
    return losses.argsort(axis=-1).argsort(axis=-1) + 1


def _leads_in_all(
    text: str,
    measure_name: str,
    tables: list[LossTable],
    measure: Callable[[Array], Array],
    rng: np.random.Generator,
) -> Iterator[pd.DataFrame]:
    """Judge the claim that MM-PL is ahead in every table.

    We have few real draws, so more are simulated: each loss is drawn from a normal distribution
    with its standard deviation between draws.
    """
    leads = []
    for table in tables:
        deviations = table.deviations.reindex_like(table.losses).fillna(0)
        losses = rng.normal(table.losses, deviations, (SIMULATED_DRAWS, *table.losses.shape))
        by_method = measure(losses).mean(axis=1)  # draw × method
        is_theirs = table.losses.columns == THEIR_METHOD
        leads.append(by_method[:, ~is_theirs].min(axis=1) - by_method[:, is_theirs][:, 0])
    if leads:
        weakest = np.min(leads, axis=0)
        evidence = f"its smallest lead in {measure_name} over the best baseline"
        draws = int(tables[0].draws[THEIR_METHOD].min())
        yield claim(text, weakest > 0, evidence, weakest, draws)
