"""A prepared data set as a file."""

from rankwright.experiments.labels import LabelProblem
from rankwright.experiments.orders import OrderingProblem
from rankwright.files import Location
from rankwright.survey.storage import load_result, save_result


def save_problem(path: Location, problem: LabelProblem | OrderingProblem) -> None:
    if isinstance(problem, LabelProblem):
        problem.save(path)
    else:
        save_result(path, problem)


def load_problem(path: Location, ordering: bool) -> LabelProblem | OrderingProblem:
    if not ordering:
        return LabelProblem.load(path)
    return load_result(path, OrderingProblem)
