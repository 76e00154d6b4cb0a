import numpy as np
import pandas as pd
import pytest

import rankwright


@pytest.fixture(scope="session")
def need(fixtures):
    """Analyse one of the made-up surveys whose answers were worked out without rankwright."""
    return lambda name, **options: rankwright.analyze(fixtures / f"needs/{name}.csv", **options)


@pytest.fixture(scope="session")
def ranked():
    """A survey drawn from Plackett-Luce models: respondent × item scores give a table of ranks."""

    def draw(scores, people=None, seed=0):
        scores = np.asarray(scores, dtype=float)
        scores = np.tile(scores, (people, 1)) if people else scores
        noisy = scores + np.random.default_rng(seed).gumbel(size=scores.shape)
        index = pd.Index([f"r{n}" for n in range(len(scores))], name="respondent")
        names = list("ABCDEFGHIJKLMNOP"[: scores.shape[1]])
        return pd.DataFrame((-noisy).argsort().argsort() + 1, index, names)

    return draw


@pytest.fixture(scope="session")
def tasted():
    """People rank all the flavours in each of several tasks, given each person's utilities."""

    def draw(utilities, rng, n_tasks=3):
        n_people, n_flavours = utilities.shape
        person, task, flavour = np.indices((n_people, n_tasks, n_flavours)).reshape(3, -1)
        noisy = utilities[:, None] + rng.gumbel(size=(n_people, n_tasks, n_flavours))
        columns = {
            "respondent": person,
            "task": person * n_tasks + task,
            "flavour": np.array(list("ABCDEFGHIJKLMNOP"))[flavour],
            "rank": (-noisy).argsort().argsort().ravel() + 1,
        }
        return pd.DataFrame(columns)

    return draw


@pytest.fixture(scope="session")
def analyze_as():
    """Analyse such a table as "items", or as "products" whose one attribute is the flavour."""

    def run(kind, table, **options):
        if kind == "items":
            return rankwright.analyze(
                table.rename(columns={"flavour": "item", "task": "ranking"}), **options
            )
        return rankwright.analyze(table, layout="products", **options)

    return run
