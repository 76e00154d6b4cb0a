"""This package takes a user's experiment from its file to its tables, using `experiments`."""
