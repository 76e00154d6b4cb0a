"""This package parses a table into `Entries` by following a `Reading`, without guessing.

The module `forms` lists the parsers.
"""
