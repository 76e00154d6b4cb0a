"""This package makes the figures, tables and HTML pages."""
