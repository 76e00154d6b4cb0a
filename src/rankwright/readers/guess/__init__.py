"""This package guesses a `Reading` for a table.

Each proposer is a function that looks for one form of file. It takes a `Scene`, which is the table
with the user's options, and returns `Proposal`s, the readings that the table may have. `choose`
compares them, and `complete` adds the respondents, weights and codes for no answer.
"""
