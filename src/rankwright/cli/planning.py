"""This module defines and carries out the commands that plan a study."""

import argparse
from collections.abc import Callable
from typing import Any

COMMANDS: dict[str, Callable[[argparse.Namespace], None]] = {}


def add_commands(commands: Any) -> None:
    """Add `design` and `power` to the parser's commands."""
