"""This module defines the options of every command that runs the workflow."""

import argparse
from pathlib import Path
from typing import Any


def add_run_options(
    parser: argparse.ArgumentParser, default_folder: str | None = None, usual: Any = None
) -> None:
    add = parser.add_argument_group("how to run").add_argument
    (usual or parser).add_argument(
        "--out",
        required=default_folder is None,
        default=default_folder,
        type=Path,
        metavar="DIR",
        help="the folder for the results" + (" (default: this one)" if default_folder else ""),
    )
    add("--cores", metavar="N", help="how many cores to use (default: all)")
    add("--seed", type=int, metavar="N", help="the master seed (default: 1)")
    add("--profile", metavar="DIR", help="a Snakemake profile; 'slurm' is built in")
    parser.epilog = "Whatever follows a lone -- is passed on to Snakemake."
