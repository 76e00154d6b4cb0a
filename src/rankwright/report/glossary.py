"""This module explains each method's name, for the report on the papers."""

from collections.abc import Iterable

_METHODS = {
    "CC": "Cohen classification. A naive Bayes classifier learns which of two objects comes first, "
    "and a greedy search finds the order with the largest sum of those probabilities.",
    "CC exhaustive": "The same, with a search over all orders.",
    "BSC": "Babington Smith classification. As CC, with the product of the probabilities.",
    "TR": "Thurstone regression, the paper's own method. It merges the training orders into one, "
    "and regresses the ranks in that order on the attributes.",
    "PlackettLuce": "Ours. A Plackett-Luce model, in which an object's score is the sum of its "
    "attributes' effects.",
    "1-Rank": "One ranking for everybody, by the Borda count.",
    "Kmeans-Mallows": "K-means on the features. Each cluster then gets the central ranking of a "
    "Mallows model.",
    "naive-Kmeans": "K-means on the features and the ranks together.",
    "naive-SVM": "The most frequent rankings are the centres, and a support vector machine (SVM) "
    "predicts a respondent's centre.",
    "EBMS-SVM": "The same, with centres found by exponential blurring mean shift (EBMS).",
    "1NN": "The ranking of the one nearest neighbour.",
    "IB-CPS": "Instance-based: a coset-permutation stagewise (CPS) model of the neighbours.",
    "IB-PL": "Instance-based: a Plackett-Luce (PL) model of the nearest neighbours.",
    "IB-Mal": "Instance-based: a Mallows model of the nearest neighbours.",
    "Lin-LL": "A linear score for each label, fitted by a logistic loss (LL) on pairs.",
    "Lin-PL": "A linear score for each label, fitted by the Plackett-Luce likelihood.",
    "MM-PL": "The paper's own method: a mixture model (MM) of Plackett-Luce models, in which "
    "prototypes in feature space decide a respondent's cluster.",
    "MM-PL refined": "Ours. MM-PL with a weight for each feature, and with central rankings that "
    "minimise the loss itself.",
    "RankingEnsemble": "Ours. A blend of regressions, forests and neighbours that each predict "
    "every pair of labels.",
}


def spelled_out(methods: Iterable[str]) -> dict[str, str]:
    """Return a sentence or two on each method."""
    return {name: _METHODS.get(name, "A method that is not in the paper.") for name in methods}
