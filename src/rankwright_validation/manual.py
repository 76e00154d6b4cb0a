"""`make docs`: rewrite the docs' measured tables from the results that are there."""

import re
import sys
from pathlib import Path

from rankwright.files import write_text
from rankwright_validation.measured_tables import TABLES

# A comment names the table that follows it.
MEASURED = re.compile(r"(?P<mark><!-- measured: (?P<name>.+) -->\n\n)(?:\|.*\n)*")


def with_tables(page: str, results: Path) -> str:
    """Return the page with each measured table rewritten, unless its results are missing."""

    def rewritten(found: re.Match[str]) -> str:
        try:
            return f"{found['mark']}{TABLES[found['name']](results)}\n"
        except FileNotFoundError as error:
            print(f"'{found['name']}' stays as it is: {error.filename} has not been made.")
            return found[0]

    return MEASURED.sub(rewritten, page)


if __name__ == "__main__":
    results, *pages = map(Path, sys.argv[1:])
    for path in pages:
        write_text(path, with_tables(path.read_text(encoding="utf-8"), results))
