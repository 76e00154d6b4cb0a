"""Leaving a few people out of a column, so that no subtraction can single anybody out.

Suppose that one director is in no shown team. The total minus the teams would be the director's
answers. Hiding a whole team as well would prevent that, but at a high price. Instead four more
people are left out of the teams, so that the subtraction gives the mean of five.

`heads` is how many people each respondent stands for, which is 1 without frequency weights.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from rankwright.arrays import Array
from rankwright.fitting.design import design_of, is_quantity, terms_of
from rankwright.survey.privacy.crowd import Crowd
from rankwright.survey.privacy.exposure import Exposure, find_exposure


class PublishedColumns:
    """The columns by which results are published, and the rows that are left out of each.

    A column that is both a grouping and a covariate loses the same rows in both.

    Args:
        groupings: Categorical columns, with a row for each ranking. Each group gets figures.
        covariates: Columns with a row for each ranking, whose effects are published.
        by_person: The names of the covariates that a person can be left out of only as a whole.
        crowd: The people behind the rankings.
        keys: A number for each respondent that decides who is left out among equals.
    """

    def __init__(
        self,
        groupings: pd.DataFrame,
        covariates: pd.DataFrame,
        by_person: set[Any],
        crowd: Crowd,
        keys: Array,
    ) -> None:
        # One person's rankings with the same values are always treated alike.
        values = [column for table in (groupings, covariates) for _, column in table.items()]
        self._of_ranking, first_rows = _numbered_rows([pd.Series(crowd.person), *values])
        self._groupings, self._covariates = (
            table.iloc[first_rows].reset_index(drop=True) if len(table.columns) else table
            for table in (groupings, covariates)
        )
        self._by_person = by_person
        self._crowd = crowd._replace(person=crowd.person[first_rows])
        self._keys = keys[self._crowd.person]
        self._is_left_out = {
            name: np.zeros(len(first_rows), dtype=bool) for name in (*groupings, *covariates)
        }

    def left_out_of(self, name: Any) -> Array:
        """Return a mask of the rankings that are left out of a column."""
        return np.asarray(self._is_left_out[name][self._of_ranking])

    def make_safe(self, changeable: set[Any] | None = None, most_people: float = np.inf) -> bool:
        """Leave people out until nobody is exposed. Return False if that cannot be done.

        Args:
            changeable: The columns that people may be left out of. By default, all.
            most_people: The most people who may be left out of some column.
        """
        while True:
            cell, first_rows = _numbered_rows(self._columns())
            weights, owners = self._figures(first_rows)
            exposure = find_exposure(weights, cell, self._crowd)
            if exposure is None:
                return True
            used = dict.fromkeys(owners[exposure.figures[1:]])
            names = [name for name in used if changeable is None or name in changeable]
            rows = self._next_to_leave_out(names, exposure, cell)
            if not rows.any():
                return False
            for name in names:
                self._leave_out(name, rows)
            if self._crowd.size_of(np.any(list(self._is_left_out.values()), axis=0)) > most_people:
                return False

    def _columns(self) -> list["pd.Series[Any]"]:
        tables = (self._groupings, self._covariates)
        return [column for table in tables for _, column in table.items()]

    def _figures(self, rows: Array) -> tuple[Any, Array]:
        """Return the weights of these rows in the total and then in each other figure.

        Also return the name of the column that each of those other figures belongs to.
        """
        blocks = [sparse.csr_array(np.ones((len(rows), 1)))]
        owners = []
        for name, column in self._groupings.items():
            n_groups = len(column.cat.categories)
            indicators = sparse.eye_array(n_groups + 1, n_groups, format="csr")
            blocks.append(indicators[column.cat.codes.to_numpy()[rows]])
            owners += [name] * n_groups
        if terms := terms_of(self._covariates, with_reference=True):
            blocks.append(sparse.csr_array(design_of(terms, self._covariates.iloc[rows])))
            owners += [term.column for term in terms]
        return sparse.hstack(blocks, "csr"), np.array(owners, dtype=object)

    def _next_to_leave_out(self, names: list[Any], exposure: Exposure, cell: Array) -> Array:
        """Return the exposed rows, or if they are out already, more rows to hide them among."""
        columns = [column for column in self._columns() if column.name in names]
        is_in = np.zeros(len(cell), dtype=bool)
        for column in columns:
            is_in |= column.notna().to_numpy()
        is_exposed = exposure.cells[cell]
        if (is_exposed & is_in).any() or not is_in.any():
            return np.asarray(is_exposed & is_in)
        return self._cover(self._with_groups(columns)[is_in], is_exposed)

    def _with_groups(self, columns: list["pd.Series[Any]"]) -> pd.DataFrame:
        """Return each row's person, and the `size` and number of the smallest group it is in."""
        person = self._crowd.person
        rows = pd.DataFrame({"person": person, "key": self._keys, "size": np.inf, "group": -1})
        rows["heads"] = self._crowd.heads[person]
        for column in (column for column in columns if not is_quantity(column)):
            codes, _ = column.factorize()
            sizes = np.append(self._crowd.sizes(codes), np.inf)[codes]
            rows["group"] = np.where(
                sizes < rows["size"], rows["group"].max() + 1 + codes, rows["group"]
            )
            rows["size"] = np.minimum(rows["size"], sizes)
        return rows

    def _cover(self, candidates: pd.DataFrame, is_exposed: Array) -> Array:
        """Return a mask of enough further people's rows to make a group with the exposed ones.

        They come from the groups that can best spare them. If too few can be spared, the smallest
        group goes as a whole.
        """
        lacking = max(self._crowd.least - self._crowd.size_of(is_exposed), 1)
        others = candidates[~candidates["person"].isin(self._crowd.person[is_exposed])]
        others = others.sort_values(["heads", "key"], kind="stable")
        others["remaining"] = others["size"] - others.groupby("group")["heads"].cumsum()
        spare = others[others["remaining"] >= self._crowd.least]
        spare = spare.sort_values(["heads", "remaining"], ascending=[True, False], kind="stable")
        spare = spare.drop_duplicates("person")
        if spare["heads"].sum() >= lacking:
            chosen = spare[: 1 + int(np.searchsorted(spare["heads"].cumsum(), lacking))]
        else:
            chosen = candidates[
                candidates["group"] == candidates["group"].iloc[candidates["size"].argmin()]
            ]
        return np.isin(np.arange(len(is_exposed)), chosen.index)

    def _leave_out(self, name: Any, rows: Array) -> None:
        """Leave the rows out of a column, and with them any group that this makes too small."""
        person = self._crowd.person
        if name in self._by_person:
            rows = np.isin(person, person[rows])
        for table in (self._groupings, self._covariates):
            if name in table and not is_quantity(table[name]):
                codes, _ = table[name].mask(rows).factorize()
                rows = rows | ((codes >= 0) & (self._crowd.sizes(codes) < self._crowd.least)[codes])
        for table in (self._groupings, self._covariates):
            if name in table:
                self._is_left_out[name] |= rows & table[name].notna().to_numpy()
                table[name] = table[name].mask(rows)


def _numbered_rows(columns: list["pd.Series[Any]"]) -> tuple[Array, Array]:
    """Return a number for each distinct row of some columns, and where each first occurs."""
    table = pd.DataFrame({number: column.factorize()[0] for number, column in enumerate(columns)})
    numbers = table.groupby(list(table), sort=False).ngroup().to_numpy()
    return numbers, np.unique(numbers, return_index=True)[1]
