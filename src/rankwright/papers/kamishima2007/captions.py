"""These captions say what each of the paper's tables shows. The keys are the tables' names."""

from rankwright.papers.kamishima2007.further import WITH_NOISE, WITHOUT_NOISE
from rankwright.papers.verdicts import Caption

_RHO = "Spearman's ρ between the predicted and the true order, by leave-one-out; higher is better."
_SIZES = "N is the number of orders in an example set, and the length is that of each order."
_RATIO = "The row below each method divides its ρ by its ρ without noise."

CAPTIONS = {
    "3": Caption("Table 3. Mean ρ without noise", f"{_RHO} {_SIZES}"),
    "4": Caption("Table 4. Mean ρ by length and number of orders", f"{_RHO} {_SIZES}"),
    "5": Caption(
        "Table 5. Paired t-values against CC",
        "A value is positive where the method beats CC. The paper gives the exhaustive "
        "search's value in its text. TR's value at length 3 is missing from our copy of the paper.",
    ),
    "6": Caption(
        "Table 6. Mean ρ when neighbours in the training orders are swapped", f"{_RHO} {_RATIO}"
    ),
    "7": Caption(
        "Table 7. Mean ρ when attributes in the training orders are changed", f"{_RHO} {_RATIO}"
    ),
    "4.2": Caption("The figures of Section 4.2, on SUSHI", _RHO),
    "9": Caption(
        "Table 9. TR's weights for the attributes of sushi",
        "A weight is in places of the ranking, so a smaller one is preferred. One bin of each "
        "attribute is zero by definition.",
        digits=2,
    ),
    WITHOUT_NOISE: Caption("Mean ρ of every method without noise", f"{_RHO} {_SIZES}"),
    WITH_NOISE: Caption("Mean ρ of every method with noise in the training orders", _RHO),
}
