"""This package guesses a `Reading` for a table.

Each proposer is a function that looks for one form of file and returns `Proposal`s. `choose`
compares them, and `complete` adds the respondents, weights and codes for no answer.
"""
