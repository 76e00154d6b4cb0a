"""This module runs the readings of an open choice, and makes their rows of sensitivity.csv."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pkgutil import resolve_name

import pandas as pd

from rankwright.experiments.datasets import Request
from rankwright.papers.grbovic2012.open_choice import RankerChoice
from rankwright.papers.grbovic2012.protocol import RankerTasks
from rankwright.papers.verdicts import SENSITIVITY_COLUMNS


def other_readings(choice: RankerChoice, main: RankerTasks, loader: str, path: str) -> pd.DataFrame:
    """Return each fold's loss under each reading but the used one, on the first repeat's folds.

    Args:
        choice: The open choice whose readings are run.
        main: The main run of one of its methods on one of its data sets.
        loader: The function that loads that set, as `module:name`.
        path: The location of that set's source file.
    """
    protocol = replace(main.fold_maker.protocol, repeats=1, missing=[choice.missing])
    tables = []
    for reading, variant in choice.others.items():
        fold_maker = replace(main.fold_maker, protocol=protocol)
        if variant.data is not None:
            data = resolve_name(loader)(
                Request(fold_maker.dataset, variant.data, path, fold_maker.seed)
            )
            fold_maker = replace(fold_maker, blocks=[data.as_problem()])
        options = {**main.entry.options, **variant.options}
        entry = replace(main.entry, options=options, tasks=(choice.task,))
        varied = RankerTasks(fold_maker, main.method, entry, {**main.offered, **variant.offered})
        tables.append(pd.DataFrame(varied.losses(fold_maker.steps())).assign(reading=reading))
    return pd.concat(tables)


def sensitivity(
    paper: str,
    choice: RankerChoice,
    main: pd.DataFrame,
    others: pd.DataFrame,
    published: pd.DataFrame,
) -> pd.DataFrame:
    """Return the choice's rows, from the folds of the main run and of its `other_readings`."""
    main = main[(main["task"] == choice.task) & (main["missing"] == choice.missing)]
    main = main[main["repeat"] == 0]
    folds = pd.concat([main.assign(reading=choice.used), others])
    rows = []
    for method in choice.methods:
        method_folds = folds[folds["method"] == method]
        losses = method_folds.pivot_table("loss", "dataset", "reading", sort=False)
        for description, values in _figures(
            choice, losses, _published_losses(published, choice, method)
        ):
            figure = f"{method}, {choice.task}, {choice.missing:.0%} missing: {description}"
            rows += [
                (paper, choice.title, reading, figure, value, reading == choice.used, choice.reason)
                for reading, value in values.items()
            ]
    return pd.DataFrame(rows, columns=SENSITIVITY_COLUMNS)


def _published_losses(
    published: pd.DataFrame, choice: RankerChoice, method: str
) -> Mapping[str, float]:
    """Return the slides' loss on each data set, where it is legible."""
    tables = published["table"].isin([choice.task, "one_rank"])
    cells = published[tables & (published["missing"] == choice.missing)]
    method_cells = cells[cells["method"] == method].dropna(subset="loss")
    return dict(zip(method_cells["dataset"], method_cells["loss"], strict=True))


def _figures(
    choice: RankerChoice, losses: pd.DataFrame, printed: Mapping[str, float]
) -> Iterator[tuple[str, "pd.Series[float]"]]:
    """Yield each figure's description and its value by reading, from data set × reading losses."""
    measure = "Kendall's τ" if choice.as_tau else "loss"
    shown = 1 - 2 * losses if choice.as_tau else losses
    yield f"{measure} {_describe_datasets(losses.index)}", shown.mean()
    if len(losses) > 1:
        for dataset in losses.index.intersection(list(choice.singled_out)):
            yield f"{measure} on {dataset}", shown.T[dataset]
    gaps = losses.sub(pd.Series(printed, dtype=float), axis=0).dropna()
    if len(gaps):
        yield f"distance from the slides' loss {_describe_datasets(gaps.index)}", gaps.abs().mean()


def _describe_datasets(datasets: pd.Index) -> str:
    return f"on {datasets[0]}" if len(datasets) == 1 else f"averaged over {len(datasets)} real sets"
