"""The command line. It builds a config and runs the workflow; the library does the rest."""

from rankwright.cli.arguments import build_parser
from rankwright.cli.commands import main

__all__ = ["build_parser", "main"]
