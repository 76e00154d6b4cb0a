"""This package is the command line. It builds a config and runs the workflow or the library."""

from rankwright.cli.arguments import build_parser
from rankwright.cli.commands import main

__all__ = ["build_parser", "main"]
