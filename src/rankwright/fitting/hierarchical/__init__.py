"""This package fits the hierarchical Plackett-Luce model, where each person has own coefficients.

    utility of an option = its design row · the person's coefficients
    the person's coefficients = covariates · effects + loadings · (standard normal factors) + noise

If the design row only says which item the option is, the coefficients are the person's own scores.

`panels` arranges people's rankings in arrays. `evidence` approximates each person's log-likelihood
by a quadratic. `population` fits the second equation to those quadratics, and `fit` alternates
between these two steps. `sampling` estimates the sampling error of the population.
"""
