import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

SMALL = {
    "replicates": 2,
    "ordering": {
        "methods": ["CC", "TR"],
        "draws": 2,
        "noise_draws": 1,
        "n_attributes": [3],
        "n_values": [3],
        "n_weight_sets": 2,
        "lengths": [3, 5],
        "n_orders": [10],
        "noise_levels": [0.1],
    },
    "label_ranking": {
        "methods": ["1-Rank", "naive-Kmeans"],
        "datasets": ["circles", "checker"],
        "missing": [0.0, 0.6],
        "folds": 2,
    },
}


class Checkout:
    """Copies the project with a small config, for a test to run and edit."""

    def __init__(self, root, folder):
        self.folder = folder
        folder.mkdir()
        for name in (
            "config",
            "data/example",
            "data/published",
            "envs",
            "profiles",
            "rules",
            "scripts",
            "src",
        ):
            shutil.copytree(root / name, folder / name)
        for name in ("Snakefile", "pyproject.toml", "README.md"):
            shutil.copy(root / name, folder)
        (folder / "small.yaml").write_text(yaml.safe_dump(SMALL))

    def command(self, *words):
        return [Path(sys.executable).with_name("snakemake"), *words, "--configfile", "small.yaml"]

    def run(self, *words, check=True):
        """Run Snakemake, and return all that it printed."""
        done = subprocess.run(
            self.command(*words),
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=900,
        )
        assert (done.returncode == 0) == check, done.stdout
        return done.stdout

    def planned(self, *words):
        """Return the rule and first output of each job that a run would start."""
        printed = self.run("-n", *words)
        return re.findall(r"^(?:local)?rule (\w+):\n(?:.+\n)*?    output: ([^,\n]+)", printed, re.M)

    def tables(self):
        results = self.folder / "results"
        return {
            str(path.relative_to(results)): path.read_bytes() for path in results.rglob("*.csv")
        }


@pytest.fixture(scope="session")
def checkout(root, tmp_path_factory):
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    return lambda: Checkout(root, tmp_path_factory.mktemp("workflow") / "a checkout")
