"""Label rankers predict a respondent's ranking of a fixed set of labels from their features.

Each method has its own module, in the folder of its family.
"""
