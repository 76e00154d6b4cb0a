"""Keeping each person's answers out of the files that get passed on.

`protection.protect` acts on the survey before anything is fitted, so that no later step can show
what it withholds. `results.Results` is the only thing that those files are written from.
"""
