"""This package holds the `Rankings` type and the mathematics that all methods share."""
