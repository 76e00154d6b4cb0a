"""The hierarchical Plackett-Luce model: each person has coefficients of their own.

    utility of an option = its design row · own coefficients
    own coefficients = covariates · effects + loadings · (standard normal factors) + noise

Where the row only names the item, the coefficients are the person's own scores. `panels` lays out
what each person saw, `evidence` sums up their rankings as a normal curve, `population` is the
second equation, and `fit` alternates between the last two. `sampling` says how well that is known.
"""
