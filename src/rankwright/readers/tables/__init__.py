"""This package turns a file or DataFrame into a `Table`. It knows nothing about rankings."""
