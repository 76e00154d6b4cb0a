"""This package checks the model against the answers, and extends it where they ask for more.

`candidates` lists what could be added, such as a curve for the price. `residuals` holds what a fit
leaves unexplained, and `added_terms` tests a candidate on that without fitting it. `price_effect`
checks the sign and the skew of the price's effect. `model` fits, tests and fits again.
"""
