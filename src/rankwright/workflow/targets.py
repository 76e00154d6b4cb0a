"""The workflow's named targets, as `rankwright replicate --list` shows them."""

from typing import NamedTuple


class Target(NamedTuple):
    """What a target makes.

    Attributes:
        purpose: In words.
        cost: Roughly, in CPU time from nothing, as the target `timing` sums it.
        result: The file under results/ to read afterwards, if it is always the same.
    """

    purpose: str
    cost: str
    result: str = ""


def _first_papers(number: int, content: str, cost: str) -> Target:
    return Target(
        f"First paper, Table {number}: {content}", cost, f"ordering/tables/table{number}.csv"
    )


def _second_papers(task: str, cost: str) -> Target:
    result = f"full/label_ranking/tables/{task}_table.csv"
    return Target(f"Second paper: the losses in {task} (downloads)", cost, result)


TARGETS = {
    "all": Target("The default: all that needs no download", "4 min", "report.html"),
    "ordering": Target(
        "The first paper: Kamishima and Akaho 2007", "2 min", "ordering/report.html"
    ),
    "label_ranking": Target(
        "The second paper, Grbovic et al. 2012, on synthetic data",
        "2 min",
        "label_ranking/report.html",
    ),
    "full": Target(
        "Both papers whole, with the real data (downloads)", "25 min", "full/report.html"
    ),
    "table3": _first_papers(3, "mean correlation without noise", "40 s"),
    "table4": _first_papers(4, "the same by size of example set", "40 s"),
    "table5": _first_papers(5, "paired t-values", "40 s"),
    "table6": _first_papers(6, "neighbours swapped", "1 min"),
    "table7": _first_papers(7, "attributes changed", "1 min"),
    "table9": _first_papers(9, "weights on SUSHI (downloads)", "3 s"),
    "clustering_table": _second_papers("clustering", "12 min"),
    "prediction_table": _second_papers("prediction", "12 min"),
    "surveys": Target("The surveys in the config, or else the example", "10 s"),
    "experiments": Target("The experiments in the config", "varies"),
    "power": Target("How many people the config's planned studies need", "30 s each"),
    "calibration": Target("How often a survey's analysis is right", "2 h", "calibration.csv"),
    "benchmark": Target("Speed and accuracy beside other packages", "2 h", "benchmark/report.html"),
    "timing": Target("Where the time went in the jobs so far", "1 s", "benchmark/job_times.csv"),
}
