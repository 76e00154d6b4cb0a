"""This package turns a survey's files into a `Survey`."""
